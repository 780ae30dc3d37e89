// Package budget bounds the memory that clients can make one process hold. Work
// says how much it needs before it starts, and waits or is refused if there is
// no room.
//
// One rule shares the room out: an address may hold no more than half of what it
// leaves free. So no address gets more than a third, a crowd of them cannot take
// the last of it, and large work is turned away before small.
package budget

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/fault"
)

// Sizes, in bytes.
const (
	KiB = 1 << 10
	MiB = 1 << 20
	// Default is a server's budget.
	Default = 192 * MiB
)

// ErrBusy means that there was no room within the budget's patience.
var ErrBusy = fault.Hint(errors.New("the server is too busy for that just now"), "try again in a moment")

// A Budget is the memory that all of a process's clients share.
type Budget struct {
	// Patience is how long work waits for room. It may be changed before the first use.
	Patience time.Duration

	size int

	mu      sync.Mutex
	free    int
	held    map[netip.Prefix]int
	waiting []*request // oldest first
}

type request struct {
	hold    *Hold
	bytes   int
	granted chan struct{}
}

// New returns a Budget of so many bytes.
func New(size int) *Budget {
	return &Budget{Patience: 10 * time.Second, size: size, free: size, held: map[netip.Prefix]int{}}
}

// Used returns how many bytes are held.
func (b *Budget) Used() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.size - b.free
}

// NetworkOf returns what counts as one address. An IPv6 host can use any address in its /64.
func NetworkOf(addr netip.Addr) netip.Prefix {
	addr = addr.Unmap()
	network, _ := addr.Prefix(min(addr.BitLen(), 64)) // fails only for too many bits
	return network
}

// A Share is one address's way to the budget. The zero Share has no limit.
type Share struct {
	budget  *Budget
	network netip.Prefix
}

// For returns the Share of a client's address.
func (b *Budget) For(addr netip.Addr) Share { return Share{b, NetworkOf(addr)} }

// Take waits for room. Its errors are ErrBusy and the cause of ctx.
func (s Share) Take(ctx context.Context, bytes int) (*Hold, error) {
	h := s.Hold()
	if err := h.Grow(ctx, bytes); err != nil {
		return nil, err
	}
	return h, nil
}

// Hold returns a Hold on nothing yet.
func (s Share) Hold() *Hold { return &Hold{share: s} }

// A Hold is the memory of one piece of work, which must Release it. It is safe for concurrent use.
type Hold struct {
	share    Share
	released atomic.Bool
	bytes    atomic.Int64 // changed only under the budget's lock
}

// Bytes returns how much is held.
func (h *Hold) Bytes() int { return int(h.bytes.Load()) }

// Grow waits for so many bytes more. Two holds that grow can keep each other
// waiting until one is refused, so where you can, take the most and then Shrink.
func (h *Hold) Grow(ctx context.Context, bytes int) error {
	b := h.share.budget
	if b == nil {
		return nil
	}
	b.mu.Lock()
	if b.grant(h, bytes) {
		b.mu.Unlock()
		return nil
	}
	r := &request{h, bytes, make(chan struct{})}
	b.waiting = append(b.waiting, r)
	b.mu.Unlock()

	ctx, cancel := context.WithTimeoutCause(ctx, b.Patience, ErrBusy)
	defer cancel()
	select {
	case <-r.granted:
		return nil
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	at := slices.Index(b.waiting, r)
	if at < 0 { // it was granted meanwhile
		return nil
	}
	b.waiting = slices.Delete(b.waiting, at, at+1)
	return context.Cause(ctx)
}

// Shrink gives back all but so many bytes.
func (h *Hold) Shrink(to int) {
	b := h.share.budget
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if to >= h.Bytes() {
		return
	}
	b.move(h, to-h.Bytes())
	b.waiting = slices.DeleteFunc(b.waiting, func(r *request) bool {
		granted := b.grant(r.hold, r.bytes)
		if granted {
			close(r.granted)
		}
		return granted
	})
}

// Release gives it all back, for good: a later Grow takes nothing. It may be called again.
func (h *Hold) Release() {
	h.released.Store(true)
	h.Shrink(0)
}

func (b *Budget) grant(h *Hold, bytes int) bool {
	if h.released.Load() {
		return true
	}
	if b.held[h.share.network]+bytes > (b.free-bytes)/2 {
		return false
	}
	b.move(h, bytes)
	return true
}

func (b *Budget) move(h *Hold, bytes int) {
	network := h.share.network
	h.bytes.Add(int64(bytes))
	b.free -= bytes
	b.held[network] += bytes
	if b.held[network] == 0 {
		delete(b.held, network)
	}
}
