package presence

import (
	"sync"

	"example.org/gridmatch/internal/event"
)

// mostUnread bounds what is kept for a session that shows no news.
const mostUnread = 10

// An Inbox holds one visit's announcements. It is safe for concurrent use.
type Inbox struct {
	mu     sync.Mutex
	unread []event.Event
}

func (i *Inbox) add(e event.Announced) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.unread = append(i.unread[max(len(i.unread)+1-mostUnread, 0):], e)
}

// Take returns the announcements that have come since the last call.
func (i *Inbox) Take() []event.Event {
	i.mu.Lock()
	defer i.mu.Unlock()
	unread := i.unread
	i.unread = nil
	return unread
}
