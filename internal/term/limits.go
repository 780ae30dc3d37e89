package term

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// The input rate: a burst, then so much a second.
const (
	lineBurst, linesPerSecond = 2000, 100
	byteBurst, bytesPerSecond = 64 << 10, 8 << 10
)

// The rate for files. The largest that a command takes passes at once. Lines
// cost the most to read, so each counts as lineCost bytes more.
const (
	fileBurst, fileBytesPerSecond = 24 << 20, 1 << 20
	lineCost                      = 64
)

// shortestPause lets small debts add up, so that a flood does not set a timer
// for every byte.
const shortestPause = 20 * time.Millisecond

// A Rate slows the input of the Consoles that share it.
type Rate struct{ lines, bytes, files *rate.Limiter }

// NewRate returns the allowance of one connection.
func NewRate() *Rate {
	return &Rate{
		lines: rate.NewLimiter(linesPerSecond, lineBurst),
		bytes: rate.NewLimiter(bytesPerSecond, byteBurst),
		files: rate.NewLimiter(fileBytesPerSecond, fileBurst),
	}
}

// charge counts typed input, and returns how long to pause before taking more.
func (r *Rate) charge(bytes, lines int) time.Duration {
	if r == nil {
		return 0
	}
	now := time.Now()
	pause := r.bytes.ReserveN(now, bytes).DelayFrom(now)
	if lines > 0 {
		pause = max(pause, r.lines.ReserveN(now, lines).DelayFrom(now))
	}
	if pause < shortestPause {
		return 0
	}
	return pause
}

// Wait counts one line of so many bytes, and pauses for as long as the rate asks.
// Its error is the cause of ctx.
func (r *Rate) Wait(ctx context.Context, bytes int) error {
	return sleep(ctx, r.charge(min(bytes, byteBurst), 1))
}

// chargeFile is charge for part of a file.
func (r *Rate) chargeFile(bytes, lines int) time.Duration {
	if r == nil {
		return 0
	}
	now := time.Now()
	return r.files.ReserveN(now, bytes+lines*lineCost).DelayFrom(now)
}

// sleep waits for d, unless ctx ends first.
func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// IdleWarningMsg tells a model that Run will end unless a key is pressed.
type IdleWarningMsg struct{ Left time.Duration }

// An idleClock measures the time since the last key. A key only notes the
// time: the timer finds out when it rings.
type idleClock struct {
	quiet, notice time.Duration // before the warning, and after it
	timer         *time.Timer   // nil if there is no limit
	rung          atomic.Bool

	mu               sync.Mutex
	lastKey          time.Time
	watching, warned bool
}

func newIdleClock(limit time.Duration, wake func()) *idleClock {
	c := &idleClock{notice: min(time.Minute, limit/2), lastKey: time.Now()}
	if limit > 0 {
		c.quiet = limit - c.notice
		c.timer = time.AfterFunc(c.quiet, func() {
			c.rung.Store(true)
			wake()
		})
	}
	return c
}

func (c *idleClock) stop() {
	if c.timer != nil {
		c.timer.Stop()
	}
}

func (c *idleClock) touch() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastKey, c.warned = time.Now(), false
}

func (c *idleClock) setWatching(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if on != c.watching {
		c.watching, c.lastKey, c.warned = on, time.Now(), false
	}
}

// check says whether it is time to warn or to leave. If the timer has rung, it sets it again.
func (c *idleClock) check() (warn bool, err error) {
	if !c.rung.Swap(false) {
		return false, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch left := c.quiet - time.Since(c.lastKey); {
	case c.watching:
		c.timer.Reset(c.quiet)
	case c.warned:
		c.rung.Store(true) // whoever waits next is told at once
		return false, ErrIdle
	case left > 0:
		c.timer.Reset(left)
	default:
		c.warned = true
		c.timer.Reset(c.notice)
		return true, nil
	}
	return false, nil
}
