package match

import (
	"sync"
	"time"
)

// A sharedClock follows the database's clock between readings of it, so that a
// move can be stamped without a query. The server's own may be wrong by minutes.
type sharedClock struct {
	mu sync.Mutex
	// The database's clock showed shown at the local moment at.
	shown, at time.Time
}

// observe takes a reading that was made at some moment between asked and now. It
// corrects the clock only as far as the reading proves it wrong, so that a slow
// answer does no harm.
func (c *sharedClock) observe(asked, reading time.Time) {
	answered := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.at.IsZero() || c.showing(answered).Before(reading):
		c.shown, c.at = reading, answered
	case c.showing(asked).After(reading):
		c.shown, c.at = reading, asked
	}
}

func (c *sharedClock) showing(local time.Time) time.Time { return c.shown.Add(local.Sub(c.at)) }

func (c *sharedClock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at.IsZero() { // the database has not answered yet
		return time.Now().Truncate(time.Millisecond)
	}
	return c.showing(time.Now()).Truncate(time.Millisecond)
}
