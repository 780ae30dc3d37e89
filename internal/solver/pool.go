package solver

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
)

// ErrBusy means that an owner, or the whole pool, has too much work queued.
var ErrBusy = errors.New("the solver is busy: try again in a moment")

var (
	errClosed = errors.New("the solver has stopped")
	errFailed = errors.New("something went wrong inside the solver")
)

// An Owner is a player. Owners take turns.
type Owner int64

// A Pool shares a few cores between everyone who needs the solver. Its methods
// block until the work is done or ctx ends, which drops the work and returns
// ctx's error. The work runs on the caller's goroutine, so an idle pool has none.
type Pool struct {
	// Panicked, if set before the pool is used, is told of a panic, which fails only its own request.
	Panicked func(report string)
	// ParBudget, if set before the pool is used, is the time for a par that is too large to prove.
	ParBudget time.Duration

	scheduler scheduler
	lastHurry atomic.Pointer[time.Time]
}

// Budgets are time on a core: waiting for one is not charged.
const (
	hintBudget   = 300 * time.Millisecond
	reviewBudget = 3 * time.Second
	// A daily gives up on a deal early, since another may be easier.
	dealBudget = 50 * time.Millisecond
)

// NewPool returns a pool that runs at most so many searches at a time, and at
// least one.
func NewPool(workers int) *Pool {
	p := &Pool{scheduler: scheduler{workers: max(1, workers)}}
	p.lastHurry.Store(new(time.Now()))
	return p
}

// Close makes all work, present and future, end with an error.
func (p *Pool) Close() { p.scheduler.close() }

// Waiting returns the number of requests that have yet to start.
func (p *Pool) Waiting() (n int) {
	for k := range kinds {
		n += p.scheduler.waiting(k)
	}
	return n
}

// shrink cuts a budget, to a tenth at the least, when others are waiting. Most
// of a search's gain comes early, so a crowd is better served a little each.
func (p *Pool) shrink(k kind, budget time.Duration) time.Duration {
	return budget / time.Duration(min(10, 1+p.scheduler.waiting(k)/(2*p.scheduler.workers)))
}

// Hint finds a good line quickly, ahead of other work.
func (p *Pool) Hint(ctx context.Context, owner Owner, b engine.Board) (Result, error) {
	var result Result
	err := p.do(ctx, hints, owner, func(s *search) { result = s.solve(&b, p.shrink(hints, hintBudget)) })
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// Clearable deals boards until it has cleared one fully. Which deal that is can
// depend on the machine's speed, so store the board and not the seed.
func (p *Pool) Clearable(ctx context.Context, owner Owner, size engine.Size, random *rand.Rand) (engine.Board, error) {
	if _, err := engine.ParseSize(size.String()); err != nil {
		return engine.Board{}, err
	}
	if size.Rows*size.Cols < engine.MinGroup {
		return engine.Board{}, fmt.Errorf("a board of %s has no move", size)
	}
	var b engine.Board
	err := p.do(ctx, dailies, owner, func(s *search) {
		for s.meter.ctx.Err() == nil {
			b = engine.Deal(size, random)
			if s.solve(&b, dealBudget).Cleared == b.Count() {
				return
			}
		}
	})
	if err != nil {
		return engine.Board{}, err
	}
	return b, nil
}

// Review judges each move of a line, which need not be finished. Each step's
// BestAfter is the next one's BestBefore, never more than its own BestBefore,
// and never less than the line scored.
func (p *Pool) Review(ctx context.Context, owner Owner, start engine.Board, line []engine.Square) ([]Step, error) {
	game, err := replay(start, line)
	if err != nil || len(line) == 0 {
		return nil, err
	}
	err = p.do(ctx, reviews, owner, func(s *search) { s.review(game, start.Size(), p.shrink(reviews, reviewBudget)) })
	if err != nil {
		return nil, err
	}
	return steps(game, line, start.Size()), nil
}

func (p *Pool) do(ctx context.Context, k kind, owner Owner, work func(*search)) (err error) {
	defer p.rescue(&err)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	j := newJob(k, owner, cancel)
	if err := p.scheduler.enter(j); err != nil {
		return err
	}
	defer p.scheduler.leave(j)

	var turnBegan time.Time
	awaitTurn := func() {
		select {
		case <-j.turn:
		case <-ctx.Done():
		}
		turnBegan = time.Now()
	}
	awaitTurn()
	if ctx.Err() != nil {
		return stopped(ctx)
	}
	runtime.Gosched() // a run of jobs too short to yield must not hold up a key either
	s := newSearch(newMeter(ctx, func() time.Duration {
		now := time.Now()
		if now.Sub(turnBegan) < turnLength || ctx.Err() != nil {
			return 0
		}
		giveWay(p.scheduler.workers)
		p.scheduler.pass(j)
		awaitTurn()
		return turnBegan.Sub(now)
	}))
	work(s)
	s.release() // not after a panic, which may have left it in any state
	return stopped(ctx)
}

// rescue turns a panic into an error. Pars are sought in the background, where a
// panic would end the whole server.
func (p *Pool) rescue(err *error) {
	value := recover()
	if value == nil {
		return
	}
	*err = errFailed
	if p.Panicked != nil {
		p.Panicked(fault.PanicReport(value))
	}
}

// stopped says why work was dropped, if it was.
func stopped(ctx context.Context) error {
	if errors.Is(context.Cause(ctx), errClosed) {
		return errClosed
	}
	return ctx.Err()
}
