package sshapp_test

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

// A freezer is a connection that can be made to stop reading, as a laptop does
// when its lid is closed.
type freezer struct {
	net.Conn
	frozen atomic.Bool
	thaw   <-chan struct{}
	reads  atomic.Int32
}

func newFreezer(t *testing.T) (*freezer, client.Option) {
	f := &freezer{thaw: t.Context().Done()}
	return f, client.Via(func(addr string) (_ net.Conn, err error) {
		f.Conn, err = net.Dial("tcp", addr)
		return f, err
	})
}

func (f *freezer) Read(p []byte) (int, error) {
	n, err := f.Conn.Read(p)
	if f.reads.Add(1); f.frozen.Load() {
		<-f.thaw
	}
	return n, err
}

// startUnread starts a session whose output is never read, on a connection that
// still answers keepalives.
func startUnread(t *testing.T, conn *client.Conn, command, keys string) {
	t.Helper()
	session := must(conn.SSH.NewSession())
	must(session.StdoutPipe())
	stdin := must(session.StdinPipe())
	if err := errors.Join(session.RequestPty("xterm", 38, 104, nil), session.Start(command)); err != nil {
		t.Fatal(err)
	}
	must(stdin.Write([]byte(keys)))
}

func TestStalledClientsAreClosed(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{StallTimeout: 3 * time.Second})
	quiet, viaQuiet := newFreezer(t)
	player := srv.play(viaQuiet)
	readsBefore := quiet.reads.Load()

	silent, viaSilent := newFreezer(t)
	srv.play(viaSilent)
	silent.frozen.Store(true)
	startUnread(t, srv.dial(), "spew", "")

	srv.waitForSessions(3)
	srv.waitForSessions(1)
	srv.waitForRefusal(sshapp.RefusedStalled)
	if quiet.reads.Load() == readsBefore {
		t.Error("the quiet player was sent no keepalive")
	}
	player.Send("a")
	player.WaitFor("keys: [a]")
}

func TestAScreenThatMustEndDoesNotWaitForItsClient(t *testing.T) {
	t.Parallel()
	banned, ban := context.WithCancel(t.Context())
	var filled atomic.Bool
	srv := serve(t, sshapp.Config{Handle: func(_ context.Context, s sshapp.Session) int {
		must(s.Console.Write(make([]byte, 2<<20))) // all that the client allows unread
		filled.Store(true)
		_, _ = s.Console.Run(banned, keyboard{})
		return 0
	}})
	startUnread(t, srv.dial(), "", "")
	eventually(t, "the client's window to fill", filled.Load)
	ban()
	srv.waitForSessions(0)
}

func TestShutdown(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	second := listen(t)
	served := make(chan error)
	go func() { served <- srv.Serve(second) }()

	screen, lines := srv.play(), client.Dial(t, second.Addr().String()).Start("lines")
	lines.WaitFor(">")
	handshake := srv.tcp()
	frozen, via := newFreezer(t)
	srv.play(via)
	frozen.frozen.Store(true)
	startUnread(t, srv.dial(), "spew", "")
	srv.waitForSessions(4)

	if err := errors.Join(srv.shutdown(4*time.Second), <-served); err != nil {
		t.Error(err)
	}
	wantRestored(t, screen, 0, "ended: The server is restarting")
	wantRestored(t, lines, 0, "ended: The server is restarting")
	waitClosed(t, handshake)
	if n := srv.Sessions(); n != 0 {
		t.Errorf("%d sessions are left", n)
	}
}

func TestShutdownReportsAStuckHandler(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{Handle: func(context.Context, sshapp.Session) int {
		<-t.Context().Done()
		return 0
	}})
	srv.dial().Shell()
	srv.waitForSessions(1)
	if err := srv.shutdown(50 * time.Millisecond); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPanicEndsOneSession(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	conn := srv.dial()
	wantRefused(t, conn.Run("explode"), "gridmatch: Something went wrong")
	wantIn(t, srv.logged(), "no command explode")
	wantIn(t, conn.Run("whoami").Stdout, "user=")
}
