//go:build linux

package systemd_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"charm.land/log/v2"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/systemd"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestMain doubles as a tiny activated service, which prints its addresses.
func TestMain(m *testing.M) {
	if os.Getenv("ACTIVATED") == "" {
		os.Exit(m.Run())
	}
	listeners, err := systemd.Listeners()
	if err != nil {
		fault.Print(os.Stdout, err)
	}
	for _, listener := range listeners {
		fmt.Println(listener.Addr())
	}
}

func activate(t *testing.T, files ...*os.File) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", `LISTEN_PID=$$ exec "$0"`, os.Args[0])
	cmd.Env = append(os.Environ(), "ACTIVATED=1", "GORACE=atexit_sleep_ms=0", fmt.Sprint("LISTEN_FDS=", len(files)))
	cmd.ExtraFiles = files
	out, err := cmd.Output()
	must(t, err)
	return string(out)
}

func TestListeners(t *testing.T) {
	var files []*os.File
	var want string
	for range 2 {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		must(t, err)
		defer listener.Close()
		file, err := listener.File()
		must(t, err)
		defer file.Close()
		files, want = append(files, file), want+listener.Addr().String()+"\n"
	}
	if got := activate(t, files...); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := activate(t); got != "" {
		t.Errorf("with no sockets: got %q", got)
	}
	null, err := os.Open(os.DevNull)
	must(t, err)
	defer null.Close()
	if got := activate(t, files[0], null); !strings.Contains(got, "hint: the socket unit needs ListenStream=") {
		t.Errorf("with a file that is no socket: got %q", got)
	}
}

// notifications stands in for systemd. Its result gives what has been sent so far.
func notifications(t *testing.T) func() string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "n")
	conn, err := net.ListenPacket("unixgram", path)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	t.Setenv("NOTIFY_SOCKET", path)
	return func() string {
		_, err := conn.WriteTo([]byte("end"), conn.LocalAddr())
		must(t, err)
		var got []string
		for buf := make([]byte, 64); ; {
			n, _, err := conn.ReadFrom(buf)
			must(t, err)
			if string(buf[:n]) == "end" {
				return strings.Join(got, " ")
			}
			got = append(got, string(buf[:n]))
		}
	}
}

func TestReadyAndStopping(t *testing.T) {
	sent := notifications(t)
	must(t, errors.Join(systemd.Ready(), systemd.Stopping()))
	if got, want := sent(), "READY=1 STOPPING=1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWatchdogIsFedOnlyWhileHealthy(t *testing.T) {
	sent := notifications(t)
	t.Setenv("WATCHDOG_USEC", "60000000")
	t.Setenv("WATCHDOG_PID", "")
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		checks := []func(context.Context) error{
			func(context.Context) error { return nil },
			func(context.Context) error { return errors.New("disk gone") },
			func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
			func(context.Context) error { return nil },
			func(ctx context.Context) error { stop(); return ctx.Err() },
		}
		var warnings []error
		start := time.Now()
		systemd.Watchdog(ctx, func(ctx context.Context) error {
			check := checks[0]
			checks = checks[1:]
			return check(ctx)
		}, func(err error) { warnings = append(warnings, err) })

		if got, want := fmt.Sprint(warnings), "[health check: disk gone health check: context deadline exceeded]"; got != want {
			t.Errorf("got warnings %s, want %s", got, want)
		}
		if took := time.Since(start); took != time.Minute {
			t.Errorf("five checks spanned %v, want 1m", took)
		}
	})
	if got, want := sent(), "WATCHDOG=1 WATCHDOG=1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOutsideSystemdNothingHappens(t *testing.T) {
	for _, name := range []string{"NOTIFY_SOCKET", "WATCHDOG_USEC", "JOURNAL_STREAM"} {
		t.Setenv(name, "")
	}
	must(t, errors.Join(systemd.Ready(), systemd.Stopping()))
	systemd.Watchdog(t.Context(), func(context.Context) error { return errors.New("checked") }, func(err error) { t.Fatal(err) })
}

func TestJournal(t *testing.T) {
	for format, want := range map[log.Formatter]string{
		log.TextFormatter: "<7>DEBUG a\n<6>INFO  b\n<4>WARN  c\n<3>ERROR d\n<3>  v=\n<3>  │ x\n<3>  │ <0>y\n",
		log.LogfmtFormatter: "<7>level=debug msg=a\n<6>level=info msg=b\n<4>level=warn msg=c\n" +
			`<3>level=error msg=d v="x\n<0>y"` + "\n",
		log.JSONFormatter: `<7>{"level":"debug","msg":"a"}` + "\n" + `<6>{"level":"info","msg":"b"}` + "\n" +
			`<4>{"level":"warn","msg":"c"}` + "\n" + `<3>{"level":"error","msg":"d","v":"x\n<0>y"}` + "\n",
	} {
		stream, err := os.Create(filepath.Join(t.TempDir(), "journal"))
		must(t, err)
		defer stream.Close()
		var stat syscall.Stat_t
		must(t, syscall.Stat(stream.Name(), &stat))
		t.Setenv("JOURNAL_STREAM", fmt.Sprintf("%d:%d", stat.Dev, stat.Ino))

		restore := redirectStderr(t, stream)
		logger := systemd.Logger(log.Options{ReportTimestamp: true, Level: log.DebugLevel, Formatter: format})
		logger.Debug("a")
		logger.Info("b")
		logger.Warn("c")
		logger.With("v", "x\n<0>y").Error("d")
		restore()

		got, err := os.ReadFile(stream.Name())
		must(t, err)
		if string(got) != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func redirectStderr(t *testing.T, to *os.File) (restore func()) {
	t.Helper()
	saved, err := syscall.Dup(syscall.Stderr)
	must(t, err)
	must(t, syscall.Dup3(int(to.Fd()), syscall.Stderr, 0))
	stderr := os.Stderr // which `go test -json` points elsewhere
	os.Stderr = to
	return func() {
		os.Stderr = stderr
		must(t, errors.Join(syscall.Dup3(saved, syscall.Stderr, 0), syscall.Close(saved)))
	}
}
