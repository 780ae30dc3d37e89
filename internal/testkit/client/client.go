// Package client is an SSH client for tests, with a terminal emulator to read
// the screen. Whatever goes wrong fails the test, and shows what was on it.
//
//	s := client.Dial(t, addr, client.User("ada"), client.Key(key)).Shell()
//	s.WaitFor("1. Enter the row and column")
//	s.Send("x" + client.Enter)
//	status := s.Wait()
package client

import (
	"errors"
	"net"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

// Patience is how long any wait lasts before the test fails.
const Patience = 30 * time.Second

// A Conn is a connection that has signed in. The end of the test closes it.
type Conn struct {
	// SSH is there for requests that the methods do not make.
	SSH *ssh.Client

	t       testing.TB
	tcp     net.Conn
	options options
}

// Dial connects and signs in.
func Dial(t testing.TB, addr string, opts ...Option) *Conn {
	t.Helper()
	c, err := TryDial(t, addr, opts...)
	if err != nil {
		t.Fatalf("connecting to %s: %v", addr, err)
	}
	return c
}

// TryDial is Dial for a connection that may be refused.
func TryDial(t testing.TB, addr string, opts ...Option) (*Conn, error) {
	o := defaults().with(opts...)
	tcp, err := o.dial(addr)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = tcp.Close() })

	defer time.AfterFunc(Patience, func() { _ = tcp.Close() }).Stop()
	conn, channels, requests, err := ssh.NewClientConn(tcp, addr, &ssh.ClientConfig{
		User:            o.user,
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(o.keys...), ssh.KeyboardInteractive(refuseQuestions)},
		HostKeyCallback: ssh.InsecureIgnoreHostKey(),
	})
	if err != nil {
		return nil, err
	}
	return &Conn{SSH: ssh.NewClient(conn, channels, requests), t: t, tcp: tcp, options: o}, nil
}

func refuseQuestions(_, _ string, _ []string, _ []bool) ([]string, error) {
	return nil, errors.New("the server prompted for something")
}

// Close closes the connection.
func (c *Conn) Close() { _ = c.SSH.Close() }

// Drop resets the connection with no goodbye.
func (c *Conn) Drop() {
	tcp, ok := c.tcp.(*net.TCPConn)
	if ok {
		_ = tcp.SetLinger(0)
	}
	_ = c.tcp.Close()
}

// A Result is what a command left behind.
type Result struct {
	Stdout, Stderr string
	Status         int // -1 if none was sent
}

// Run runs a command to its end, with no pty. An empty command is a shell.
func (c *Conn) Run(command string, opts ...Option) Result {
	c.t.Helper()
	s := c.Start(command, append([]Option{NoPty()}, opts...)...)
	go func() {
		_, _ = s.link.Write([]byte(s.options.stdin)) // a command need not read it all
		s.CloseInput()
	}()
	status := s.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return Result{Stdout: s.stdout.String(), Stderr: s.stderr.String(), Status: status}
}

// Run runs one command on a connection of its own.
func Run(t testing.TB, addr, command string, opts ...Option) Result {
	t.Helper()
	c := Dial(t, addr, opts...)
	defer c.Close()
	return c.Run(command, opts...)
}

// Shell starts a session with no command.
func (c *Conn) Shell(opts ...Option) *Session {
	c.t.Helper()
	return c.Start("", opts...)
}

// Start starts a command, and leaves it running.
func (c *Conn) Start(command string, opts ...Option) *Session {
	c.t.Helper()
	s, err := c.TryStart(command, opts...)
	if err != nil {
		c.t.Fatalf("starting %q: %v", command, err)
	}
	return s
}
