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

const maxSquares = engine.MaxRows * engine.MaxCols

// A Result is the best line that a search found.
type Result struct {
	Moves   []engine.Square // legal, and played until no move is left
	Cleared int             // the squares that Moves clears
	Proven  bool            // no line clears more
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
	meter meter

	root    position
	squares int    // at the root
	fewest  int    // squares that the best line leaves
	bound   int    // no line leaves fewer
	line    []cell // the best line

	beam    beam
	settled table // positions from which no line leaves less than fewest
	path    [maxSquares / engine.MinGroup]cell
	quota   int
}

// Small searches are reused, so that the boards most often played make no garbage.
var searches = sync.Pool{New: func() any { return new(search) }}

func newSearch(m meter) *search {
	s := searches.Get().(*search)
	s.meter = m
	return s
}

// release keeps a search for reuse, without any part that has grown large.
func (s *search) release() {
	s.meter = meter{}
	if s.beam.width > 256 {
		s.beam = beam{}
	}
	if cap(s.settled.keys) > 1<<18 {
		s.settled = table{}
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
	s.fewest = math.MaxInt
	s.settled.reset(size.Cols)
}

func (s *search) proven() bool { return s.fewest <= s.bound }

// run looks for a line from root that leaves less than s.fewest. It leaves
// s.line empty if it finds none.
func (s *search) run(root position, budget time.Duration) {
	s.root, s.squares, s.line = root, root.full.count(), s.line[:0]
	s.bound = doomed(root.symbols(s.squares))
	var moves groups
	if moves.find(&root); !moves.more() {
		s.fewest, s.bound = s.squares, s.squares
	}
	s.meter.allow(budget)
	for width := 1; !s.proven(); width = min(width*4, maxWidth) {
		before := s.meter.ticks
		s.sweep(width)
		if s.proven() || s.meter.stopped {
			return
		}
		if width == maxWidth {
			s.exhaust(math.MaxInt / 2)
			return
		}
		s.exhaust((s.meter.ticks - before) * exactShare(s.squares) / 16)
	}
}

// exactShare is the exhaustive search's work for every 16 parts of the beam's.
func exactShare(squares int) int {
	switch {
	case squares <= 48:
		return 1024
	case squares <= 80:
		return 128
	case squares <= 100:
		return 16
	default:
		return 1
	}
}
