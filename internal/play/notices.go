package play

import (
	"errors"
	"sync"
	"time"

	"example.org/gridmatch/internal/rules"
)

const (
	// announcementStays is how long the full screen keeps an announcement in view,
	// since the next key takes a message away.
	announcementStays = 30 * time.Second
	// mostUnread bounds what is kept for a session that shows no news.
	mostUnread = 10
)

// errKicked is why a session ends after `kick`.
var errKicked = errors.New("a teacher or an admin has ended this session")

// onNotice runs on the poller's goroutine.
func (l *link) onNotice(notice rules.Notice) {
	switch {
	case !notice.Kick:
		l.inbox.add("Announcement: " + notice.Text)
		l.wakeUp()
	case notice.ByAdmin || !l.admin.Load():
		l.session.Log().Info("ended a session", "reason", errKicked)
		l.end(errKicked)
	}
}

// An inbox holds one visit's announcements.
type inbox struct {
	mu     sync.Mutex
	unread []string
	latest string
	until  time.Time
}

func (i *inbox) add(text string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.unread = append(i.unread[max(len(i.unread)+1-mostUnread, 0):], text)
	i.latest, i.until = text, time.Now().Add(announcementStays)
}

// TakeAnnouncements returns the announcements that have come since the last call.
func (v *Visit) TakeAnnouncements() []string {
	i := &v.link.inbox
	i.mu.Lock()
	defer i.mu.Unlock()
	unread := i.unread
	i.unread = nil
	return unread
}

// Announcement returns the latest announcement while it is fresh, and otherwise "".
func (v *Visit) Announcement() string {
	i := &v.link.inbox
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.latest == "" || time.Now().After(i.until) {
		return ""
	}
	return i.latest
}
