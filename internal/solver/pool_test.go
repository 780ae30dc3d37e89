package solver

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/baseline"
)

func TestReviewAgreesWithExhaustiveSearch(t *testing.T) {
	pool, random := NewPool(1), seeded(3)
	for range 60 {
		board := engine.Deal(engine.Ladder()[0], random)
		line := randomLine(t, board, maxMoves, random)
		steps, err := pool.Review(t.Context(), 1, board, line)
		if err != nil || len(steps) != len(line) {
			t.Fatal(steps, err)
		}
		best := func(b engine.Board) int { return 48 - b.Count() + baseline.Exhaustive(b) }
		for i, step := range steps {
			next := play(t, board, line[i])
			keeps := step.Better == nil && best(next) == best(board) || step.Better != nil && best(play(t, board, *step.Better)) == best(board)
			if step.At != line[i] || step.BestBefore != best(board) || step.BestAfter != best(next) || !step.Proven || !keeps {
				t.Fatalf("on %s got %+v, want %d then %d", board, step, best(board), best(next))
			}
			board = next
		}
	}
}

func TestAHurriedReviewStillTellsOneStory(t *testing.T) {
	random := seeded(4)
	board := engine.Deal(engine.Ladder()[4], random)
	line := randomLine(t, board, maxMoves, random)
	game, _ := replay(board, line)
	newSearch(newMeter(t.Context(), nil)).review(game, board.Size(), 0)
	all := steps(game, line, board.Size())
	for i, step := range all {
		if step.BestAfter > step.BestBefore || i > 0 && step.BestBefore != all[i-1].BestAfter || (step.Better != nil) != (step.BestAfter < step.BestBefore) {
			t.Errorf("step %d is %+v", i, step)
		}
	}
	if last := all[len(all)-1]; last.BestAfter != board.Count()-play(t, board, line...).Count() {
		t.Errorf("the last step is %+v", last)
	}
	if !slices.ContainsFunc(all, func(step Step) bool { return !step.Proven }) {
		t.Error("with no time at all, everything was called proved")
	}
}

func TestClearable(t *testing.T) {
	pool, random := NewPool(1), seeded(5)
	for range 10 {
		board, err := pool.Clearable(t.Context(), 1, engine.Ladder()[0], random)
		if err != nil || baseline.Exhaustive(board) != 48 {
			t.Errorf("got %s, %v", board, err)
		}
	}
}

func TestWorkThatIsNotWantedIsDropped(t *testing.T) {
	pool, started, ended := NewPool(1), make(chan struct{}), make(chan error)
	go func() {
		ended <- pool.do(t.Context(), largePars, 1, func(s *search) { close(started); <-s.meter.ctx.Done() })
	}()
	<-started
	ctx, cancel := context.WithCancel(t.Context())
	go func() { ended <- pool.do(ctx, largePars, 2, func(*search) { t.Error("dropped work ran") }) }()
	for pool.Waiting() == 0 {
		runtime.Gosched()
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) || pool.Waiting() != 0 {
		t.Errorf("got %v, with %d waiting", err, pool.Waiting())
	}
	pool.Close()
	if err := <-ended; !errors.Is(err, errClosed) {
		t.Errorf("got %v after Close", err)
	}
}

func TestASearchEndsHoweverBusyTheServerIs(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var players sync.WaitGroup
	defer players.Wait()
	defer stop()
	for range 4 * runtime.GOMAXPROCS(0) {
		players.Go(func() {
			for ctx.Err() == nil {
				runtime.Gosched()
			}
		})
	}
	board := engine.Deal(engine.Ladder()[4], seeded(4))
	var result Result
	err := NewPool(1).do(ctx, hints, 1, func(s *search) { result = s.solve(&board, 10*turnLength) })
	if err != nil || result.Cleared == 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

// runOut finishes each job as it gets the one core, and returns them in that order.
func runOut(s *scheduler, jobs []*job) (order []*job) {
	for len(jobs) > 0 {
		j := jobs[slices.IndexFunc(jobs, func(j *job) bool { return j.running })]
		s.leave(j)
		order, jobs = append(order, j), without(jobs, j)
	}
	return order
}

func TestNobodyStarves(t *testing.T) {
	s := &scheduler{workers: 1}
	var jobs []*job
	ask := func(k kind, owner Owner) *job {
		j := newJob(k, owner, func(error) {})
		if s.enter(j) != nil {
			return nil
		}
		jobs = append(jobs, j)
		return j
	}
	flood := func(k kind, owner Owner) { // as a script would
		for range 3 * ownerLimit {
			ask(k, owner)
		}
	}
	flood(largePars, 1)
	if len(jobs) != ownerLimit {
		t.Fatalf("one owner queued %d jobs", len(jobs))
	}
	par, hint := ask(largePars, 2), ask(hints, 3)
	for script := range Owner(5) {
		flood(hints, 10+script)
	}
	order := runOut(s, jobs)
	if at := slices.Index(order, hint); at != 1 {
		t.Errorf("the hint was job %d, want it straight after the one that had the core", at)
	}
	if at := slices.Index(order, par); at > 1+shares[hints] {
		t.Errorf("another owner's par was job %d, want it within one round", at)
	}
}
