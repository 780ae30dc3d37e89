package solver

import (
	"testing"

	"example.org/gridmatch/engine"
)

func TestACrowdedSearchKeepsItsTableSmall(t *testing.T) {
	t.Parallel()
	board := engine.Deal(engine.Ladder()[1], seeded(1))
	p := newPosition(&board)
	for _, crowded := range []bool{true, false} {
		settled := table{staySmall: crowded}
		settled.reset(board.Size().Cols)
		for i := range uint64(100_000) {
			settled.add(&p, mix(i))
		}
		small := len(settled.keys) <= keptTableWords
		if small != crowded || !settled.has(&p, mix(99_999)) {
			t.Errorf("crowded is %v: the table has %d words, and should hold the latest position", crowded, len(settled.keys))
		}
	}
}
