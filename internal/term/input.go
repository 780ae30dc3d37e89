package term

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// A person types a few bytes at a time, so the buffer starts small. It grows
// for a paste or a file.
const firstBuffer, largestBuffer = 64, 8 << 10

// An input holds what the client has sent and nobody has used yet. A read
// cannot be called off, so one goroutine does them all, and readers wait on it.
// It reads a little ahead, and so sees a Ctrl+C that is queued behind other keys.
type input struct {
	start  func()
	close  func()
	closed chan struct{}
	idle   *idleClock
	rate   *Rate

	news        chan struct{}          // there is something for a reader to look at
	listener    atomic.Pointer[func()] // is told too, in place of a reader that waits
	room        chan struct{}          // arrived has been emptied
	interrupted atomic.Bool            // a terminal has sent a Ctrl+C that is yet to be used
	lookout     atomic.Pointer[lookout]

	// A reader holds mu except while it waits. Only readers touch pending.
	mu        sync.Mutex
	arrived   []byte // comes after pending
	ended     bool   // nothing more will arrive
	abandoned bool   // the client has left, and what it typed is not to be acted on
	pending   []byte
	restUntil time.Time // owed to the rate limit
	partAt    time.Time // since when pending has been only the start of a key
	split     bool      // the key that pending starts with came in more than one read
	afterCR   bool      // so an LF, or a CR and an LF, is the rest of a line end
	escAt     time.Time // when a lone Esc was last given up on
	tooLong   bool      // the rest of a piped line is being dropped
}

func newInput(client Client) *input {
	in := &input{
		closed: make(chan struct{}), news: make(chan struct{}, 1), room: make(chan struct{}, 1),
		rate: client.Rate,
	}
	in.idle = newIdleClock(client.Idle, in.wake)
	from, terminal := client.In, client.Terminal
	in.start = sync.OnceFunc(func() { go in.pump(from, terminal) })
	in.close = sync.OnceFunc(func() {
		in.idle.stop()
		close(in.closed)
	})
	return in
}

// wake never blocks.
func (in *input) wake() {
	listener := in.listener.Load()
	if listener != nil {
		(*listener)()
	}
	notify(in.news)
}

func (in *input) pump(from io.Reader, terminal bool) {
	buffer := make([]byte, firstBuffer)
	for {
		n, err := from.Read(buffer)
		if terminal && bytes.IndexByte(buffer[:n], ctrlC) >= 0 {
			in.interrupt()
		}
		in.mu.Lock()
		in.arrived = append(in.arrived, buffer[:n]...)
		in.ended = err != nil // a broken input has ended too
		in.mu.Unlock()
		in.wake()
		if err != nil || !in.awaitRoom() {
			return
		}
		if n == len(buffer) && n < largestBuffer {
			buffer = make([]byte, 2*n)
		}
	}
}

// awaitRoom reports false if the input has been closed.
func (in *input) awaitRoom() bool {
	for in.full() {
		select {
		case <-in.room:
		case <-in.closed:
			return false
		}
	}
	select {
	case <-in.closed:
		return false
	default:
		return true
	}
}

func (in *input) full() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.arrived) >= largestBuffer
}

func (in *input) interrupt() {
	in.interrupted.Store(true)
	l := in.lookout.Load()
	if l != nil {
		l.alert()
	}
}

// abandon ends the input at once, whatever is left of it.
func (in *input) abandon() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.abandoned = true
}

// collect makes what has arrived pending, and reports whether there was any.
func (in *input) collect() bool {
	if len(in.arrived) == 0 {
		return false
	}
	if len(in.pending) == 0 {
		in.pending = in.arrived
	} else {
		in.pending = append(in.pending, in.arrived...)
	}
	in.arrived = nil
	notify(in.room)
	return true
}

// A wake is why a wait for input ended.
type wake int

const (
	gotInput wake = iota
	timedOut
	idleWarning
)

// fill waits for more input, for no longer than patience unless that is 0. Its
// errors are io.EOF, ErrIdle and the cause of ctx.
func (in *input) fill(ctx context.Context, patience time.Duration) (wake, error) {
	in.start()
	timeout := after(patience)
	for !in.collect() {
		if in.ended {
			return 0, cmp.Or(context.Cause(ctx), io.EOF)
		}
		warn, err := in.idle.check()
		if warn || err != nil {
			return idleWarning, err
		}
		in.mu.Unlock()
		late := in.wait(ctx, timeout)
		in.mu.Lock()
		if late || ctx.Err() != nil {
			return timedOut, context.Cause(ctx)
		}
	}
	return gotInput, nil
}

// after is time.After, with 0 for never.
func after(d time.Duration) <-chan time.Time {
	if d == 0 {
		return nil
	}
	return time.After(d)
}

func (in *input) wait(ctx context.Context, timeout <-chan time.Time) (late bool) {
	select {
	case <-timeout:
		return true
	case <-in.news:
	case <-ctx.Done():
	}
	return false
}

// take uses up the first n pending bytes, which hold so many line ends.
func (in *input) take(n, lines int) {
	if n == 0 {
		return
	}
	last := in.pending[n-1]
	if last == ctrlC {
		in.interrupted.Store(false)
	}
	in.afterCR = last == '\r'
	in.pending = in.pending[n:]
	in.partAt, in.split = time.Time{}, false
	in.owe(in.rate.charge(n, lines))
}

func (in *input) owe(pause time.Duration) {
	in.restUntil = time.Time{}
	if pause > 0 {
		in.restUntil = time.Now().Add(pause)
	}
}

// owed returns how much longer the rate limit wants readers to rest.
func (in *input) owed() time.Duration {
	if in.restUntil.IsZero() {
		return 0
	}
	return max(0, time.Until(in.restUntil))
}

// rest waits out the rate limit.
func (in *input) rest(ctx context.Context) error {
	if pause := in.owed(); pause > 0 {
		in.mu.Unlock()
		_ = sleep(ctx, pause) // its error is returned below
		in.mu.Lock()
	}
	if in.abandoned && ctx.Err() == nil {
		return io.EOF
	}
	return context.Cause(ctx)
}

// ready rests, and passes over what is left of a line end.
func (in *input) ready(ctx context.Context) error {
	if err := in.rest(ctx); err != nil {
		return err
	}
	if in.afterCR {
		in.take(restOfLineEnd(in.pending), 0)
	}
	return nil
}

// restOfLineEnd measures what follows a CR as part of the same line end. A file
// that has been converted for Windows twice has CR CR LF.
func restOfLineEnd(b []byte) int {
	switch {
	case bytes.HasPrefix(b, []byte("\n")):
		return 1
	case bytes.HasPrefix(b, []byte("\r\n")):
		return 2
	}
	return 0
}

// read takes input as it is. On a raw terminal, Ctrl+C and Ctrl+D end it.
func (in *input) read(ctx context.Context, p []byte, raw bool) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if err := in.rest(ctx); err != nil {
		return 0, err
	}
	for len(in.pending) == 0 {
		if _, err := in.fill(ctx, 0); err != nil {
			return 0, err
		}
	}
	in.idle.touch()
	data := in.pending
	if raw {
		switch end := bytes.IndexAny(data, "\x03\x04"); {
		case end == 0:
			in.take(1, 0)
			return 0, io.EOF
		case end > 0:
			data = data[:end]
		}
	}
	n := copy(p, data)
	in.pending = in.pending[n:]
	in.owe(in.rate.chargeFile(n, bytes.Count(p[:n], []byte("\n"))))
	return n, nil
}
