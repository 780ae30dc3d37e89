package solver

import (
	"flag"
	"math"
	"testing"

	"example.org/gridmatch/engine"
)

var tuneBoards = flag.Int("tune", 0, "search for better weights, on this many boards")

// BenchmarkTune prints weights for evaluate.go, starting from those in use. It
// plays each board twice, with every weight nudged at random one way and then
// the other, and moves the weights towards the better game.
func BenchmarkTune(b *testing.B) {
	if *tuneBoards == 0 {
		b.Skip("run with -tune 25000")
	}
	const width, rate = 8, 0.03
	nudges := tally{stuck: 20, single: 20, footing: 40, columns: 40}
	random := seeded(1 << 32) // apart from the boards that BenchmarkSolve measures
	s := newSearch(newMeter(b.Context(), nil))
	defer s.release()

	var drift, nudge offset
	loss := func(board engine.Board, way float64) float64 {
		trial := drift
		trial.add(&nudge, way)
		s.weights = blend(trial.applied())
		s.forget(board.Size())
		s.setRoot(newPosition(&board))
		s.meter.allow(ample)
		s.sweep(width)
		return math.Log(float64(2 + s.fewest)) // the last few squares matter most
	}
	for n := range *tuneBoards {
		board := engine.Deal(engine.Ladder()[2+n%3], random)
		for i := range nudge {
			nudge[i] = float64(nudges[i%tallies]) * float64(2*random.IntN(2)-1)
		}
		cooling := 1 - float64(n)/float64(*tuneBoards)
		drift.add(&nudge, rate*cooling*(loss(board, -1)-loss(board, 1)))
	}
	many, few := drift.applied()
	b.Logf("opening %v, ending %v", many, few)
}

// An offset is a change to each weight of opening, then of ending.
type offset [2 * len(opening) * tallies]float64

func (o *offset) add(other *offset, scale float64) {
	for i := range o {
		o[i] += scale * other[i]
	}
}

func (o *offset) applied() (many, few weighting) {
	many, few = opening, ending
	half := len(o) / 2
	for i := range half {
		many[i/tallies][i%tallies] += int32(math.Round(o[i]))
		few[i/tallies][i%tallies] += int32(math.Round(o[half+i]))
	}
	return many, few
}
