package sshapp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/term"
)

// A Server serves SSH on any number of listeners.
type Server struct {
	config  Config
	wish    *ssh.Server
	lobby   *lobby
	admins  *adminList
	workers *term.Workers
	lastID  atomic.Uint64

	lockedOut recent[attempt]    // clients that left with no way to sign in
	warned    recent[netip.Addr] // peers whose PROXY header, or lack of one, is in the log

	ctx      context.Context // every session's parent
	stop     context.CancelCauseFunc
	sweeping sync.Once

	mu      sync.Mutex // orders running.Add before the Wait in Shutdown
	running sync.WaitGroup
}

// New returns a Server that is ready to Serve.
func New(config Config) (*Server, error) {
	switch {
	case config.Handle == nil:
		return nil, errors.New("sshapp: no handler")
	case config.HostKeys == nil || config.HostKeys().Current == nil:
		return nil, errors.New("sshapp: no host key")
	case min(config.IdleTimeout, config.HandshakeTimeout, config.StallTimeout) < 0:
		return nil, errors.New("sshapp: a limit is negative")
	}
	config.HandshakeTimeout = cmp.Or(config.HandshakeTimeout, time.Minute)
	config.StallTimeout = cmp.Or(config.StallTimeout, time.Minute)
	if config.Gate == nil {
		config.Gate = admit.New(0, 0)
	}
	if config.Log == nil {
		config.Log = slog.New(slog.DiscardHandler)
	}
	if config.Refused == nil {
		config.Refused = func(Refusal) {}
	}

	s := &Server{config: config, lobby: newLobby(config.Gate.Limits()), admins: &adminList{path: config.AdminKeys, log: config.Log}}
	s.workers = term.NewWorkers()
	s.admins.read() // so that a fault in the file is logged at the start
	var err error
	s.wish, err = wish.NewServer(
		s.withConnections,
		wish.WithVersion(software),
		wish.WithMiddleware(s.handle, s.survive, s.logged, s.admit, s.begin), // the last runs first
	)
	if err != nil {
		return nil, fmt.Errorf("sshapp: %w", err)
	}
	s.wish.HostSigners = nil // they would override each connection's own
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s, nil
}

// connKey finds the *conn in wish's context.
type connKey struct{}

func connOf(ctx ssh.Context) *conn { return ctx.Value(connKey{}).(*conn) }

func (s *Server) withConnections(srv *ssh.Server) error {
	srv.AddHostKey(s.config.HostKeys().Current) // or wish writes a key file of its own
	srv.ConnCallback = func(ctx ssh.Context, c net.Conn) net.Conn {
		ctx.SetValue(connKey{}, c)
		return c
	}
	srv.ConnectionFailedCallback = s.handshakeFailed
	srv.ServerConfigCallback = s.handshakeConfig
	srv.ChannelHandlers = map[string]ssh.ChannelHandler{"default": s.openChannel}
	srv.RequestHandlers = map[string]ssh.RequestHandler{"default": globalRequest}
	return nil
}

// Sessions returns how many SSH sessions are running.
func (s *Server) Sessions() int { return s.lobby.sessionCount() }

// Serve accepts connections until Shutdown, and then closes the listener and
// returns nil. It waits out a shortage of descriptors or memory.
func (s *Server) Serve(listener net.Listener) error {
	closeListener := sync.OnceFunc(func() { _ = listener.Close() })
	defer closeListener()
	defer context.AfterFunc(s.ctx, closeListener)()
	s.sweeping.Do(func() { go s.sweep() })

	var pause time.Duration
	for {
		accepted, err := listener.Accept()
		switch {
		case err == nil:
			pause = 0
			s.welcome(accepted)
		case s.ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed), errors.Is(err, syscall.EINVAL):
			return fmt.Errorf("accepting connections: %w", err)
		default:
			if pause == 0 {
				s.config.Log.Warn("cannot accept a connection, and will keep trying", "err", err)
			}
			oldest := s.lobby.makeRoom()
			if oldest != nil {
				oldest.refuse(RefusedCrowded)
			}
			pause = min(2*pause+time.Millisecond, time.Second)
			time.Sleep(pause)
		}
	}
}

// welcome starts to serve a connection, unless the server is stopping.
func (s *Server) welcome(accepted net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		_ = accepted.Close()
		return
	}
	c := newConn(s, accepted)
	s.enter(c)
	s.running.Go(func() {
		defer s.lobby.leave(c)
		defer c.hangUp()
		defer c.survive()
		hello, ok := s.greet(c)
		if !ok {
			return
		}
		c.keys, c.allowed = s.keysFor(hello), s.config.Gate.Conn(c.source().Addr())
		c.backlog.hold = c.allowed.Memory.Hold()
		defer c.backlog.hold.Release()
		s.wish.HandleConn(c)
	})
}

// survive makes a panic the end of one connection. wish recovers from one in a
// handler of channels or requests, but leaves the client waiting for its answer.
func (c *conn) survive() {
	value := recover()
	if value != nil {
		c.server.config.Log.Error("a connection panicked", "panic", fault.PanicReport(value))
		c.hangUp()
	}
}

func (s *Server) enter(c *conn) {
	for _, evicted := range s.lobby.enter(c, s.isBalancer(c.source())) {
		evicted.refuse(RefusedCrowded)
	}
}

// Shutdown stops accepting, ends every handler's context, and waits for the
// handlers and for their last output to reach the clients. Shortly before ctx's
// deadline it closes the connections that are left. It fails only if a handler
// is still running when ctx ends.
func (s *Server) Shutdown(ctx context.Context) error {
	s.mu.Lock()
	s.stop(term.ErrRestarting)
	s.mu.Unlock()
	for _, c := range s.lobby.all() {
		c.hangUpIfUnused()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.running.Wait()
		s.lobby.handlers.Wait()
	}()

	var lastCall <-chan time.Time
	deadline, ok := ctx.Deadline()
	if ok {
		lastCall = time.After(time.Until(deadline) * 3 / 4)
	}
	select {
	case <-done:
		return nil
	case <-lastCall:
	case <-ctx.Done():
	}
	for _, c := range s.lobby.all() {
		c.hangUp()
	}
	select {
	case <-done:
	case <-ctx.Done():
		n := s.Sessions()
		if n > 0 {
			return fmt.Errorf("%d sessions did not end: %w", n, ctx.Err())
		}
	}
	return nil
}
