package sshapp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"charm.land/log/v2"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

// A server is a real one on loopback, with what it has logged and refused.
type server struct {
	*sshapp.Server
	t    testing.TB
	addr string

	mu       sync.Mutex
	log      strings.Builder
	refusals []sshapp.Refusal
}

// serve starts a server, with a key of its own and the test app unless config
// has others.
func serve(t testing.TB, config sshapp.Config) *server {
	t.Helper()
	return serveOn(t, listen(t), config)
}

func listen(t testing.TB) net.Listener {
	t.Helper()
	return must(net.Listen("tcp", "127.0.0.1:0"))
}

func serveOn(t testing.TB, listener net.Listener, config sshapp.Config) *server {
	t.Helper()
	s := &server{t: t, addr: listener.Addr().String()}
	if config.HostKeys == nil {
		keys := hostkeys.Set{Current: client.NewKey(t)}
		config.HostKeys = func() hostkeys.Set { return keys }
	}
	if config.Handle == nil {
		config.Handle = app
	}
	if config.Log == nil {
		config.Log = slog.New(log.NewWithOptions(s, log.Options{Level: log.DebugLevel}))
	}
	if config.Refused == nil {
		config.Refused = func(cause sshapp.Refusal) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.refusals = append(s.refusals, cause)
		}
	}
	s.Server = must(sshapp.New(config))
	served := make(chan error, 1)
	go func() { served <- s.Serve(listener) }()
	t.Cleanup(func() {
		if err := errors.Join(s.shutdown(client.Patience), <-served); err != nil {
			t.Errorf("stopping the server: %v", err)
		}
	})
	return s
}

func (s *server) shutdown(limit time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return s.Shutdown(ctx)
}

func (s *server) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(p)
}

func (s *server) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *server) refused(cause sshapp.Refusal) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.refusals, cause)
}

func (s *server) dial(opts ...client.Option) *client.Conn {
	s.t.Helper()
	return client.Dial(s.t, s.addr, opts...)
}

func (s *server) run(command string, opts ...client.Option) client.Result {
	s.t.Helper()
	return client.Run(s.t, s.addr, command, opts...)
}

// play returns a session that is showing the full screen.
func (s *server) play(opts ...client.Option) *client.Session {
	s.t.Helper()
	session := s.dial(opts...).Shell()
	session.WaitFor("keys:")
	return session
}

// tcp returns a connection that has said nothing yet.
func (s *server) tcp() net.Conn {
	s.t.Helper()
	conn := must(net.Dial("tcp", s.addr))
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func (s *server) waitForSessions(n int) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint(n, " sessions"), func() bool { return s.Sessions() == n })
}

func (s *server) waitForRefusal(cause sshapp.Refusal) {
	s.t.Helper()
	eventually(s.t, "a refusal for "+string(cause), func() bool { return s.refused(cause) })
}

// app is the test server's handler. With no command it shows the keys pressed.
func app(ctx context.Context, s sshapp.Session) int {
	c := s.Console
	var err error
	switch command := append(s.Args, "")[0]; command {
	case "":
		err = showKeys(ctx, c)
	case "twice":
		err = errors.Join(showKeys(ctx, c), showKeys(ctx, c), echoLines(ctx, c))
	case "lines":
		err = echoLines(ctx, c)
	case "whoami":
		fmt.Fprintf(c, "user=%s key=%s admin=%t\n", s.User, s.Key, s.Admin)
		return 0
	case "args":
		fmt.Fprintf(c, "%q\n", s.Args[1:])
		fmt.Fprintln(c.Stderr(), "and an error")
		return 3
	case "count":
		n, _ := io.Copy(io.Discard, c)
		fmt.Fprintln(c, n)
	case "hold":
		fmt.Fprintln(c, "holding")
		<-ctx.Done()
	case "watch":
		c.SetWatching(true)
		watching, stop := c.Interrupted(ctx)
		fmt.Fprintln(c, "watching")
		<-watching.Done()
		stop()
		c.SetWatching(false)
		fmt.Fprintln(c, context.Cause(watching))
		err = echoLines(ctx, c)
	case "spew":
		for block := make([]byte, 64<<10); err == nil; {
			_, err = c.Write(block)
		}
	default:
		panic("no command " + command)
	}
	fmt.Fprintln(c, "ended:", err)
	return 0
}

func echoLines(ctx context.Context, c *term.Console) error {
	for {
		switch line, err := c.ReadLine(ctx, term.Prompt{Text: "> "}); {
		case errors.Is(err, term.ErrLineTooLong):
			fmt.Fprintln(c, "Error:", err)
		case err != nil:
			return err
		default:
			fmt.Fprintf(c, "got %q\n", line)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(client.Patience); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func wantIn(t testing.TB, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("want %q in:\n%s", want, text)
	}
}

// wantRestored waits for a session to end and checks that it left no trace.
func wantRestored(t testing.TB, s *client.Session, status int, lastWords string) {
	t.Helper()
	if got := s.Wait(); got != status {
		t.Errorf("exit status %d, want %d", got, status)
	}
	if modes := s.Modes(); len(modes) > 0 {
		t.Errorf("the terminal is left with %v", modes)
	}
	wantIn(t, s.Screen(), lastWords)
}

// waitClosed reads conn until the server closes it.
func waitClosed(t testing.TB, conn net.Conn) {
	t.Helper()
	_ = conn.SetReadDeadline(time.Now().Add(client.Patience))
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the server kept the connection open")
	}
}
