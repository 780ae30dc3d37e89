package sshapp

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"example.org/gridmatch/internal/budget"
)

// The least room that the lobby has for waiting connections, from one address
// and from all. Higher limits at the gate raise these.
const (
	waitingPerAddress = 64
	waitingInAll      = 1024
	waitingUnlimited  = 16384 // when the limit on sessions is lifted
)

// A lobby counts connections. One is either playing, with a session running, or
// waiting. Only players count at the gate, so that connections that never
// finish the handshake cannot keep anyone out. Those who wait have a room of
// their own, and when it is full the oldest makes way.
type lobby struct {
	roomPerAddress, roomInAll int
	handlers                  sync.WaitGroup

	mu       sync.Mutex
	conns    map[*conn]*place
	waiting  map[netip.Prefix][]*conn // oldest first
	nWaiting int
	sessions int
}

// A place is where a connection stands in the lobby.
type place struct {
	network  netip.Prefix
	sessions int
	since    time.Time // when it began to wait
}

func newLobby(maxSessions, maxPerAddress int) *lobby {
	l := &lobby{
		roomInAll:      max(maxSessions, waitingInAll),
		roomPerAddress: max(maxPerAddress, waitingPerAddress),
		conns:          map[*conn]*place{},
		waiting:        map[netip.Prefix][]*conn{},
	}
	if maxSessions == 0 {
		l.roomInAll = waitingUnlimited
	}
	if maxPerAddress == 0 {
		l.roomPerAddress = l.roomInAll
	}
	return l
}

// enter adds a waiting connection, or moves it to its new address, and returns
// those that must be closed to make room. A balancer speaks for many addresses.
func (l *lobby) enter(c *conn, balancer bool) (evicted []*conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remove(c)
	network := budget.NetworkOf(c.source().Addr())
	for !balancer && len(l.waiting[network]) >= l.roomPerAddress {
		evicted = append(evicted, l.evict(network))
	}
	for l.nWaiting >= l.roomInAll {
		evicted = append(evicted, l.evict(l.busiest()))
	}
	l.conns[c] = &place{network: network}
	l.startWaiting(c)
	return evicted
}

// makeRoom returns a waiting connection to close, or nil if there is none.
func (l *lobby) makeRoom() *conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.nWaiting == 0 {
		return nil
	}
	return l.evict(l.busiest())
}

func (l *lobby) leave(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remove(c)
}

// startSession counts a session, which must call end. It reports false if the
// connection has been closed to make room.
func (l *lobby) startSession(c *conn) (end func(), open bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.conns[c]
	if p == nil {
		return func() {}, false
	}
	if p.sessions == 0 {
		l.stopWaiting(c)
	}
	p.sessions++
	l.sessions++
	l.handlers.Add(1)
	return func() { l.endSession(c, p) }, true
}

func (l *lobby) endSession(c *conn, p *place) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.handlers.Done()
	l.sessions--
	p.sessions--
	if p.sessions == 0 && l.conns[c] != nil {
		l.startWaiting(c)
	}
}

func (l *lobby) sessionCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sessions
}

func (l *lobby) all() []*conn {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.AppendSeq(make([]*conn, 0, len(l.conns)), maps.Keys(l.conns))
}

// overdue removes and returns the connections that have waited longer than limit.
func (l *lobby) overdue(limit time.Duration) (late []*conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for network := range l.waiting {
		for len(l.waiting[network]) > 0 && time.Since(l.conns[l.waiting[network][0]].since) > limit {
			late = append(late, l.evict(network))
		}
	}
	return late
}

// The rest need the lock.

func (l *lobby) busiest() (network netip.Prefix) {
	most := 0
	for candidate, queue := range l.waiting {
		if len(queue) > most {
			network, most = candidate, len(queue)
		}
	}
	return network
}

func (l *lobby) evict(network netip.Prefix) *conn {
	oldest := l.waiting[network][0]
	l.remove(oldest)
	return oldest
}

func (l *lobby) remove(c *conn) {
	p := l.conns[c]
	if p != nil && p.sessions == 0 {
		l.stopWaiting(c)
	}
	delete(l.conns, c)
}

func (l *lobby) startWaiting(c *conn) {
	p := l.conns[c]
	p.since = time.Now()
	l.waiting[p.network] = append(l.waiting[p.network], c)
	l.nWaiting++
}

func (l *lobby) stopWaiting(c *conn) {
	network := l.conns[c].network
	l.waiting[network] = slices.DeleteFunc(l.waiting[network], func(other *conn) bool { return other == c })
	if len(l.waiting[network]) == 0 {
		delete(l.waiting, network)
	}
	l.nWaiting--
}
