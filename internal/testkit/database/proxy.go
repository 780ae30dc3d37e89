package database

import (
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"example.org/gridmatch/internal/store"
)

// A Proxy carries connections to PostgreSQL on loopback, and can go silent as a
// network does: nothing is refused or closed, and nothing arrives.
type Proxy struct {
	silent atomic.Bool
	// silences counts them, since a connection that has lived through one is forgotten.
	silences atomic.Int64
}

// Behind returns the options of the same database, reached through a new Proxy.
func Behind(t testing.TB, o store.Options) (store.Options, *Proxy) {
	t.Helper()
	address, err := url.Parse(o.URL)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	p, server := new(Proxy), address.Host
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go p.carry(near, server)
		}
	}()
	address.Host = listener.Addr().String()
	o.URL = address.String()
	return o, p
}

// Silence drops every byte from now on.
func (p *Proxy) Silence() {
	p.silent.Store(true)
	p.silences.Add(1)
}

// Restore carries new connections again. The older ones stay silent.
func (p *Proxy) Restore() {
	p.silences.Add(1)
	p.silent.Store(false)
}

func (p *Proxy) carry(near net.Conn, server string) {
	defer near.Close()
	born := p.silences.Load()
	far, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	defer far.Close()
	pass := func(to, from net.Conn) (carried bool) {
		buffer := make([]byte, 1<<16)
		for {
			n, err := from.Read(buffer)
			carried = !p.silent.Load() && p.silences.Load() == born
			if carried {
				_, _ = to.Write(buffer[:n]) // the other direction's read fails too
			}
			if err != nil {
				return carried
			}
		}
	}
	go func() {
		if pass(near, far) {
			near.Close()
		}
	}()
	pass(far, near)
}
