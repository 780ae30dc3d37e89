package sshapp

import (
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// The least room that the lobby has for waiting connections, from one address
// and from all. Higher limits in the Config raise these.
const (
	waitingPerAddress = 64
	waitingInAll      = 1024
	waitingUnlimited  = 16384 // when the limit on sessions is lifted
)

// A lobby counts connections. One is either playing, with a session running, or
// waiting. Only players count towards the limits, so that connections that never
// finish the handshake cannot keep anyone out. Those who wait have a room of
// their own, and when it is full the oldest makes way.
type lobby struct {
	maxSessions, maxPerAddress int
	roomPerAddress, roomInAll  int
	handlers                   sync.WaitGroup

	mu       sync.Mutex
	conns    map[*conn]*place
	waiting  map[netip.Prefix][]*conn // oldest first
	playing  map[netip.Prefix]int
	nWaiting int
	sessions int
}

// A place is where a connection stands in the lobby.
type place struct {
	network  netip.Prefix
	sessions int
	since    time.Time // when it began to wait
}

func newLobby(config Config) *lobby {
	l := &lobby{
		maxSessions: config.MaxSessions, maxPerAddress: config.MaxPerAddress,
		roomInAll:      max(config.MaxSessions, waitingInAll),
		roomPerAddress: max(config.MaxPerAddress, waitingPerAddress),
		conns:          map[*conn]*place{},
		waiting:        map[netip.Prefix][]*conn{},
		playing:        map[netip.Prefix]int{},
	}
	if config.MaxSessions == 0 {
		l.roomInAll = waitingUnlimited
	}
	if config.MaxPerAddress == 0 {
		l.roomPerAddress = l.roomInAll
	}
	return l
}

// networkOf returns what counts as one address. An IPv6 host can use any
// address in its /64.
func networkOf(addr netip.Addr) netip.Prefix {
	network, _ := addr.Prefix(min(addr.BitLen(), 64)) // fails only for too many bits
	return network
}

// enter adds a waiting connection, or moves it to its new address, and returns
// those that must be closed to make room. A balancer speaks for many addresses.
func (l *lobby) enter(c *conn, balancer bool) (evicted []*conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remove(c)
	network := networkOf(c.source().Addr())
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

// startSession counts a session, which must call end, or says why it may not run.
func (l *lobby) startSession(c *conn) (end func(), refusal Refusal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.conns[c]
	switch {
	case p == nil:
		return nil, RefusedCrowded
	case p.sessions == 0 && l.maxPerAddress > 0 && l.playing[p.network] >= l.maxPerAddress:
		return nil, RefusedAddress
	case l.maxSessions > 0 && l.sessions >= l.maxSessions:
		return nil, RefusedSessions
	case p.sessions == 0:
		l.stopWaiting(c)
		l.playing[p.network]++
	}
	p.sessions++
	l.sessions++
	l.handlers.Add(1)
	return func() { l.endSession(c, p) }, ""
}

func (l *lobby) endSession(c *conn, p *place) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.handlers.Done()
	l.sessions--
	p.sessions--
	if p.sessions > 0 {
		return
	}
	l.playing[p.network]--
	if l.playing[p.network] == 0 {
		delete(l.playing, p.network)
	}
	if l.conns[c] != nil {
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
