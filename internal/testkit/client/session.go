package client

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
)

// A Session is a running shell or command.
type Session struct {
	t       testing.TB
	options options
	link    link
	sending sync.Mutex // the terminal's replies share the channel with keys
	done    chan struct{}
	status  int

	mu                  sync.Mutex
	changed             chan struct{} // closed and replaced at each change
	terminal            *terminal     // nil with no pty
	stdout, stderr, raw strings.Builder
	expected            int // how much of the transcript Expect has passed
}

// A link is the way to the far end: an SSH channel, or a program's pty.
type link interface {
	io.WriteCloser
	CloseWrite() error
	resize(width, height int) error
	drop()
}

func newSession(t testing.TB, o options, l link) *Session {
	s := &Session{t: t, options: o, link: l, done: make(chan struct{}), changed: make(chan struct{}), status: -1}
	if o.pty {
		s.terminal = newTerminal(o, s.send)
	}
	return s
}

// end is called once all the output has arrived.
func (s *Session) end() {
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
	_, err := io.WriteString(s.link, text)
	return err
}

// Send types text, in one packet if it fits.
func (s *Session) Send(text string) {
	s.t.Helper()
	if err := s.send(text); err != nil {
		s.fail(fmt.Sprintf("sending %.40q: %v", text, err))
	}
}

// Line types text and then Enter.
func (s *Session) Line(text string) {
	s.t.Helper()
	if s.options.pty {
		s.Send(text + Enter)
	} else {
		s.Send(text + "\n")
	}
}

// Click presses and releases the left button, at a cell counted from 0.
func (s *Session) Click(x, y int) {
	s.t.Helper()
	s.Send(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x+1, y+1))
}

// Resize changes the window.
func (s *Session) Resize(width, height int) {
	s.t.Helper()
	s.mu.Lock()
	if s.terminal != nil {
		s.terminal.Resize(emulated(width, height))
	}
	s.mu.Unlock()
	if err := s.link.resize(width, height); err != nil {
		s.fail("resizing: " + err.Error())
	}
}

// CloseInput ends the session's input, as the end of a pipe does.
func (s *Session) CloseInput() {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.link.CloseWrite()
}

// Close closes the channel and leaves the connection open.
func (s *Session) Close() { _ = s.link.Close() }

// Drop resets the session's connection with no goodbye.
func (s *Session) Drop() { s.link.drop() }
