// Package process runs the real program as a child of a test.
package process

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
)

// Command prepares the program with none of this machine's settings. The
// package's TestMain must have put "gridmatch" on the PATH, as testscript.Main does.
func Command(args ...string) *exec.Cmd {
	cmd := exec.Command("gridmatch", args...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GRIDMATCH_") && !strings.HasPrefix(variable, "STATE_DIRECTORY=") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0")
	return cmd
}

// Run runs a host command to its end.
func Run(t testing.TB, args ...string) client.Result {
	t.Helper()
	return Collect(t, Command(args...))
}

// Collect runs a prepared command to its end.
func Collect(t testing.TB, cmd *exec.Cmd) client.Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return client.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// A Server is a running `gridmatch serve`. The end of the test kills it.
type Server struct {
	*os.Process
	Addr string
	// Wait waits for the server to end, and returns its exit status.
	Wait func() int

	ready  chan struct{}
	mu     sync.Mutex
	output []byte
}

var ready = regexp.MustCompile(`ssh -p (\d+) localhost\s+Host key.*\n`)

// Serve starts a server on a free loopback port, and waits until it is ready.
func Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	return Start(t, Command(append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...))
}

// Start starts any program that says it is ready as `gridmatch serve` does.
func Start(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := &Server{ready: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = s, s
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the status is read below
		close(ended)
	}()
	s.Process, s.Wait = cmd.Process, func() int { <-ended; return cmd.ProcessState.ExitCode() }
	t.Cleanup(func() {
		if s.Crash(); strings.Contains(s.Output(), "DATA RACE") {
			t.Error(s.Output())
		}
	})
	select {
	case <-s.ready:
	case <-ended:
		t.Fatalf("the server did not start:\n%s", s.Output())
	case <-time.After(client.Patience):
		t.Fatalf("gave up waiting for the server to start:\n%s", s.Output())
	}
	return s
}

// Crash ends the server with SIGKILL.
func (s *Server) Crash() {
	_ = s.Kill() // it may have ended already
	s.Wait()
}

// Write takes the server's output.
func (s *Server) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.output = append(s.output, p...); s.Addr == "" {
		if port := ready.FindSubmatch(s.output); port != nil {
			s.Addr = "127.0.0.1:" + string(port[1])
			close(s.ready)
		}
	}
	return len(p), nil
}

// Output returns all that the server has printed and logged.
func (s *Server) Output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.output)
}
