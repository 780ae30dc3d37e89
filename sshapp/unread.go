package sshapp

import (
	"io"
	"slices"
	"sync/atomic"

	"example.org/gridmatch/internal/budget"
)

// unreadStep is how much a connection may have sent and nobody read, before that
// comes out of the server's budget. More is then taken in steps of the same size.
const unreadStep = 32 * budget.KiB

// A backlog is the most that the SSH library can be holding of what one client has
// sent. The library gives each channel a window of 2 MiB, and never says how much
// of it is in use. So every byte that arrives counts until a session has read it,
// or until every channel is seen to be empty.
type backlog struct {
	bytes     atomic.Int64
	hold      *budget.Hold
	forgotten int64 // guarded by the connection's lock
}

// used takes off bytes that the library has let go of.
func (b *backlog) used(bytes int) {
	payOff(&b.bytes, bytes)
	if b.hold.Bytes() > 0 {
		b.hold.Shrink(b.needs())
	}
}

func (b *backlog) needs() int { return int(b.bytes.Load()) / unreadStep * unreadStep }

// reserve waits until the budget covers the backlog. Meanwhile nothing more is
// read from the client, so TCP holds it up.
func (c *conn) reserve() error {
	b := &c.backlog
	if b.needs() > b.hold.Bytes() {
		c.forgetIfRead()
	}
	more := b.needs() - b.hold.Bytes()
	if more <= 0 {
		return nil
	}
	return b.hold.Grow(c.ctx, more)
}

// forgetIfRead clears the backlog if every channel is waiting for input. What it
// counted was then padding, and messages that the library does not keep.
func (c *conn) forgetIfRead() {
	c.mu.Lock()
	defer c.mu.Unlock()
	mayHoldInput := func(ch *channel) bool { return !ch.empty.Load() }
	// Behind a write that is blocked, the library queues whole packets.
	if c.ssh == nil || c.writing.running() || slices.ContainsFunc(c.channels, mayHoldInput) {
		return
	}
	b := &c.backlog
	b.forgotten += b.bytes.Swap(0)
	b.hold.Shrink(0)
	if b.forgotten < unreadStep {
		return
	}
	for _, ch := range c.channels {
		// No client has a reason to send standard error, but the library would keep it.
		ch.discarding.Do(func() { go io.Copy(io.Discard, ch.Stderr()) }) //nolint:errcheck // it ends with the channel
	}
}

// payOff lowers a count, but not below 0.
func payOff(count *atomic.Int64, by int) {
	for n := count.Load(); n > 0; n = count.Load() {
		if count.CompareAndSwap(n, max(0, n-int64(by))) {
			return
		}
	}
}
