package web

import (
	"sync"
	"time"
)

const (
	// cacheLife is short, since a game that is voided or deleted must leave the pages too.
	cacheLife  = time.Second
	cacheBytes = 16 << 20
)

// A cache lets a room full of people on one page cost as little as one person.
type cache struct {
	mu      sync.Mutex
	entries map[string]cached
	bytes   int
}

type cached struct {
	answer *Response
	made   time.Time
}

func (c *cache) get(address string) *Response {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[address]
	if time.Since(entry.made) > cacheLife {
		return nil
	}
	return entry.answer
}

// put empties a full cache. Nearly all that it held had expired.
func (c *cache) put(address string, answer *Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || c.bytes > cacheBytes {
		c.entries, c.bytes = map[string]cached{}, 0
	}
	c.entries[address] = cached{answer, time.Now()}
	c.bytes += len(address) + len(answer.body)
}
