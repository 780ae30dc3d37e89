// Package term is one client's terminal or pipe, the same for an SSH session
// and for this process's own standard streams. It knows neither SSH nor the game.
//
// One caller at a time may read from a Console, with Run, ReadLine,
// Interrupted or Read. Input that one leaves is there for the next.
package term

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// The reasons that a session ends early. Their texts are shown to players.
//
//nolint:staticcheck // these are sentences for players
var (
	ErrIdle       = errors.New("No key was pressed for too long")
	ErrRestarting = errors.New("The server is restarting")
	ErrPanic      = errors.New("Something went wrong inside GridMatch")
)

// A Client describes the far end of a Console. Only In and Out are required.
type Client struct {
	In       io.Reader
	Out, Err io.Writer // with no Err, errors go to Out

	Terminal      bool     // it has a pty, which we must echo for
	Env           []string // NAME=value, of which only Variables count
	Width, Height int

	Idle time.Duration // the longest wait for a key, or 0 for no limit
	Rate *Rate         // nil for no limit

	Workers *Workers // nil for a process that has one client

	// Panicked is told of a panic in a model, which Run turns into ErrPanic.
	Panicked func(report string)
	// Hangup must make blocked writes fail. It is called when a session has been
	// told to end, and the client will not take its last output.
	Hangup func()
	// Dismiss must end the session for the client, though its work goes on.
	Dismiss func()
	// Ping must return once the client has received all that has been written.
	Ping func()
}

// A Console is the input and output of one session.
type Console struct {
	ctx      context.Context // the session's, for Read, which is given none
	client   Client
	kind     kind
	traits   Traits
	errIsTTY bool

	in       *input
	out, err output
	writing  sync.Mutex
	raw      atomic.Bool // nothing else will turn "\n" into "\r\n"
	draft    draft

	// takeOver puts a local terminal in raw mode until release is called.
	takeOver func() (release func())

	window  atomic.Pointer[window]
	resized atomic.Bool
	typing  bool // only whoever is reading touches it
}

// New returns the Console of a session that lasts as long as ctx. The caller
// must Close it.
func New(ctx context.Context, client Client) *Console {
	if client.Err == nil {
		client.Err = client.Out
	}
	if client.Panicked == nil {
		client.Panicked = func(string) {}
	}
	c := &Console{
		ctx:      ctx,
		client:   client,
		kind:     kindOf(lookup(client.Env, "TERM")),
		errIsTTY: client.Terminal,
		in:       newInput(client),
		takeOver: func() func() { return func() {} },
	}
	c.traits = traitsOf(c.HasScreen(), client.Env)
	c.out, c.err = output{console: c, to: client.Out, tty: client.Terminal}, output{console: c, to: client.Err, tty: client.Terminal}
	c.raw.Store(client.Terminal)
	c.Resize(client.Width, client.Height)
	return c
}

// Close lets go of the input. A read of Client.In that is under way ends only
// when that reader does.
func (c *Console) Close() { c.in.close() }

// IsTerminal reports whether a person's terminal is at the other end.
func (c *Console) IsTerminal() bool { return c.client.Terminal }

// HasScreen reports whether the terminal can show a full screen.
func (c *Console) HasScreen() bool { return c.client.Terminal && c.kind != dumb }

// StderrIsTerminal reports whether Stderr reaches a terminal.
func (c *Console) StderrIsTerminal() bool { return c.errIsTTY }

// Traits says what the terminal can show.
func (c *Console) Traits() Traits { return c.traits }

// SetWatching suspends the idle limit, or starts it afresh. It is safe to call
// from any goroutine.
func (c *Console) SetWatching(on bool) { c.in.idle.setWatching(on) }

// Write writes to standard output. It is safe to call from any goroutine.
func (c *Console) Write(p []byte) (int, error) { return c.out.Write(p) }

// Stderr returns standard error.
func (c *Console) Stderr() io.Writer { return &c.err }

// Read reads standard input as it is, at the rate allowed for files. On a raw
// terminal, which has no other way to end it, Ctrl+C and Ctrl+D do.
func (c *Console) Read(p []byte) (int, error) { return c.in.read(c.ctx, p, c.raw.Load()) }

// An output is one of a Console's two streams.
type output struct {
	console *Console
	to      io.Writer
	tty     bool
	afterCR bool
}

func (o *output) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	o.console.writing.Lock()
	defer o.console.writing.Unlock()
	data := p
	if o.tty && o.console.raw.Load() {
		data = withCRLF(p, o.afterCR)
	}
	o.afterCR = p[len(p)-1] == '\r'
	if _, err := o.to.Write(data); err != nil {
		return 0, err
	}
	return len(p), nil
}

// withCRLF puts a CR before each LF that lacks one.
func withCRLF(p []byte, afterCR bool) []byte {
	lines := bytes.Count(p, []byte{'\n'})
	if lines == 0 {
		return p
	}
	mapped := make([]byte, 0, len(p)+lines)
	for _, b := range p {
		if b == '\n' && !afterCR {
			mapped = append(mapped, '\r')
		}
		mapped = append(mapped, b)
		afterCR = b == '\r'
	}
	return mapped
}
