// Package app wires the services of one process, and runs its background work.
package app

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/class"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/wording"
)

// Config is what a Hub needs. Only Store is required.
type Config struct {
	Store *store.Store
	Log   *slog.Logger // a server's

	// Address and WebURL are where shared text sends people. Either may be empty.
	Address wording.Address
	WebURL  string
	// MembersOnly lets in only students, teachers and admins.
	MembersOnly bool

	Now   func() time.Time
	Deal  func(engine.Size) engine.Board
	Moved func() // hears of every stored move
	// ParWait is how long output that cannot be redrawn waits for a par.
	ParWait time.Duration
	// ParBudget replaces the solver's own time for a large board's par.
	ParBudget time.Duration
}

// A Hub is the services of one process, which its visits and commands share.
type Hub struct {
	Clock    rules.Clock
	Address  wording.Address
	Accounts *account.Accounts
	Queries  *query.Queries
	Matches  *match.Service
	Classes  *class.Classes
	Puzzles  *puzzle.Service

	Config Config
	Store  *store.Store
	Node   *store.Node
	Poller *live.Poller
	Solver *solver.Pool
	room   room

	mu         sync.Mutex      // keeps background work from starting after Close
	Ctx        context.Context // of background work
	cancel     context.CancelFunc
	background sync.WaitGroup
}

func (c Config) withDefaults() Config {
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	c.ParWait = cmp.Or(c.ParWait, 300*time.Millisecond)
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Deal == nil {
		c.Deal = func(size engine.Size) engine.Board { return solver.DealLadder(size, rules.Unpredictable()) }
	}
	if c.Moved == nil {
		c.Moved = func() {}
	}
	return c
}

// New joins the store. Close the hub before the store.
func New(ctx context.Context, c Config) (*Hub, error) {
	zoneName, err := c.Store.Setting(ctx, store.Timezone)
	if err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return nil, err
	}
	h := &Hub{Config: c.withDefaults(), Store: c.Store, Address: c.Address}
	h.Clock = rules.Clock{Source: h.Config.Now, Zone: zone}
	spareCores := max(1, runtime.GOMAXPROCS(0)-1) // one is kept for players' keys
	h.Accounts = account.New(h.Store, h.Clock, h.Config.Log, spareCores)
	h.Accounts.MembersOnly = c.MembersOnly
	h.Node, err = h.Store.Join(ctx)
	if err != nil {
		return nil, err
	}
	h.Ctx, h.cancel = context.WithCancel(context.Background())
	h.Solver = solver.NewPool(spareCores)
	h.Solver.ParBudget = c.ParBudget
	h.Solver.Panicked = func(report string) { h.Config.Log.Error("the solver panicked", "panic", report) }
	h.Poller = live.Start(h.Node, h.Config.Log)
	h.Queries = query.New(h.Store, h.Solver, h.Clock, h.Poller)
	h.Matches = match.New(ctx, h.Store, h.Node, h.Solver, zone, h.Poller)
	h.Puzzles = puzzle.New(h.Store, h.Clock, spareCores)
	h.Classes = class.New(h.Store, h.Clock)
	h.Poller.Every(noticesEvery, h.deliverNotices)
	h.rememberAddress()
	h.Address, _ = h.PublicAddress(ctx) // without it, a command to pass on says HOST
	h.Poller.Every(time.Second, (&parFinder{hub: h}).poll)
	if c.Log != nil {
		h.Poller.Every(time.Second, h.Accounts.LogHostActions)
	}
	return h, nil
}

// Close stops the background work and frees the games of any visits left.
func (h *Hub) Close() error {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.Poller.Stop()
	h.Solver.Close()
	h.background.Wait()
	return h.Node.Close()
}

// InBackground starts work that Close waits for. A panic in it is logged.
func (h *Hub) InBackground(work func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.Ctx.Err() != nil {
		return
	}
	h.background.Go(func() {
		defer func() {
			if value := recover(); value != nil {
				h.Config.Log.Error("background work panicked", "panic", fault.PanicReport(value))
			}
		}()
		work()
	})
}

// SolverQueue returns how many requests are waiting for the solver.
func (h *Hub) SolverQueue() int { return h.Solver.Waiting() }
