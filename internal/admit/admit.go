// Package admit keeps the limits that hold for every way in to one process, so
// that a session over SSH and one in a browser count alike.
package admit

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"

	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/term"
)

// The limits that Start refuses by.
var (
	ErrFull    = errors.New("the server is full")
	ErrAddress = errors.New("too many connections from your address")
)

// Limit names the limit that an error of Start's is about, for the log and the metrics.
func Limit(err error) string {
	if errors.Is(err, ErrAddress) {
		return "address"
	}
	return "sessions"
}

// A Gate counts the sessions of one process.
type Gate struct {
	// Memory is what its clients' commands, pages and unread input share.
	Memory *budget.Budget

	maxSessions, maxPerAddress int

	mu       sync.Mutex
	sessions int
	playing  map[netip.Prefix]int // connections that have a session
}

// New returns a Gate for so many sessions, and for so many connections with a
// session from one IPv4 address or IPv6 /64. 0 lifts either.
func New(maxSessions, maxPerAddress int) *Gate {
	return &Gate{Memory: budget.New(budget.Default), maxSessions: maxSessions, maxPerAddress: maxPerAddress, playing: map[netip.Prefix]int{}}
}

// Limits returns what New was given.
func (g *Gate) Limits() (maxSessions, maxPerAddress int) { return g.maxSessions, g.maxPerAddress }

// Sessions returns how many sessions are running.
func (g *Gate) Sessions() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.sessions
}

// A Conn is one connection, and the allowances that its sessions share.
type Conn struct {
	Rate   *term.Rate
	Memory budget.Share
	// Newcomers counts the players that its sessions have made.
	Newcomers atomic.Int32

	gate     *Gate
	network  netip.Prefix
	sessions int // guarded by the gate's lock
}

// Conn returns the allowances of a new connection. It counts for nothing until it starts a session.
func (g *Gate) Conn(from netip.Addr) *Conn {
	return &Conn{Rate: term.NewRate(), Memory: g.Memory.For(from), gate: g, network: budget.NetworkOf(from)}
}

// Start counts a session, which must call end once. Its error is fit to show, and
// is ErrFull or ErrAddress.
func (c *Conn) Start() (end func(), err error) {
	g := c.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case c.sessions == 0 && g.maxPerAddress > 0 && g.playing[c.network] >= g.maxPerAddress:
		return nil, fault.Hint(fmt.Errorf("%w (the limit is %d)", ErrAddress, g.maxPerAddress),
			"close one and try again, or ask the admin to raise --max-per-address")
	case g.maxSessions > 0 && g.sessions >= g.maxSessions:
		return nil, fault.Hint(fmt.Errorf("%w (the limit is %d sessions)", ErrFull, g.maxSessions),
			"try again in a few minutes, or ask the admin to raise --max-sessions")
	case c.sessions == 0:
		g.playing[c.network]++
	}
	c.sessions++
	g.sessions++
	return c.end, nil
}

func (c *Conn) end() {
	g := c.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sessions--
	c.sessions--
	if c.sessions > 0 {
		return
	}
	g.playing[c.network]--
	if g.playing[c.network] == 0 {
		delete(g.playing, c.network)
	}
}
