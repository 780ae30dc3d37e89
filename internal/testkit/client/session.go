package client

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

// A Session is a running shell or command.
type Session struct {
	conn    *Conn
	options options
	channel ssh.Channel
	sending sync.Mutex // the terminal's replies share the channel with keys
	done    chan struct{}
	status  int

	mu                  sync.Mutex
	changed             chan struct{} // closed and replaced at each change
	terminal            *terminal     // nil with no pty
	stdout, stderr, raw strings.Builder
	expected            int // how much of the transcript Expect has passed
}

func sizeOf(width, height int) []byte {
	return ssh.Marshal(struct{ Columns, Rows, Width, Height uint32 }{Columns: uint32(width), Rows: uint32(height)})
}

// TryStart is Start for a session that may be refused.
func (c *Conn) TryStart(command string, opts ...Option) (*Session, error) {
	defer time.AfterFunc(Patience, c.Close).Stop()
	channel, requests, err := c.SSH.OpenChannel("session", nil)
	if err != nil {
		return nil, err
	}
	s := &Session{
		conn: c, options: c.options.with(opts...), channel: channel,
		done: make(chan struct{}), changed: make(chan struct{}), status: -1,
	}
	if s.options.pty {
		s.terminal = newTerminal(s.options, s.send)
	}
	go s.receive(requests)
	return s, s.start(command)
}

func (s *Session) start(command string) error {
	o := s.options
	for _, variable := range o.env {
		_, _ = s.channel.SendRequest("env", false, ssh.Marshal(struct{ Name, Value string }{variable[0], variable[1]}))
	}
	text := func(value string) []byte { return ssh.Marshal(struct{ Value string }{value}) }
	if o.pty {
		if err := s.request("pty-req", append(append(text(o.term), sizeOf(o.width, o.height)...), text("\x00")...)); err != nil {
			return err
		}
	}
	if command == "" {
		return s.request("shell", nil)
	}
	return s.request("exec", text(command))
}

func (s *Session) request(name string, payload []byte) error {
	ok, err := s.channel.SendRequest(name, true, payload)
	if err == nil && !ok {
		err = errors.New("the server refused " + name)
	}
	return err
}

// receive takes in all that the server sends, to the end of the session.
func (s *Session) receive(requests <-chan *ssh.Request) {
	var streams sync.WaitGroup
	streams.Go(func() { _, _ = io.Copy(stream{s, &s.stdout}, s.channel) })
	streams.Go(func() { _, _ = io.Copy(stream{s, &s.stderr}, s.channel.Stderr()) })
	for req := range requests {
		var exit struct{ Status uint32 }
		if req.Type == "exit-status" && ssh.Unmarshal(req.Payload, &exit) == nil {
			s.status = int(exit.Status)
		}
		_ = req.Reply(false, nil)
	}
	streams.Wait()
	if s.terminal != nil {
		s.terminal.close()
	}
	close(s.done)
}

// A stream is standard output or standard error, as it arrives.
type stream struct {
	session *Session
	text    *strings.Builder
}

func (w stream) Write(p []byte) (int, error) {
	s := w.session
	s.mu.Lock()
	defer s.mu.Unlock()
	w.text.Write(p)
	s.raw.Write(p)
	if s.terminal != nil {
		_, _ = s.terminal.Write(p) // it cannot fail while open
	}
	close(s.changed)
	s.changed = make(chan struct{})
	return len(p), nil
}

func (s *Session) send(text string) error {
	s.sending.Lock()
	defer s.sending.Unlock()
	_, err := io.WriteString(s.channel, text)
	return err
}

// Send types text, in one packet if it fits.
func (s *Session) Send(text string) {
	s.conn.t.Helper()
	if err := s.send(text); err != nil {
		s.fail(fmt.Sprintf("sending %.40q: %v", text, err))
	}
}

// Line types text and then Enter.
func (s *Session) Line(text string) {
	s.conn.t.Helper()
	if s.options.pty {
		s.Send(text + Enter)
	} else {
		s.Send(text + "\n")
	}
}

// Click presses and releases the left button, at a cell counted from 0.
func (s *Session) Click(x, y int) {
	s.conn.t.Helper()
	s.Send(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x+1, y+1))
}

// Resize changes the window.
func (s *Session) Resize(width, height int) {
	s.conn.t.Helper()
	s.mu.Lock()
	if s.terminal != nil {
		s.terminal.Resize(emulated(width, height))
	}
	s.mu.Unlock()
	if _, err := s.channel.SendRequest("window-change", false, sizeOf(width, height)); err != nil {
		s.fail("resizing: " + err.Error())
	}
}

// CloseInput ends the session's input, as the end of a pipe does.
func (s *Session) CloseInput() {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.channel.CloseWrite()
}

// Close closes the channel and leaves the connection open.
func (s *Session) Close() { _ = s.channel.Close() }

// Drop resets the session's connection with no goodbye.
func (s *Session) Drop() { s.conn.Drop() }
