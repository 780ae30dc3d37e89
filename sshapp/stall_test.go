package sshapp_test

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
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

func newFreezer(t *testing.T, dial func(addr string) (net.Conn, error)) (*freezer, client.Option) {
	f := &freezer{thaw: t.Context().Done()}
	return f, client.Via(func(addr string) (_ net.Conn, err error) {
		f.Conn, err = dial(addr)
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

func dialTCP(addr string) (net.Conn, error) { return net.Dial("tcp", addr) }

// startUnread starts a session whose output is never read, on a connection that
// still answers keepalives.
func startUnread(t *testing.T, conn *client.Conn, command string) {
	t.Helper()
	session := must(conn.SSH.NewSession())
	must(session.StdoutPipe())
	must(session.StdinPipe()) // or its input would end
	if err := errors.Join(session.RequestPty("xterm", 38, 104, nil), session.Start(command)); err != nil {
		t.Fatal(err)
	}
}

// The clock is synctest's, so a busy machine cannot make a client seem stalled.
func TestStalledClientsAreClosed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		network := newPipeNetwork()
		srv := serveOn(t, network, sshapp.Config{StallTimeout: time.Minute})
		quiet, viaQuiet := newFreezer(t, network.dial)
		player := srv.dial(viaQuiet).Start("lines")
		silent, viaSilent := newFreezer(t, network.dial)
		srv.dial(viaSilent).Start("lines")
		startUnread(t, srv.dial(client.Via(network.dial)), "spew")
		synctest.Wait()
		silent.frozen.Store(true)
		readsBefore := quiet.reads.Load()

		for _, step := range []struct {
			after    time.Duration
			sessions int
		}{{59 * time.Second, 3}, {5 * time.Second, 1}, {10 * time.Minute, 1}} {
			time.Sleep(step.after)
			if got := srv.Sessions(); got != step.sessions {
				t.Fatalf("%v later there are %d sessions, want %d", step.after, got, step.sessions)
			}
		}
		srv.waitForRefusal(sshapp.RefusedStalled)
		if quiet.reads.Load() == readsBefore {
			t.Error("the quiet player was sent no keepalive")
		}
		player.Line("a")
		player.WaitFor(`got "a"`)
	})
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
	startUnread(t, srv.dial(), "")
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
	frozen, via := newFreezer(t, dialTCP)
	srv.play(via)
	frozen.frozen.Store(true)
	startUnread(t, srv.dial(), "spew")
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
