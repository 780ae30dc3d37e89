// Package hubtest runs the game's services inside a test, with no SSH, and with
// a clock and a dealer that the test controls.
package hubtest

import (
	"cmp"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"charm.land/log/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/wording"
)

// A Process is one server's services. The end of the test closes it.
type Process struct {
	Store *store.Store
	Hub   *app.Hub
	// Close leaves the store, as a server does at its end.
	Close func()

	t testing.TB

	mu     sync.Mutex
	now    time.Time
	random *rand.Rand
	deals  []engine.Board
	log    []byte
}

// Start opens a store. Its clock stands at 2027-01-05 10:00 UTC, a Tuesday, and
// gains a millisecond at each reading. Its boards are always the same.
func Start(t testing.TB, o store.Options, tweaks ...func(*app.Config)) *Process {
	t.Helper()
	p := &Process{t: t, now: time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC), random: rand.New(rand.NewPCG(1, 2))}
	var err error
	o.Limit = cmp.Or(o.Limit, client.Patience) // so that no test depends on how busy the machine is
	p.Store, err = store.Open(t.Context(), o)
	p.check(err)
	config := app.Config{
		Store: p.Store, Now: p.tick, Deal: p.deal, Address: wording.Address{Host: "play.example.org", Port: 22},
		ParBudget: 20 * time.Millisecond, // every large board that a test passes through gets a search
		Log:       slog.New(log.NewWithOptions(logWriter{p}, log.Options{Level: log.DebugLevel, Formatter: log.LogfmtFormatter})),
	}
	for _, tweak := range tweaks {
		tweak(&config)
	}
	p.Hub, err = app.New(t.Context(), config)
	p.check(err)
	p.Close = sync.OnceFunc(func() {
		if err := cmp.Or(p.Hub.Close(), p.Store.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(p.Close)
	return p
}

func (p *Process) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Session is a connection by the holder of a key, which a name stands for.
func (p *Process) Session(name string) *account.Session {
	p.t.Helper()
	session, err := p.Hub.Accounts.Identify(p.t.Context(), account.Caller{Login: name, Key: rules.Fingerprint("SHA256:" + name)})
	p.check(err)
	return session
}

func (p *Process) tick() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = p.now.Add(time.Millisecond)
	return p.now
}

// SetClock moves the clock to a time in RFC 3339 form.
func (p *Process) SetClock(to string) {
	p.t.Helper()
	now, err := time.Parse(time.RFC3339, to)
	p.check(err)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = now
}

// Deal makes these the next ladder boards that are dealt at their sizes.
func (p *Process) Deal(codes ...string) {
	p.t.Helper()
	for _, code := range codes {
		board, err := engine.ParseBoard(code)
		p.check(err)
		p.mu.Lock()
		p.deals = append(p.deals, board)
		p.mu.Unlock()
	}
}

func (p *Process) deal(size engine.Size) engine.Board {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, board := range p.deals {
		if board.Size() == size {
			p.deals = slices.Delete(p.deals, i, i+1)
			return board
		}
	}
	return engine.Deal(size, p.random)
}

type logWriter struct{ *Process }

func (w logWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, line...)
	return len(line), nil
}

// Log returns the log so far, as logfmt at the debug level.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.log)
}
