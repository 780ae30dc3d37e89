package app

import (
	"context"
	"sync"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

const noticesEvery = 2 * live.Tick

// A room passes announcements and kicks on to the visits of one process.
type room struct{ listeners sync.Map }

// OnNotice has a visit told of its notices, on the poller's goroutine, until forget is called.
func (h *Hub) OnNotice(visit rules.VisitID, hear func(rules.Notice)) (forget func()) {
	h.room.listeners.Store(visit, hear)
	return func() { h.room.listeners.Delete(visit) }
}

func (h *Hub) deliverNotices(ctx context.Context) {
	// The poller reports any trouble, and the notices keep until it has passed.
	_ = h.Node.TakeNotices(ctx, func(visit rules.VisitID, notice rules.Notice) {
		if hear, here := h.room.listeners.Load(visit); here {
			hear.(func(rules.Notice))(notice)
		}
	})
}
