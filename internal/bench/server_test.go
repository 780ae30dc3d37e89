//go:build linux

package bench

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
)

var sessions = flag.Int("sessions", 1000, "how many players, in all but the crowd, which has ten times as many")

var baselines = map[string]func(){"stock": serveStock, "echo-floor": serveEcho, "echo-keepalive": serveEchoWithKeepalives}

func TestMain(m *testing.M) { testscript.Main(m, baselines) }

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// build puts the real program beside the baselines, as a release would build it.
var build = sync.OnceValue(func() error {
	stock, err := exec.LookPath("stock")
	if err != nil {
		return err
	}
	cmd := exec.Command("go", "build", "-o", filepath.Dir(stock), "../../cmd/gridmatch")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return cmd.Run()
})

// A server is a process under load.
type server struct {
	*process.Server
	b     *testing.B
	store store.Options // which a baseline lacks
}

func baseline(b *testing.B, name string) server {
	return server{Server: process.Start(b, exec.Command(name)), b: b}
}

// gridmatch has every feature on, and lifts only the limits on numbers.
func gridmatch(b *testing.B, o store.Options, flags ...string) server {
	must(b, build())
	return server{process.Serve(b, append(flags, serveFlags(o)...)...), b, o}
}

func serveFlags(o store.Options) []string {
	return []string{"--data", o.Dir, "--database", o.URL, "--max-sessions", "0", "--max-per-address", "0", "--metrics-listen", "127.0.0.1:0"}
}

var databases = []struct {
	name string
	make database.Kind
}{
	{"sqlite", database.BareSQLite},
	{"postgres", func(b testing.TB) store.Options { // with its own settings, which sync each commit
		return store.Options{Dir: b.TempDir(), URL: database.NewCluster(b).Create(b, "bench"), Create: true}
	}},
}

// stat returns a field of /proc/PID/stat, numbered as in proc(5).
func (s server) stat(field int) float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Pid))
	must(s.b, err)
	n, err := strconv.ParseFloat(strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))[field-3], 64)
	must(s.b, err)
	return n
}

func (s server) cpu() time.Duration { return time.Duration(s.stat(14)+s.stat(15)) * time.Second / 100 }

func (s server) kib() float64 { return s.stat(24) * float64(os.Getpagesize()) / 1024 }

// busy returns the share of a core that the server uses over a while.
func (s server) busy(over time.Duration) float64 {
	before := s.cpu()
	time.Sleep(over)
	return float64(s.cpu()-before) / float64(over)
}

// settle waits a minute at most for the work that new sessions have left.
func (s server) settle() {
	for i := 0; i < 60 && s.busy(time.Second) >= 0.05; {
		i++
	}
}

var metricsAddress = regexp.MustCompile(`serving metrics address=(\S+)`)

func (s server) metric(name string) float64 {
	response, err := http.Get("http://" + metricsAddress.FindStringSubmatch(s.Output())[1] + "/metrics")
	must(s.b, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s.b, err)
	n, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindSubmatch(text)[1]), 64)
	must(s.b, err)
	return n
}

// quantile returns milliseconds.
func quantile(times []time.Duration, q float64) float64 {
	return slices.Sorted(slices.Values(times))[int(q*float64(len(times)-1))].Seconds() * 1000
}

// report names figures by their units, in place of the time for the whole run.
func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, n := range figures {
		b.ReportMetric(n, unit)
	}
}
