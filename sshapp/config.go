// Package sshapp is an SSH server for a terminal program that anyone may use.
// It works out who is connecting, enforces the limits, and gives each session
// to a handler. It offers nothing else: no shell, forwarding or file transfer.
package sshapp

import (
	"context"
	"log/slog"
	"net/netip"
	"sync/atomic"
	"time"

	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/term"
)

// Config describes a Server. HostKeys and Handle are required.
type Config struct {
	// HostKeys is asked at each connection, so a rotation needs no restart. For
	// clients that need an older type, ECDSA and RSA keys are worked out from any
	// key that package hostkeys has read.
	HostKeys func() hostkeys.Set
	// AdminKeys is the path of an authorized_keys file, which may be absent. It
	// is read again for each session, and an admin's session ends if their key goes.
	AdminKeys string

	// Gate counts the sessions, with those that come in by other ways. Nil sets no limit.
	Gate *admit.Gate
	// IdleTimeout is how long a session may go without a key press. 0 lifts it.
	IdleTimeout time.Duration
	// HandshakeTimeout is how long a connection may go without a session, from
	// its first byte or the end of its last session. 0 means a minute.
	HandshakeTimeout time.Duration
	// StallTimeout is how long a client may leave output unread, or be silent
	// in spite of a keepalive. 0 means a minute.
	StallTimeout time.Duration

	// ProxyFrom lists the load balancers whose PROXY protocol header, version 1
	// or 2, is believed. A connection from one of them need not have a header.
	ProxyFrom []netip.Prefix

	// Log is written from many goroutines at once. Nil means no log.
	Log *slog.Logger
	// Refused, if set, is told each time a limit turns a client away.
	Refused func(cause Refusal)
	// Handle runs one session. ctx ends when the client goes, and at Shutdown
	// with a cause that is fit to show.
	Handle func(ctx context.Context, s Session) (exitStatus int)
}

// A Session is one shell or command.
type Session struct {
	Console *term.Console
	// User is the login name as the client sent it. It proves nothing.
	User string
	// Key is the SHA256 fingerprint of the key that the client proved it holds,
	// or of the key inside its certificate. It is empty for a guest.
	Key string
	// Admin says that Key is in Config.AdminKeys.
	Admin bool
	// Args is the command, split as a shell would. It is empty for a shell.
	Args []string
	// Log carries the client's address and a number for the session.
	Log *slog.Logger
	// Newcomers is shared by all the sessions of one connection. The handler may
	// count in it the accounts that the connection has made.
	Newcomers *atomic.Int32
	// Memory is the share of the client's address.
	Memory budget.Share
}

// A Refusal names the limit that turned a client away. No part of it comes from
// the client.
type Refusal string

// Every Refusal there is.
const (
	RefusedSessions  Refusal = "sessions"  // the gate's limit in all
	RefusedAddress   Refusal = "address"   // its limit for one address
	RefusedChannels  Refusal = "channels"  // a fifth session on one connection
	RefusedHandshake Refusal = "handshake" // HandshakeTimeout
	RefusedCrowded   Refusal = "crowded"   // it had no session, and a newcomer needed the room
	RefusedStalled   Refusal = "stalled"   // StallTimeout
	RefusedFlood     Refusal = "flood"     // it sent far more than its sessions used
	RefusedMemory    Refusal = "memory"    // its unread input found no room in the budget
)
