// Package live brings news from the database to the sessions of one process.
// One goroutine polls, however many sessions there are, and topics share what
// it reads. Polling needs no NOTIFY, whose commits would lock all of PostgreSQL.
package live

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// Tick is how often the poller looks, and so how late news can be.
const Tick = 150 * time.Millisecond

// jobPatience bounds how long one job can keep the others waiting.
const jobPatience = 10 * time.Second

// A Poller runs jobs that read the database, one at a time.
type Poller struct {
	node *store.Node
	log  *slog.Logger
	stop context.CancelFunc
	done chan struct{}

	failing bool // only the poller's goroutine touches it

	mu     sync.Mutex
	jobs   []job
	visits map[rules.VisitID]func(context.Context)
}

type job struct {
	ticks int
	run   func(context.Context)
}

// Start begins to poll, and keeps the node alive until Stop.
func Start(node *store.Node, logger *slog.Logger) *Poller {
	ctx, stop := context.WithCancel(context.Background())
	p := &Poller{node: node, log: logger, stop: stop, done: make(chan struct{}), visits: map[rules.VisitID]func(context.Context){}}
	p.Every(Tick, p.passOnNudges)
	go p.run(ctx)
	return p
}

// Stop returns when no job is running.
func (p *Poller) Stop() {
	p.stop()
	<-p.done
}

// Every runs a job about once a period, on the poller's goroutine.
func (p *Poller) Every(period time.Duration, run func(context.Context)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs = append(p.jobs, job{max(int(period/Tick), 1), run})
}

// OnNudge has the poller call nudged whenever somebody else changes something
// that concerns a visit, until forget is called.
func (p *Poller) OnNudge(visit rules.VisitID, nudged func(context.Context)) (forget func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.visits[visit] = nudged
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.visits, visit)
	}
}

func (p *Poller) run(ctx context.Context) {
	defer close(p.done)
	ticker := time.NewTicker(Tick)
	defer ticker.Stop()
	for tick := 1; ; tick++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		p.mu.Lock()
		jobs := p.jobs
		p.mu.Unlock()
		for _, j := range jobs {
			if tick%j.ticks == 0 {
				p.survive(ctx, j.run)
			}
		}
	}
}

// survive logs a panic, so that it ends neither the server nor the polling.
func (p *Poller) survive(ctx context.Context, run func(context.Context)) {
	defer func() {
		if value := recover(); value != nil {
			p.log.Error("the poller panicked", "panic", fault.PanicReport(value))
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, jobPatience)
	defer cancel()
	run(ctx)
}

func (p *Poller) passOnNudges(ctx context.Context) {
	visits, err := p.node.Poll(ctx, time.Now())
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return
	case err != nil && !p.failing:
		p.log.Error("the store is in trouble", "err", err)
	case err == nil && p.failing:
		p.log.Info("the store is working again")
	}
	p.failing = err != nil
	for _, id := range visits {
		p.mu.Lock()
		nudged := p.visits[id]
		p.mu.Unlock()
		if nudged != nil {
			p.survive(ctx, nudged)
		}
	}
}
