package solver

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"

	"example.org/gridmatch/engine"
)

// clog fills a queue with so many searches that end only with ctx.
func clog(ctx context.Context, t *testing.T, pool *Pool, k kind, n int) {
	var searches sync.WaitGroup
	t.Cleanup(searches.Wait)
	for owner := range Owner(n) {
		searches.Go(func() {
			_ = pool.do(ctx, k, owner, func(s *search) {
				for ctx.Err() == nil {
					s.meter.tick()
				}
			})
		})
	}
	for pool.scheduler.waiting(k) < n-1 {
		runtime.Gosched()
	}
}

func TestASmallBoardsParDoesNotWaitBehindLargeOnes(t *testing.T) {
	pool := NewPool(1)
	clog(t.Context(), t, pool, largePars, 50)
	clog(t.Context(), t, pool, mediumPars, 50)
	par, err := pool.Par(t.Context(), 1, engine.Deal(engine.Ladder()[0], seeded(1)))
	if err != nil || !par.Proven || pool.Waiting() != 98 {
		t.Errorf("got %+v, %v, with %d waiting", par, err, pool.Waiting())
	}
}

func TestACrowdIsServedAtOnceAndItsParsCanBeImprovedLater(t *testing.T) {
	const crowd = 600
	pool := NewPool(1)
	defer pool.Close()
	board := engine.Deal(engine.Ladder()[4], seeded(1))

	// The board is first in line, with the crowd behind it.
	held, release := context.WithCancel(t.Context())
	clog(held, t, pool, largePars, 1)
	for !hasStarted(pool, largePars) {
		runtime.Gosched()
	}
	first := make(chan Result)
	go func() {
		par, _ := pool.Par(t.Context(), crowd, board)
		first <- par
	}()
	for pool.Waiting() == 0 {
		runtime.Gosched()
	}
	waiting, leave := context.WithCancel(t.Context())
	clog(waiting, t, pool, largePars, crowd)
	release()
	hurried := <-first
	leave()

	if !hurried.Hurried || pool.Calm() || hurried.Cleared != board.Count()-play(t, board, hurried.Moves...).Count() {
		t.Fatalf("want a whole line that was found in a hurry, got %+v", hurried)
	}
	better, err := pool.ParAgain(t.Context(), board)
	if err != nil || better.Hurried || better.Cleared <= hurried.Cleared {
		t.Errorf("par went from %d to %d", hurried.Cleared, better.Cleared)
	}
}

func hasStarted(pool *Pool, k kind) bool {
	pool.scheduler.mu.Lock()
	defer pool.scheduler.mu.Unlock()
	return len(pool.scheduler.queues[k].started) > 0
}

func TestAPanicFailsOnlyItsOwnRequest(t *testing.T) {
	pool, reported := NewPool(1), ""
	pool.Panicked = func(report string) { reported = report }
	err := pool.do(t.Context(), largePars, 1, func(*search) { panic("a bad position") })
	if !errors.Is(err, errFailed) || !strings.Contains(reported, "a bad position") {
		t.Errorf("got %v, reported as %q", err, reported)
	}
	board := engine.Deal(engine.Ladder()[0], seeded(1))
	par, err := pool.Par(t.Context(), 1, board)
	if err != nil || !par.Proven {
		t.Errorf("afterwards got %+v, %v, with the report %q", par, err, reported)
	}
}
