// Package rig runs the whole game behind a real SSH server inside a test, with
// a clock and a dealer that the test controls.
package rig

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"charm.land/log/v2"
	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/hostkeys"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/wording"
	"example.org/gridmatch/sshapp"
)

// A Server is a running game server. The end of the test stops it.
type Server struct {
	Addr  string
	Store *store.Store
	Hub   *app.Hub
	// Admin signs a client in as an admin, whose login name is "boss".
	Admin []client.Option
	// Stop shuts the server down, as SIGTERM does.
	Stop func()

	t testing.TB

	mu     sync.Mutex
	now    time.Time
	random *rand.Rand
	deals  []engine.Board
	log    []byte
}

// Start serves a store. Its clock stands at 2027-01-05 10:00 UTC, a Tuesday,
// and gains a millisecond at each reading. Its boards are always the same.
func Start(t testing.TB, o store.Options, tweaks ...func(*sshapp.Config)) *Server {
	t.Helper()
	return start(t, o, 0, tweaks)
}

// StartWithPars is Start for a test that reads pars in line mode, which then
// waits for each, however busy the machine is.
func StartWithPars(t testing.TB, o store.Options) *Server {
	t.Helper()
	return start(t, o, client.Patience, nil)
}

func start(t testing.TB, o store.Options, parWait time.Duration, tweaks []func(*sshapp.Config)) *Server {
	t.Helper()
	s := &Server{t: t, now: time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC), random: rand.New(rand.NewPCG(1, 2))}
	logger := log.NewWithOptions(logWriter{s}, log.Options{Level: log.DebugLevel, Formatter: log.LogfmtFormatter})
	var err error
	o.Limit = cmp.Or(o.Limit, client.Patience) // so that no test depends on how busy the machine is
	s.Store, err = store.Open(t.Context(), o)
	s.check(err)
	hub, err := app.New(t.Context(), app.Config{
		Store: s.Store, Log: logger, Now: s.tick, Deal: s.deal, ParWait: parWait,
		Address: wording.Address{Host: "play.example.org", Port: 22},
	})
	s.check(err)
	s.Hub = hub

	adminKey, keys := client.NewKey(t), hostkeys.Set{Current: client.NewKey(t)}
	s.Admin = []client.Option{client.User("boss"), client.Key(adminKey)}
	config := sshapp.Config{
		HostKeys: func() hostkeys.Set { return keys }, AdminKeys: filepath.Join(t.TempDir(), "admins"), Log: logger,
		Gate: admit.New(1000, 200),
		Handle: func(ctx context.Context, session sshapp.Session) int {
			caller := account.Caller{Login: session.User, Key: rules.Fingerprint(session.Key), Admin: session.Admin, Log: session.Log, Newcomers: session.Newcomers, Memory: session.Memory}
			return command.Remote(ctx, hub, session.Console, caller, session.Args)
		},
	}
	s.check(os.WriteFile(config.AdminKeys, ssh.MarshalAuthorizedKey(adminKey.PublicKey()), 0o600))
	for _, tweak := range tweaks {
		tweak(&config)
	}
	server, err := sshapp.New(config)
	s.check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	s.Addr = listener.Addr().String()
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	s.Stop = sync.OnceFunc(func() {
		ctx, cancel := context.WithTimeout(context.Background(), client.Patience)
		defer cancel()
		for _, err := range []error{server.Shutdown(ctx), <-served, hub.Close(), s.Store.Close()} {
			if err != nil {
				t.Error(err)
			}
		}
	})
	t.Cleanup(s.Stop)
	return s
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) tick() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = s.now.Add(time.Millisecond)
	return s.now
}

// SetClock moves the clock to a time in RFC 3339 form.
func (s *Server) SetClock(to string) {
	s.t.Helper()
	now, err := time.Parse(time.RFC3339, to)
	s.check(err)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = now
}

// Deal makes these the next ladder boards that are dealt at their sizes.
func (s *Server) Deal(codes ...string) {
	s.t.Helper()
	for _, code := range codes {
		board, err := engine.ParseBoard(code)
		s.check(err)
		s.mu.Lock()
		s.deals = append(s.deals, board)
		s.mu.Unlock()
	}
}

func (s *Server) deal(size engine.Size) engine.Board {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, board := range s.deals {
		if board.Size() == size {
			s.deals = append(s.deals[:i], s.deals[i+1:]...)
			return board
		}
	}
	return engine.Deal(size, s.random)
}

type logWriter struct{ *Server }

func (w logWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, p...)
	return len(p), nil
}

// Log returns the server's log so far, as logfmt at the debug level.
func (s *Server) Log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.log)
}
