package web

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// A lane does one thing at a time, and rests after each for as long as that cost.
// Addresses take turns, so one that floods it waits only for itself.
type lane struct {
	savings time.Duration // the rest that a quiet spell can pay for in advance

	mu      sync.Mutex
	busy    bool
	rested  time.Time      // when the turns so far are paid for
	order   []netip.Prefix // the addresses that are waiting, next first
	waiting map[netip.Prefix][]chan struct{}
}

func newLane(savings time.Duration) *lane {
	return &lane{savings: savings, waiting: map[netip.Prefix][]chan struct{}{}}
}

// pass is for a turn with no work in it.
func (l *lane) pass(ctx context.Context, from netip.Prefix, cost time.Duration) error {
	if err := l.enter(ctx, from); err != nil {
		return err
	}
	l.leave(time.Now(), cost)
	return nil
}

// work runs do in its turn, and so works for one second in oneIn. The rest delays
// the next in the queue, and not this caller.
func (l *lane) work(ctx context.Context, from netip.Prefix, oneIn int, do func()) error {
	if err := l.enter(ctx, from); err != nil {
		return err
	}
	start := time.Now()
	defer func() { l.leave(start, time.Since(start)*time.Duration(oneIn)) }()
	do()
	return nil
}

func (l *lane) enter(ctx context.Context, from netip.Prefix) error {
	turn := make(chan struct{})
	l.mu.Lock()
	if len(l.waiting[from]) == 0 {
		l.order = append(l.order, from)
	}
	l.waiting[from] = append(l.waiting[from], turn)
	if !l.busy {
		l.callNext()
	}
	l.mu.Unlock()
	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.dequeue(from, turn) { // its turn came meanwhile
		l.callNext()
	}
	return ctx.Err()
}

func (l *lane) leave(start time.Time, cost time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if start.Sub(l.rested) > l.savings {
		l.rested = start.Add(-l.savings)
	}
	l.rested = l.rested.Add(cost)
	if time.Until(l.rested) <= 0 {
		l.callNext()
		return
	}
	time.AfterFunc(time.Until(l.rested), func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.callNext()
	})
}

// callNext gives the turn to the first address, which goes to the back. It needs the lock.
func (l *lane) callNext() {
	l.busy = len(l.order) > 0
	if !l.busy {
		return
	}
	from := l.order[0]
	l.order = append(l.order[1:], from)
	turn := l.waiting[from][0]
	l.dequeue(from, turn)
	close(turn)
}

// dequeue reports whether the turn was still waiting. It needs the lock.
func (l *lane) dequeue(from netip.Prefix, turn chan struct{}) bool {
	at := slices.Index(l.waiting[from], turn)
	if at < 0 {
		return false
	}
	l.waiting[from] = slices.Delete(l.waiting[from], at, at+1)
	if len(l.waiting[from]) == 0 {
		delete(l.waiting, from)
		l.order = slices.DeleteFunc(l.order, func(other netip.Prefix) bool { return other == from })
	}
	return true
}
