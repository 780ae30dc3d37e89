package sshapp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/term"
)

const (
	longestValue = 128      // of TERM or another variable
	largestWrite = 32 << 10 // so that a slow client is seen to make progress
)

// A channel is one session, from the request that opens it. It answers the
// client's requests itself, and wish sees only the one that starts the handler.
type channel struct {
	gossh.Channel
	conn    *conn
	writing stopwatch

	empty      atomic.Bool // it is being read, and the library holds nothing for it
	drained    bool        // the last read took all that there was
	discarding sync.Once

	client  term.Client
	ctx     context.Context
	end     context.CancelCauseFunc
	console *term.Console // nil until the session starts
	done    chan struct{} // closed when its handler has returned

	// These belong to the handler's goroutine.
	log    *slog.Logger
	status int
}

func (s *Server) openChannel(srv *ssh.Server, sshConn *gossh.ServerConn, request gossh.NewChannel, ctx ssh.Context) {
	c := connOf(ctx)
	defer c.survive()
	c.charge(channelCost)
	if request.ChannelType() != "session" {
		_ = request.Reject(gossh.Prohibited, "this server offers only the game")
		return
	}
	ch := &channel{conn: c, done: make(chan struct{})}
	if !c.add(ch, sshConn) {
		s.config.Refused(RefusedChannels)
		_ = request.Reject(gossh.ResourceShortage, fmt.Sprintf("one connection may have %d sessions", channelsPerConn))
		return
	}
	defer c.remove(ch)
	c.announcing.Do(func() { c.announce(sshConn) })

	accepted, requests, err := request.Accept()
	if err != nil {
		return
	}
	ch.Channel = accepted
	ch.ctx, ch.end = context.WithCancelCause(s.ctx)
	for req := range requests {
		c.chargeRequest(req)
		if ch.console == nil && (req.Type == "shell" || req.Type == "exec" && isOneString(req.Payload)) {
			c.credit(channelCost)
			ch.openConsole()
			ssh.DefaultSessionHandler(srv, sshConn, starter{request, ch, req}, channelContext{ctx, ch})
			continue
		}
		_ = req.Reply(ch.grant(req), nil) // if the client has gone, the loop ends
	}
	ch.end(nil)
	if ch.console != nil {
		<-ch.done
		ch.console.Close()
	}
}

func isOneString(payload []byte) bool {
	return gossh.Unmarshal(payload, &struct{ Text string }{}) == nil
}

// grant acts on a request, and reports whether it did. It never blocks.
func (ch *channel) grant(req *gossh.Request) bool {
	var size struct {
		Width, Height uint32
		Rest          []byte `ssh:"rest"`
	}
	var named blob
	started := ch.console != nil
	switch {
	case req.Type == "window-change" && gossh.Unmarshal(req.Payload, &size) == nil:
	case started, gossh.Unmarshal(req.Payload, &named) != nil:
		return false
	case req.Type == "pty-req" && gossh.Unmarshal(named.Rest, &size) == nil:
		ch.client.Terminal = true
		ch.setenv("TERM", string(named.Data))
	case req.Type == "env":
		var value blob
		return gossh.Unmarshal(named.Rest, &value) == nil && string(named.Data) != "TERM" &&
			ch.setenv(string(named.Data), string(value.Data))
	default:
		return false
	}
	const widest = 1 << 16 // so that it fits any int
	// RFC 4254 has a dimension of 0 ignored.
	ch.client.Width = cmp.Or(int(min(size.Width, widest)), ch.client.Width)
	ch.client.Height = cmp.Or(int(min(size.Height, widest)), ch.client.Height)
	if ch.console != nil {
		ch.console.Resize(ch.client.Width, ch.client.Height)
	}
	return true
}

// setenv keeps the start of a variable that the console reads, and no other.
func (ch *channel) setenv(name, value string) bool {
	if !slices.Contains(term.Variables, name) {
		return false
	}
	env := slices.DeleteFunc(ch.client.Env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	ch.client.Env = slices.Concat(env, []string{name + "=" + value[:min(len(value), longestValue)]})
	return true
}

func (ch *channel) openConsole() {
	c := ch.conn
	ch.client.In, ch.client.Out, ch.client.Err = ch, timed{ch.Channel, &ch.writing}, timed{ch.Stderr(), &ch.writing}
	ch.client.Idle, ch.client.Rate = c.server.config.IdleTimeout, c.allowed.Rate
	ch.client.Workers = c.server.workers
	ch.client.Panicked = ch.panicked
	ch.client.Hangup = func() { c.refuse(RefusedStalled) }
	ch.client.Dismiss, ch.client.Ping = ch.dismiss, ch.ping
	ch.console = term.New(ch.ctx, ch.client)
}

// dismiss ends the session for the client, while its handler still waits for
// something else.
func (ch *channel) dismiss() {
	_, _ = ch.SendRequest("exit-status", false, gossh.Marshal(struct{ Status uint32 }{})) // the client may have gone
	_ = ch.Close()
}

// ping returns when the client has had all that was sent so far, or has gone.
func (ch *channel) ping() { _, _ = ch.SendRequest("keepalive@openssh.com", true, nil) }

// Read pays off the connection's debt for the bytes that a session uses.
func (ch *channel) Read(p []byte) (int, error) {
	ch.empty.Store(ch.drained)
	n, err := ch.Channel.Read(p)
	ch.drained = n < len(p)
	ch.empty.Store(err != nil)
	ch.conn.credit(n + packetCost)
	ch.conn.backlog.used(n)
	return n, err
}

// A timed writer shows the sweep how long a write has been blocked, as it is
// when a client keeps the connection alive but takes no more output.
type timed struct {
	to      io.Writer
	writing *stopwatch
}

func (t timed) Write(p []byte) (written int, err error) {
	defer t.writing.stop()
	for part := range slices.Chunk(p, largestWrite) {
		t.writing.start()
		n, err := t.to.Write(part)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// A starter hands wish a channel that is open already, with a single request.
type starter struct {
	gossh.NewChannel
	channel *channel
	request *gossh.Request
}

func (s starter) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	requests := make(chan *gossh.Request, 1)
	requests <- s.request
	close(requests)
	return s.channel, requests, nil
}

// A channelContext leads from wish's session to ours. Wish's own context is
// shared by all the sessions of a connection.
type channelContext struct {
	ssh.Context
	channel *channel
}

func channelOf(session ssh.Session) *channel { return session.Context().(channelContext).channel }
