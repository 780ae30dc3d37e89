package web

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"example.org/gridmatch/internal/budget"
)

type contextKey int

const (
	connKey contextKey = iota
	visitorKey
	costlyKey
)

// Visitor returns the real address that a request to the Server came from.
func Visitor(r *http.Request) netip.Addr {
	addr, _ := r.Context().Value(visitorKey).(netip.Addr)
	return addr
}

func network(r *http.Request) netip.Prefix { return budget.NetworkOf(Visitor(r)) }

// realAddress reads X-Forwarded-For from its end, for as long as it was a proxy
// that wrote it. Anything further back is only the visitor's word.
func realAddress(r *http.Request, proxies []netip.Prefix) netip.Addr {
	addr := parseAddress(r.RemoteAddr)
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		earlier := parseAddress(strings.TrimSpace(hop))
		if !earlier.IsValid() || !slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
		addr = earlier
	}
	return addr
}

// parseAddress takes an address with or without a port, and gives the zero one for anything else.
func parseAddress(text string) netip.Addr {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}

// connections keeps to maxConnections by closing the oldest of the address that
// has most, so that no address can keep another out.
type connections struct {
	mu    sync.Mutex
	owner map[net.Conn]netip.Prefix
	of    map[netip.Prefix][]net.Conn // oldest first
}

func newConnections() *connections {
	return &connections{owner: map[net.Conn]netip.Prefix{}, of: map[netip.Prefix][]net.Conn{}}
}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey, conn)
}

// changed is the server's ConnState. A player's socket is counted as a session instead.
func (c *connections) changed(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch state {
	case http.StateNew:
		if len(c.owner) >= maxConnections {
			c.evict()
		}
		c.add(conn, budget.NetworkOf(parseAddress(conn.RemoteAddr().String())))
	case http.StateClosed, http.StateHijacked:
		c.remove(conn)
	}
}

// claim counts a request's connection as its visitor's, and not as their proxy's.
func (c *connections) claim(r *http.Request) {
	conn, _ := r.Context().Value(connKey).(net.Conn)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.remove(conn) {
		c.add(conn, network(r))
	}
}

func (c *connections) add(conn net.Conn, owner netip.Prefix) {
	c.owner[conn], c.of[owner] = owner, append(c.of[owner], conn)
}

func (c *connections) remove(conn net.Conn) (found bool) {
	owner, found := c.owner[conn]
	if !found {
		return false
	}
	delete(c.owner, conn)
	c.of[owner] = slices.DeleteFunc(c.of[owner], func(other net.Conn) bool { return other == conn })
	if len(c.of[owner]) == 0 {
		delete(c.of, owner)
	}
	return true
}

func (c *connections) evict() {
	var most []net.Conn
	for _, conns := range c.of {
		if len(conns) > len(most) {
			most = conns
		}
	}
	oldest := most[0]
	c.remove(oldest)
	oldest.Close()
}
