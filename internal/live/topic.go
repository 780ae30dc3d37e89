package live

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"
)

// firstReadPatience is how long a new subscriber waits for a value. After that
// the poller reads it, and wakes them.
const firstReadPatience = time.Second

// A Source says how a topic's values are read.
type Source[Key comparable, Value any] struct {
	Every time.Duration
	// Read returns a key's value, given the last one or the zero Value, and
	// whether it has changed enough to wake subscribers. Values are shared, so it
	// must not alter last. After an error the last value stands.
	Read func(ctx context.Context, key Key, last Value) (next Value, changed bool, err error)
	// WakesAtOnce, if not 0, is the most subscribers that one poll wakes, so that
	// news does not redraw a thousand screens ahead of their keys.
	WakesAtOnce int
}

// A Topic reads each of its keys once for all who subscribe to it, and not at
// all while nobody does.
type Topic[Key comparable, Value any] struct {
	source Source[Key, Value]

	mu      sync.Mutex
	entries map[Key]*entry[Value]
}

type entry[Value any] struct {
	reading chan struct{} // full while the value is being read
	latest  atomic.Pointer[Value]
	version atomic.Int64

	// The topic's lock guards these.
	subscribers map[*Subscription[Value]]bool
	allWokenAt  int64 // the version
}

// A Subscription is one session's view of a key.
type Subscription[Value any] struct {
	entry *entry[Value]
	wake  func()
	seen  atomic.Int64 // the version that it has read, or been woken for
	// Close ends the subscription.
	Close func()
}

// NewTopic adds a topic to a poller.
func NewTopic[Key comparable, Value any](p *Poller, source Source[Key, Value]) *Topic[Key, Value] {
	t := &Topic[Key, Value]{source: source, entries: map[Key]*entry[Value]{}}
	p.Every(source.Every, func(ctx context.Context) {
		t.mu.Lock()
		entries := maps.Clone(t.entries)
		t.mu.Unlock()
		for key, e := range entries {
			p.survive(ctx, func(ctx context.Context) { t.read(ctx, key, e, true) })
			t.wake(e)
		}
	})
	return t
}

// Subscribe has the poller call wake, which must not block, after each change to
// a key's value. It reads the value first, unless somebody has already.
func (t *Topic[Key, Value]) Subscribe(ctx context.Context, key Key, wake func()) *Subscription[Value] {
	t.mu.Lock()
	e := t.entries[key]
	if e == nil {
		e = &entry[Value]{reading: make(chan struct{}, 1), subscribers: map[*Subscription[Value]]bool{}}
		t.entries[key] = e
	}
	s := &Subscription[Value]{entry: e, wake: wake}
	s.Close = func() { t.unsubscribe(key, s) }
	e.subscribers[s] = true
	t.mu.Unlock()

	if e.latest.Load() == nil {
		ctx, cancel := context.WithTimeout(ctx, firstReadPatience)
		defer cancel()
		t.read(ctx, key, e, false)
	}
	return s
}

func (t *Topic[Key, Value]) unsubscribe(key Key, s *Subscription[Value]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(s.entry.subscribers, s)
	if len(s.entry.subscribers) == 0 && t.entries[key] == s.entry {
		delete(t.entries, key)
	}
}

// Latest returns the value, and false if no read of it has worked yet. It does
// no I/O, so it can be called while drawing.
func (s *Subscription[Value]) Latest() (value Value, known bool) {
	s.seen.Store(s.entry.version.Load())
	latest := s.entry.latest.Load()
	if latest == nil {
		return value, false
	}
	return *latest, true
}

// read leaves a value that is there already, unless again is set.
func (t *Topic[Key, Value]) read(ctx context.Context, key Key, e *entry[Value], again bool) {
	select {
	case e.reading <- struct{}{}:
		defer func() { <-e.reading }()
	case <-ctx.Done():
		return
	}
	var last Value
	known := e.latest.Load()
	if known != nil {
		if !again {
			return
		}
		last = *known
	}
	next, changed, err := t.source.Read(ctx, key, last)
	if err != nil {
		return // the poller logs a store's trouble, and tries again
	}
	e.latest.Store(&next)
	if changed || known == nil {
		e.version.Add(1)
	}
}

func (t *Topic[Key, Value]) wake(e *entry[Value]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	version, woken := e.version.Load(), 0
	if e.allWokenAt == version {
		return
	}
	for s := range e.subscribers {
		if s.seen.Swap(version) == version {
			continue
		}
		s.wake()
		woken++
		if woken == t.source.WakesAtOnce {
			return
		}
	}
	e.allWokenAt = version
}
