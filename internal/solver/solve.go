// Package solver finds the best line from a position, and shares a server's
// cores between the players who ask for one. See docs/solver.md.
package solver

import (
	"context"
	"math"
	"sync"
	"time"

	"example.org/gridmatch/engine"
)

const (
	maxSquares = engine.MaxRows * engine.MaxCols

	// alwaysProved is the most squares at which exhaustive search is always quick.
	alwaysProved = 8 * 10
)

// A Result is the best line that a search found.
type Result struct {
	Moves   []engine.Square // legal, and played until no move is left
	Cleared int             // the squares that Moves clears
	Proven  bool            // no line clears more
	Hurried bool            // a crowd cut this search for par short
}

// Solve searches on one core, in under 256 MB, until it has a proof or the
// budget or ctx ends. However soon that is, the line is complete.
func Solve(ctx context.Context, b engine.Board, budget time.Duration) Result {
	s := newSearch(newMeter(ctx, nil))
	defer s.release()
	return s.solve(&b, budget)
}

// A search looks for the line from its root that leaves the fewest squares.
type search struct {
	meter   meter
	weights *weights

	root    position
	squares int    // at the root
	fewest  int    // squares that the best line leaves
	bound   int    // no line leaves fewer
	line    []cell // the best line

	beam beam
	walk walk
}

// Small searches are reused, so that the boards most often played make no garbage.
var searches = sync.Pool{New: func() any { return new(search) }}

func newSearch(m meter) *search {
	s := searches.Get().(*search)
	s.meter, s.weights = m, tuned
	return s
}

// release keeps a search for reuse, without any part that has grown large.
func (s *search) release() {
	s.meter, s.walk.settled.staySmall = meter{}, false
	if len(s.beam.chunks) > 8 || cap(s.beam.seen) > 1<<14 {
		s.beam = beam{}
	}
	if cap(s.walk.settled.keys) > keptTableWords {
		s.walk.settled = table{}
	}
	searches.Put(s)
}

func (s *search) solve(b *engine.Board, budget time.Duration) Result {
	s.forget(b.Size())
	s.run(newPosition(b), budget)
	result := Result{Cleared: s.squares - s.fewest, Proven: s.proven()}
	if len(s.line) > 0 {
		result.Moves = make([]engine.Square, len(s.line))
	}
	for i, at := range s.line {
		result.Moves[i] = at.square(b.Size())
	}
	return result
}

// forget readies the search for a new game.
func (s *search) forget(size engine.Size) {
	s.fewest, s.beam.sweeps = math.MaxInt, 0
	s.walk.settled.reset(size.Cols)
}

func (s *search) proven() bool { return s.fewest <= s.bound }

func (s *search) setRoot(root position) {
	s.root, s.squares, s.line = root, root.full.count(), s.line[:0]
	s.bound = doomed(root.symbols(s.squares))
	var moves groups
	moves.find(&root)
	if !moves.more() {
		s.fewest, s.bound = s.squares, s.squares
	}
}

// run looks for a line from root that leaves less than s.fewest. It leaves
// s.line empty if it finds none.
func (s *search) run(root position, budget time.Duration) {
	s.setRoot(root)
	s.meter.allow(budget)
	for width := 1; !s.proven(); {
		began, ticks := s.meter.remaining(), s.meter.ticks
		s.sweep(width)
		if s.proven() || s.meter.stopped {
			return
		}
		took := began - s.meter.remaining()
		s.exhaust(exactQuota(s.squares, s.meter.ticks-ticks))
		if s.meter.stopped {
			return
		}
		// A sweep that is cut short finds nothing, so the next must fit the time left.
		fits := 0.9 * float64(s.meter.remaining()) / float64(max(took, 1))
		width = min(max(1, int(float64(width)*min(2, fits))), maxWidth)
	}
}

// exactQuota is how many positions the exhaustive search may look at after the
// beam has looked at some. The more squares, the less hope it has of ending.
func exactQuota(squares, swept int) int {
	switch {
	case squares <= alwaysProved:
		return 64 * swept
	case squares <= 100:
		return 8 * swept
	default:
		return swept/4 + maxMoves // enough to settle a board with one way to go
	}
}
