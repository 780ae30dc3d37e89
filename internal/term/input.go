package term

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"
)

// A person types a few bytes at a time, so the buffer starts small. It grows
// for a paste or a file.
const firstBuffer, largestBuffer = 64, 8 << 10

// An input holds what the client has sent and nobody has used yet. A read
// cannot be called off, so one goroutine does them all, and readers wait on it.
type input struct {
	start  func()
	close  func()
	chunks chan []byte // closed at the end of input
	idle   *idleClock
	rate   *Rate

	pending []byte
	pause   time.Duration // owed to the rate limit
	afterCR bool          // so an LF is the rest of a CRLF
	escAt   time.Time     // when a lone Esc was last given up on
	tooLong bool          // the rest of a piped line is being dropped
}

func newInput(client Client) *input {
	closed := make(chan struct{})
	in := &input{chunks: make(chan []byte), idle: newIdleClock(client.Idle), rate: client.Rate}
	in.start = sync.OnceFunc(func() { go in.pump(client.In, closed) })
	in.close = sync.OnceFunc(func() { close(closed) })
	return in
}

func (in *input) pump(from io.Reader, closed <-chan struct{}) {
	defer close(in.chunks)
	buffer := make([]byte, firstBuffer)
	for {
		n, err := from.Read(buffer)
		if n > 0 {
			select {
			case in.chunks <- bytes.Clone(buffer[:n]):
			case <-closed:
				return
			}
		}
		if err != nil {
			return // a broken input has ended too
		}
		if n == len(buffer) && n < largestBuffer {
			buffer = make([]byte, 2*n)
		}
	}
}

// A wake is why a wait for input ended.
type wake int

const (
	gotInput wake = iota
	timedOut
	idleWarning
	windowChanged
)

// fill waits for more input, for no longer than patience unless that is 0. Its
// errors are io.EOF, ErrIdle and the cause of ctx.
func (in *input) fill(ctx context.Context, patience time.Duration, resized <-chan struct{}) (wake, error) {
	in.start()
	var timeout <-chan time.Time
	if patience > 0 {
		timeout = time.After(patience)
	}
	for {
		select {
		case chunk, open := <-in.chunks:
			switch {
			case !open && ctx.Err() != nil:
				return 0, context.Cause(ctx)
			case !open:
				return 0, io.EOF
			case len(in.pending) == 0:
				in.pending = chunk
			default:
				in.pending = append(in.pending, chunk...)
			}
			return gotInput, nil
		case <-timeout:
			return timedOut, nil
		case <-resized:
			return windowChanged, nil
		case <-in.idle.rings:
			if warn, err := in.idle.rang(); warn || err != nil {
				return idleWarning, err
			}
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

// take uses up the first n pending bytes, which hold so many line ends.
func (in *input) take(n, lines int) {
	if n == 0 {
		return
	}
	in.afterCR = in.pending[n-1] == '\r'
	in.pending = in.pending[n:]
	in.pause = in.rate.charge(n, lines)
}

// ready waits out the rate limit, and passes over the LF of a CRLF.
func (in *input) ready(ctx context.Context) error {
	if err := sleep(ctx, in.pause); err != nil {
		return err
	}
	in.pause = 0
	if in.afterCR && len(in.pending) > 0 && in.pending[0] == '\n' {
		in.take(1, 0)
	}
	return nil
}
