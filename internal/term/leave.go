package term

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

const (
	// writePatience is how long a client that must leave has to take its last output.
	writePatience = 2 * time.Second
	// workPatience is how long a client that wants to leave waits for one piece of work.
	workPatience = 500 * time.Millisecond
)

// WriteUntil makes writes fail if the client is not taking them 2 seconds after
// ctx ends. It holds for the rest of the session.
func (c *Console) WriteUntil(ctx context.Context) {
	stop := context.AfterFunc(ctx, func() { c.hangUpIfStuck(c.in.closed) })
	context.AfterFunc(c.ctx, func() { stop() })
}

// writeUntil is WriteUntil for as long as it takes to call release.
func (c *Console) writeUntil(ctx context.Context) (release func()) {
	released := make(chan struct{})
	stop := context.AfterFunc(ctx, func() { c.hangUpIfStuck(released) })
	return func() {
		stop()
		close(released)
	}
}

// hangUpIfStuck frees a session that must end but is blocked in a write.
func (c *Console) hangUpIfStuck(released <-chan struct{}) {
	for c.client.Hangup != nil {
		select {
		case <-released:
			return
		case <-time.After(writePatience):
		}
		if !c.writing.TryLock() {
			c.client.Hangup()
			return
		}
		c.writing.Unlock()
	}
}

// Await does work that cannot be called off, such as a write to a database. If
// ctx ends or Ctrl+C is pressed, and the work still goes on, the client is told
// and let go without it. Await itself returns only when the work is done, and
// reads then find the end of the input.
func (c *Console) Await(ctx context.Context, work func()) {
	l := c.newLookout(ctx, func() {})
	defer l.dismiss()
	l.begin()
	defer l.end()
	work()
}

// A lookout lets a client leave while the session is stuck in its work. It has
// no goroutine or timer until there is a reason to leave.
type lookout struct {
	console *Console
	ctx     context.Context
	restore func() // puts the terminal right, and ends what was using it
	dismiss func() // takes the lookout off duty

	steps    atomic.Uint64 // odd during a piece of work
	watching atomic.Bool
	offDuty  chan struct{}
}

func (c *Console) newLookout(ctx context.Context, restore func()) *lookout {
	l := &lookout{console: c, ctx: ctx, restore: restore, offDuty: make(chan struct{})}
	stop := context.AfterFunc(ctx, l.alert)
	l.dismiss = func() {
		stop()
		c.in.lookout.Store(nil)
		close(l.offDuty)
	}
	c.in.lookout.Store(l)
	if c.in.interrupted.Load() {
		l.alert()
	}
	return l
}

func (l *lookout) begin() { l.steps.Add(1) }
func (l *lookout) end()   { l.steps.Add(1) }

// alert says that there may be a reason to leave. It never blocks.
func (l *lookout) alert() {
	if !l.watching.Swap(true) {
		go l.watch()
	}
}

func (l *lookout) mustLeave() bool { return l.ctx.Err() != nil || l.console.in.interrupted.Load() }

func (l *lookout) watch() {
	for l.mustLeave() {
		step := l.steps.Load()
		select {
		case <-l.offDuty:
			return
		case <-time.After(workPatience):
		}
		if step%2 == 1 && step == l.steps.Load() && l.mustLeave() {
			l.letGo()
			return
		}
	}
	l.watching.Store(false)
	if l.mustLeave() { // an alert came just as the watch was ending
		l.alert()
	}
}

func (l *lookout) letGo() {
	c := l.console
	cause := context.Cause(l.ctx)
	c.in.abandon()
	l.restore()
	if c.client.Dismiss == nil {
		return // whoever does the work will say why it ended
	}
	chosen := cause == nil || errors.Is(cause, context.Canceled) || errors.Is(cause, errQuit) || errors.Is(cause, io.EOF)
	if !chosen {
		c.print(cause.Error() + ".\n")
	}
	c.print("Goodbye. The last thing that you typed may not have taken effect.\n")
	c.client.Dismiss()
}
