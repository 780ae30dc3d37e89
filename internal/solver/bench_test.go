package solver

import (
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/baseline"
)

// A score adds up one contender's results.
type score struct {
	time            time.Duration
	cleared, proved int
}

func (s *score) solve(b *testing.B, board engine.Board, budget time.Duration) Result {
	start := time.Now()
	r := Solve(b.Context(), board, budget)
	s.time += time.Since(start)
	checkLine(b, board, r)
	s.cleared += r.Cleared
	if r.Proven {
		s.proved++
	}
	return r
}

func (s *score) report(b *testing.B, name string, base *score) {
	boards := float64(b.N)
	b.ReportMetric(float64(s.cleared)/boards, name+"-mean")
	b.ReportMetric(100*float64(s.proved)/boards, name+"-%proved")
	if s == base {
		b.ReportMetric(1000*s.time.Seconds()/boards, name+"-ms")
	} else {
		b.ReportMetric(s.time.Seconds()/base.time.Seconds(), name+"-time-ratio")
	}
}

// BenchmarkSolve gives each board to the baseline and then to the solver. Up to
// 8x10 both search until they have a proof. Above that the baseline is a beam of
// width 1000, and the solver gets a tenth of the time that it took on that board,
// then all of it. Set the number of boards with -benchtime 200x.
func BenchmarkSolve(b *testing.B) {
	for _, size := range engine.Ladder() {
		b.Run(size.String(), func(b *testing.B) {
			if size.Rows*size.Cols <= alwaysProved {
				compareExhaustive(b, size)
			} else {
				compareBeam(b, size)
			}
			b.ReportMetric(0, "ns/op") // hides the sum of the contenders' times
		})
	}
}

func compareExhaustive(b *testing.B, size engine.Size) {
	var base, solver score
	random := seeded(uint64(size.Rows))
	for b.Loop() {
		board, start := engine.Deal(size, random), time.Now()
		best := baseline.Exhaustive(board)
		base = score{base.time + time.Since(start), base.cleared + best, base.proved + 1}
		if r := solver.solve(b, board, proofBudget); r.Cleared != best {
			b.Errorf("on %s got %d, want %d", board, r.Cleared, best)
		}
	}
	base.report(b, "baseline", &base)
	solver.report(b, "solver", &base)
}

func compareBeam(b *testing.B, size engine.Size) {
	var base, tenth, whole score
	random := seeded(uint64(size.Rows))
	for b.Loop() {
		board, start := engine.Deal(size, random), time.Now()
		best := baseline.Beam(board, 1000)
		took := time.Since(start)
		base.time, base.cleared = base.time+took, base.cleared+best
		if best == board.Count() {
			base.proved++
		}
		tenth.solve(b, board, took/10)
		whole.solve(b, board, took)
	}
	base.report(b, "baseline", &base)
	tenth.report(b, "tenth", &base)
	whole.report(b, "whole", &base)
}

// BenchmarkSmallPar shows the garbage that the commonest request makes.
func BenchmarkSmallPar(b *testing.B) {
	pool, random := NewPool(1), seeded(6)
	defer pool.Close()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := pool.Par(b.Context(), 1, engine.Deal(engine.Ladder()[0], random)); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkWidestSearch fills the beam and the table, and reports all that this
// allocates, which is more than a search ever holds.
func BenchmarkWidestSearch(b *testing.B) {
	b.ReportAllocs()
	board := engine.Deal(engine.Ladder()[4], seeded(7))
	for b.Loop() {
		s := &search{meter: newMeter(b.Context(), nil), weights: tuned}
		s.forget(board.Size())
		s.setRoot(newPosition(&board))
		s.meter.allow(ample)
		s.bound = -1 // so that no full clear ends the search early
		s.sweep(maxWidth)
		for i := range uint64(maxTableWords) {
			s.walk.settled.add(&s.root, i)
		}
	}
}
