package sshapp

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	gossh "golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/admit"
)

// channelsPerConn is how many sessions may share a connection.
const channelsPerConn = 4

// The SSH library holds whatever a client sends until it is read, at a price per
// packet, and answers every ping and request. So a connection runs up a debt for
// the bytes it sends and the work it asks for, which its sessions pay off by
// using those bytes. Honest debts are the four flow-control windows, 2 MiB each.
const (
	maxDebt           = 12 << 20
	forgivenPerSecond = 8 << 10
	packetCost        = 64 // what SSH adds to a keystroke
	requestCost       = 1 << 10
	channelCost       = 16 << 10
)

// A conn is one TCP connection, and what its sessions share.
type conn struct {
	net.Conn
	server *Server
	ctx    context.Context // ends when it is closed
	end    context.CancelFunc

	// These are set before the handshake.
	checkup bool   // a balancer's own connection, which stays out of the log
	greeted bool   // our version line is sent, and the SSH library's must not be
	early   []byte // read before the SSH library took over
	keys    keyring
	allowed *admit.Conn
	backlog backlog

	// These belong to the handshake.
	asked     *attempt // nil until the client asks how it may sign in
	touchKey  string   // an admin's security key that it offered, which must be touched
	provedKey string   // the fingerprint that identifies the client, or "" for a guest

	heard   stopwatch // since the client last sent anything
	writing stopwatch
	probe   stopwatch // since a keepalive that is yet to be answered
	debt    atomic.Int64
	closed  atomic.Bool
	address atomic.Pointer[netip.AddrPort] // the client's, by its balancer's word if it has one

	announcing sync.Once
	proof      proof

	mu       sync.Mutex
	ssh      *gossh.ServerConn // nil until it opens a channel
	channels []*channel
}

func newConn(s *Server, accepted net.Conn) *conn {
	c := &conn{Conn: accepted, server: s, proof: proof{sent: make(chan struct{})}}
	c.ctx, c.end = context.WithCancel(context.Background())
	tcp, ok := accepted.(*net.TCPConn)
	if ok {
		_ = tcp.SetKeepAlive(false) // ours are enough, and a quarter as frequent
	}
	c.setSource(accepted.RemoteAddr())
	return c
}

func (c *conn) source() netip.AddrPort { return *c.address.Load() }

func (c *conn) setSource(addr net.Addr) {
	source, _ := netip.ParseAddrPort(addr.String()) // a Unix socket has the zero address
	source = netip.AddrPortFrom(source.Addr().Unmap().WithZone(""), source.Port())
	c.address.Store(&source)
}

// A remote is an address that leads back to its conn, which wish hides from the
// callback for failed handshakes.
type remote struct {
	net.Addr
	conn *conn
}

func (c *conn) RemoteAddr() net.Addr { return remote{net.TCPAddrFromAddrPort(c.source()), c} }

func (c *conn) Read(p []byte) (n int, err error) {
	if err := c.reserve(); err != nil {
		c.refuse(RefusedMemory)
		return 0, err
	}
	if len(c.early) > 0 {
		n = copy(p, c.early)
		c.early = c.early[n:]
	} else {
		c.early = nil // frees its buffer
		n, err = c.Conn.Read(p)
	}
	if n > 0 {
		c.heard.start()
		c.charge(n)
		c.backlog.bytes.Add(int64(n))
	}
	return n, err
}

func (c *conn) Write(p []byte) (int, error) {
	if c.greeted && string(p) == versionLine {
		c.greeted = false
		return len(p), nil
	}
	c.writing.start()
	defer c.writing.stop()
	return c.Conn.Write(p)
}

// charge adds to the connection's debt, and closes it if that is too much.
func (c *conn) charge(bytes int) {
	if c.debt.Add(int64(bytes)) > maxDebt {
		c.refuse(RefusedFlood)
	}
}

func (c *conn) credit(bytes int) { payOff(&c.debt, bytes) }

// chargeRequest charges the same for any request, as none of them is kept.
func (c *conn) chargeRequest(req *gossh.Request) {
	c.credit(len(req.Payload))
	c.backlog.used(len(req.Payload))
	c.charge(requestCost)
}

// hangUp closes the connection, which fails every read and write on it.
func (c *conn) hangUp() {
	c.closed.Store(true)
	c.end()
	_ = c.Close() // it may be closed already
}

// refuse closes the connection for breaking a limit.
func (c *conn) refuse(cause Refusal) {
	if c.closed.Swap(true) {
		return
	}
	c.server.config.Refused(cause)
	logger := c.server.config.Log
	switch {
	case cause == RefusedStalled, cause == RefusedFlood, cause == RefusedMemory:
		logger.Info("closed a connection", "addr", c.source().String(), "cause", cause)
	case c.heard.running():
		logger.Debug("closed a connection", "addr", c.source().String(), "cause", cause)
	}
	c.hangUp()
}

// hangUpIfUnused closes a connection with no channel. A channel lasts until the
// client confirms its end, so by then the client has all of its output.
func (c *conn) hangUpIfUnused() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.channels) == 0 {
		c.hangUp()
	}
}

// add counts a channel, if there is room for it.
func (c *conn) add(ch *channel, sshConn *gossh.ServerConn) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.channels) == channelsPerConn {
		return false
	}
	c.ssh, c.channels = sshConn, append(c.channels, ch)
	return true
}

func (c *conn) remove(ch *channel) {
	c.mu.Lock()
	c.channels = slices.DeleteFunc(c.channels, func(other *channel) bool { return other == ch })
	c.mu.Unlock()
	c.forgetIfRead()
	if c.server.ctx.Err() != nil {
		c.hangUpIfUnused()
	}
}
