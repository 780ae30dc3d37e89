// Package play is one player's visit: it parses a line, applies it, records it
// and says what happened. The full screen and line mode only draw what it says.
package play

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"charm.land/log/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
)

// pollEvery bounds how late a visit hears of what happened in another.
const pollEvery = 150 * time.Millisecond

// Config is what a Hub needs. Only Store is required.
type Config struct {
	Store *store.Store
	Log   *log.Logger // a server's
	Now   func() time.Time
	Deal  func(engine.Size) engine.Board
	Moved func() // hears of every stored move
	// ParWait is how long output that cannot be redrawn waits for a par.
	ParWait time.Duration
}

// A Hub is what the visits in one process share.
type Hub struct {
	config Config
	store  *store.Store
	node   *store.Node
	zone   *time.Location
	solver *solver.Pool
	hashes chan struct{} // one slot for each password being hashed

	ctx        context.Context // of background work
	cancel     context.CancelFunc
	background sync.WaitGroup

	leaders leaderPanels
	feeds   feeds

	mu     sync.Mutex
	visits map[rules.VisitID]*Visit
}

// runtimeSource is the runtime's own generator: ChaCha8, seeded by the system,
// so no board can be predicted from others.
type runtimeSource struct{}

func (runtimeSource) Uint64() uint64 { return rand.Uint64() }

// NewHub joins the store. Close the hub before the store.
func NewHub(ctx context.Context, c Config) (*Hub, error) {
	server := c.Log != nil
	c.Log = cmp.Or(c.Log, log.New(io.Discard))
	c.ParWait = cmp.Or(c.ParWait, 300*time.Millisecond)
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Deal == nil {
		c.Deal = func(size engine.Size) engine.Board { return engine.Deal(size, rand.New(runtimeSource{})) }
	}
	if c.Moved == nil {
		c.Moved = func() {}
	}
	zoneName, err := c.Store.Setting(ctx, store.Timezone)
	if err != nil {
		return nil, err
	}
	spare := max(1, runtime.GOMAXPROCS(0)-1) // one core is kept for players' keys
	h := &Hub{config: c, store: c.Store, hashes: make(chan struct{}, min(spare, maxHashes)), visits: map[rules.VisitID]*Visit{}}
	if h.zone, err = time.LoadLocation(zoneName); err != nil {
		return nil, err
	}
	if h.node, err = c.Store.Join(ctx); err != nil {
		return nil, err
	}
	h.solver = solver.NewPool(spare)
	h.leaders.panels, h.leaders.readers = map[rules.Table]*leaderPanel{}, map[*Visit]bool{}
	h.feeds.open = map[feedKey]*feed{}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.background.Go(h.listen)
	h.background.Go(h.followLeaders)
	if server {
		h.background.Go(h.logAdminActions)
	}
	return h, nil
}

// Close stops the background work and frees the games of any visits left.
func (h *Hub) Close() error {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.solver.Close()
	h.background.Wait()
	return h.node.Close()
}

// inBackground starts work that Close waits for.
func (h *Hub) inBackground(work func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx.Err() == nil {
		h.background.Go(work)
	}
}

// Store returns the store, for reads and writes that need no permission check.
func (h *Hub) Store() *store.Store { return h.store }

// Now returns the time in the server's zone, in the whole milliseconds that are stored.
func (h *Hub) Now() time.Time { return h.config.Now().Truncate(time.Millisecond).In(h.zone) }

func (h *Hub) today() rules.Day { return rules.DayOf(h.Now()) }

// SolverQueue returns how many requests are waiting for the solver.
func (h *Hub) SolverQueue() int { return h.solver.Waiting() }

// every calls step until ctx ends.
func every(ctx context.Context, period time.Duration, step func(context.Context)) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			bounded, cancel := context.WithTimeout(ctx, 10*time.Second)
			step(bounded)
			cancel()
		}
	}
}

// listen passes the store's nudges on to the visits.
func (h *Hub) listen() {
	failing := false
	every(h.ctx, pollEvery, func(ctx context.Context) {
		nudged, err := h.node.Poll(ctx, time.Now())
		if err != nil && !failing && h.ctx.Err() == nil {
			h.config.Log.Error("the store is in trouble", "err", err)
		} else if err == nil && failing {
			h.config.Log.Info("the store is working again")
		}
		failing = err != nil
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, id := range nudged {
			if v := h.visits[id]; v != nil {
				v.nudged.Store(true)
				v.wakeUp()
			}
		}
	})
}
