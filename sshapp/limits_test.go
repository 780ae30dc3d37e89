package sshapp_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/sshapp"
)

func wantRefused(t *testing.T, got client.Result, message string) {
	t.Helper()
	if got.Status != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, message) {
		t.Errorf("got %+v, want status 1 and %q", got, message)
	}
}

func TestSessionLimit(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{Gate: admit.New(2, 0)})
	srv.play()
	second := srv.play()
	wantRefused(t, srv.run("whoami"), "the server is full (the limit is 2 sessions)")
	srv.waitForRefusal(sshapp.RefusedSessions)

	second.Send("q")
	second.Wait()
	wantIn(t, srv.run("whoami").Stdout, "user=")
}

func TestAddressLimit(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{Gate: admit.New(0, 2)})
	shared := srv.dial()
	shared.Shell().WaitFor("keys:")
	second := srv.play()
	wantRefused(t, srv.run("whoami"), "too many connections from your address (the limit is 2)")
	srv.waitForRefusal(sshapp.RefusedAddress)
	wantIn(t, shared.Run("whoami").Stdout, "user=")

	second.Drop()
	srv.waitForSessions(1)
	wantIn(t, srv.run("whoami").Stdout, "user=")
}

func TestFourSessionsOnAConnection(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{})
	conn := srv.dial()
	var open []*client.Session
	for range 30 {
		if s, err := conn.TryStart("hold", client.NoPty()); err == nil {
			open = append(open, s)
		} else {
			wantIn(t, err.Error(), "one connection may have 4 sessions")
		}
	}
	if len(open) != 4 || !srv.refused(sshapp.RefusedChannels) {
		t.Fatalf("%d sessions opened", len(open))
	}
	open[0].Close()
	eventually(t, "room for another", func() bool {
		_, err := conn.TryStart("hold", client.NoPty())
		return err == nil
	})
}

func TestALabGetsInPastUnfinishedHandshakes(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{Gate: admit.New(1000, 200)})
	oldest := srv.tcp()
	for range 300 {
		fmt.Fprint(srv.tcp(), "SSH-2.0-stuck\r\n")
	}
	waitClosed(t, oldest)
	srv.waitForRefusal(sshapp.RefusedCrowded)

	for range 6 { // more players in all than one address may have at once
		results := make(chan error)
		for range 40 {
			go func() { results <- visit(t, srv.addr) }()
		}
		for range 40 {
			if err := <-results; err != nil {
				t.Error(err)
			}
		}
	}
}

// visit signs in with no key and runs a command.
func visit(t *testing.T, addr string) error {
	conn, err := client.TryDial(t, addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	session, err := conn.SSH.NewSession()
	if err != nil {
		return err
	}
	return session.Run("whoami")
}

func TestHandshakeLimit(t *testing.T) {
	t.Parallel()
	srv := serve(t, sshapp.Config{HandshakeTimeout: 2 * time.Second})
	player := srv.play()
	silent, slow := srv.tcp(), srv.tcp()
	fmt.Fprint(slow, "SSH-2.0-slow\r\n")
	noSession, noShell, finished := srv.dial(), srv.dial(), srv.dial()
	must(noShell.SSH.NewSession())
	finished.Run("whoami")

	waitClosed(t, silent)
	waitClosed(t, slow)
	for _, conn := range []*client.Conn{noSession, noShell, finished} {
		waitHungUp(t, conn)
	}
	srv.waitForRefusal(sshapp.RefusedHandshake)
	player.Send("a")
	player.WaitFor("keys: [a]")
}

func waitHungUp(t *testing.T, conn *client.Conn) {
	t.Helper()
	eventually(t, "the server to hang up", func() bool {
		_, _, err := conn.SSH.SendRequest("keepalive@openssh.com", true, nil)
		return err != nil
	})
}

func TestEnvironmentIsNotKept(t *testing.T) {
	t.Parallel()
	session := must(serve(t, sshapp.Config{}).dial().SSH.NewSession())
	large := strings.Repeat("x", 16<<10)
	for i := range 1000 {
		if session.Setenv(fmt.Sprint("V", i), large) == nil {
			t.Fatal("an unknown variable was accepted")
		}
	}
	wantIn(t, string(must(session.Output("whoami"))), "user=")
}

func TestFloodsAreCutOff(t *testing.T) {
	t.Parallel()
	for name, once := range map[string]func(*client.Conn, *ssh.Session) error{
		"global requests": func(c *client.Conn, _ *ssh.Session) error {
			_, _, err := c.SSH.SendRequest("anything", false, nil)
			return err
		},
		"session requests": func(_ *client.Conn, s *ssh.Session) error { return s.Signal(ssh.SIGINT) },
		"bytes that no session uses": func(c *client.Conn, _ *ssh.Session) error {
			_, _, err := c.SSH.SendRequest(strings.Repeat("a", 16<<10), false, nil)
			return err
		},
		"channels": func(c *client.Conn, _ *ssh.Session) error {
			_, _, _ = c.SSH.OpenChannel("anything", nil) // it fails either way
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv := serve(t, sshapp.Config{})
			conn := srv.dial()
			session := must(conn.SSH.NewSession())
			for i := 0; i < 50_000 && !srv.refused(sshapp.RefusedFlood); i++ {
				if once(conn, session) != nil {
					break
				}
			}
			srv.waitForRefusal(sshapp.RefusedFlood)
			wantIn(t, srv.run("whoami").Stdout, "user=")
		})
	}
}

// A starvedListener fails as a process with no descriptors left does.
type starvedListener struct {
	net.Listener
	failures atomic.Int32
}

func (l *starvedListener) Accept() (net.Conn, error) {
	if l.failures.Add(1) <= 3 {
		return nil, &net.OpError{Op: "accept", Err: os.NewSyscallError("accept", syscall.EMFILE)}
	}
	return l.Listener.Accept()
}

func TestServeOutlastsAShortageOfDescriptors(t *testing.T) {
	t.Parallel()
	srv := serveOn(t, &starvedListener{Listener: listen(t)}, sshapp.Config{})
	wantIn(t, srv.run("whoami").Stdout, "user=")
	if n := strings.Count(srv.logged(), "too many open files"); n != 1 {
		t.Errorf("the shortage was logged %d times", n)
	}
}
