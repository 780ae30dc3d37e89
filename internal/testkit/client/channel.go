package client

import (
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
)

// A channel is the link of an SSH session.
type channel struct {
	ssh.Channel
	conn *Conn
}

func sizeOf(width, height int) []byte {
	return ssh.Marshal(struct{ Columns, Rows, Width, Height uint32 }{Columns: uint32(width), Rows: uint32(height)})
}

// TryStart is Start for a session that may be refused.
func (c *Conn) TryStart(command string, opts ...Option) (*Session, error) {
	defer time.AfterFunc(Patience, c.Close).Stop()
	opened, requests, err := c.SSH.OpenChannel("session", nil)
	if err != nil {
		return nil, err
	}
	ch := channel{opened, c}
	s := newSession(c.t, c.options.with(opts...), ch)
	go ch.receive(s, requests)
	return s, ch.start(command, s.options)
}

func (ch channel) start(command string, o options) error {
	for _, variable := range o.env {
		_, _ = ch.SendRequest("env", false, ssh.Marshal(struct{ Name, Value string }{variable[0], variable[1]}))
	}
	text := func(value string) []byte { return ssh.Marshal(struct{ Value string }{value}) }
	if o.pty {
		if err := ch.request("pty-req", append(append(text(o.term), sizeOf(o.width, o.height)...), text("\x00")...)); err != nil {
			return err
		}
	}
	if command == "" {
		return ch.request("shell", nil)
	}
	return ch.request("exec", text(command))
}

func (ch channel) request(name string, payload []byte) error {
	ok, err := ch.SendRequest(name, true, payload)
	if err == nil && !ok {
		err = errors.New("the server refused " + name)
	}
	return err
}

// receive takes in all that the server sends, to the end of the session.
func (ch channel) receive(s *Session, requests <-chan *ssh.Request) {
	var streams sync.WaitGroup
	streams.Go(func() { _, _ = io.Copy(stream{s, &s.stdout}, ch) })
	streams.Go(func() { _, _ = io.Copy(stream{s, &s.stderr}, ch.Stderr()) })
	for req := range requests {
		var exit struct{ Status uint32 }
		if req.Type == "exit-status" && ssh.Unmarshal(req.Payload, &exit) == nil {
			s.status = int(exit.Status)
		}
		_ = req.Reply(false, nil)
	}
	streams.Wait()
	s.end()
}

// resize waits for an answer, or the next keys could overtake it and meet the old window.
func (ch channel) resize(width, height int) error {
	_, err := ch.SendRequest("window-change", true, sizeOf(width, height))
	return err
}

func (ch channel) drop() { ch.conn.Drop() }
