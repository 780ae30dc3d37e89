package sshapp_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

var connections = flag.Int("connections", 200, "how many connections TestNoLeaks makes")

// A victim is a running session, with every way there is to end it.
type victim struct {
	tcp     *net.TCPConn
	session *ssh.Session
	keys    io.WriteCloser
	output  io.Reader
}

// endings each cut a session short. The connection is closed afterwards.
var endings = []func(v victim){
	func(victim) {},
	func(v victim) { _ = v.tcp.SetLinger(0) },
	func(v victim) { _ = v.tcp.CloseWrite(); v.drain() },
	func(v victim) { fmt.Fprint(v.tcp, strings.Repeat("not SSH ", 8)); v.drain() },
	func(v victim) { v.session.Close(); v.drain() },
	func(v victim) { v.keys.Close(); v.drain() },
	func(v victim) { fmt.Fprint(v.keys, client.CtrlC+strings.Repeat("keys after quit", 100)); v.drain() },
	func(v victim) { fmt.Fprint(v.keys, "\x1b]52;half a sequence") },
	func(v victim) { fmt.Fprint(v.keys, "board aaa/bbb\raa\r"+client.CtrlC); v.drain() },
	func(v victim) { fmt.Fprint(v.keys, "top\r"); _ = v.session.WindowChange(500, 500) },
}

// scenes are the commands that are cut short: both front ends, playing and watching.
var scenes = []struct{ term, command, shows string }{
	{"linux", "", "Enter"}, {"dumb", "", "Enter"}, {"linux", "watch ada", "ada"}, {"dumb", "watch ada", "ada"},
}

func (v victim) drain() { _, _ = io.Copy(io.Discard, v.output) }

func (v victim) await(text string) error {
	var seen []byte
	for buffer := make([]byte, 4096); !bytes.Contains(seen, []byte(text)); {
		n, err := v.output.Read(buffer)
		if err != nil {
			return err
		}
		seen = append(seen, buffer[:n]...)
	}
	return nil
}

// abuse makes connection number n, and ends it in the nth way. It does without
// the test client, which holds on to connections until the test ends.
func abuse(addr string, n int) error {
	tcp, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer tcp.Close()
	_ = tcp.SetDeadline(time.Now().Add(client.Patience))
	stage, n := n%(len(endings)+3)-3, n/(len(endings)+3)
	if stage < -1 {
		_, err := io.WriteString(tcp, []string{"", "SSH-2.0-gone\r\n"}[stage+3])
		return err
	}
	conn, channels, requests, err := ssh.NewClientConn(tcp, addr, &ssh.ClientConfig{User: "guest", HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	if err != nil {
		return err
	}
	session, err := ssh.NewClient(conn, channels, requests).NewSession()
	if err != nil || stage == -1 {
		return err
	}
	v := victim{tcp.(*net.TCPConn), session, must(session.StdinPipe()), must(session.StdoutPipe())}
	scene := scenes[n%len(scenes)]
	if err := errors.Join(session.RequestPty(scene.term, 24, 80, nil), session.Start(scene.command)); err != nil {
		return err
	}
	if err := v.await(scene.shows); err != nil {
		return fmt.Errorf("%+v: %w", scene, err)
	}
	endings[stage](v)
	return nil
}

type usage struct{ goroutines, sockets, heapKiB int }

// pooled matches the goroutines of pools, which grow with use up to their limits.
var pooled = regexp.MustCompile(`database/sql|internal/solver`)

func measure() (u usage) {
	runtime.GC()
	runtime.GC() // pools take two
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	u.heapKiB = int(memory.HeapAlloc >> 10)

	var stacks strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&stacks, 2)
	for stack := range strings.SplitSeq(stacks.String(), "\n\n") {
		if !pooled.MatchString(stack) {
			u.goroutines++
		}
	}
	open, _ := filepath.Glob("/proc/self/fd/*") // only on Linux
	for _, path := range open {
		target, _ := os.Readlink(path)
		if strings.HasPrefix(target, "socket:") {
			u.sockets++
		}
	}
	return u
}

// It is not parallel, as it measures the whole process.
func TestNoLeaks(t *testing.T) {
	srv := rig.Start(t, database.SQLite(t), func(config *sshapp.Config) {
		config.IdleTimeout, config.Log = time.Hour, slog.New(slog.DiscardHandler)
	})
	// One board for all keeps the solver's work, and what it remembers, small.
	srv.Deal(slices.Repeat([]string{rig.Scoring(3)}, 2**connections)...)
	ada := rig.Join(t, srv.Addr, rig.Key(t, "ada")...)
	ada.Do("board abababab/abababab/abababab")
	ada.Move()
	round := func(count int) {
		var clients sync.WaitGroup
		for first := range 8 {
			clients.Go(func() {
				for n := first; n < count; n += 8 {
					if err := abuse(srv.Addr, n); err != nil {
						t.Errorf("connection %d: %v", n, err)
					}
				}
			})
		}
		clients.Wait()
	}
	cold := measure()
	settle := func(heapKiB int) (now usage) {
		defer func() { t.Logf("%+v, from %+v", now, cold) }()
		rig.Eventually(t, "usage to return to the baseline", func() bool {
			now = measure()
			return now.goroutines <= cold.goroutines && now.sockets <= cold.sockets && now.heapKiB <= heapKiB
		})
		return now
	}
	round(52) // fills the libraries' tables
	warm := settle(cold.heapKiB + 8192)
	round(*connections)
	settle(warm.heapKiB + 512)
	rig.Eventually(t, "the guests to leave `who`", func() bool {
		return !strings.Contains(client.Run(t, srv.Addr, "who", srv.Admin...).Stdout, "guest")
	})
}
