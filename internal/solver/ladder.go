package solver

import (
	"context"
	"math/rand/v2"
	"time"

	"example.org/gridmatch/engine"
)

// leastOnFirstSize is how many squares can be cleared on any ladder board of 6x8.
// One random board in nine has fewer, and is over before there is anything to think about.
const leastOnFirstSize = 32

// DealLadder deals a board for the ladder. It needs no pool, since 6x8 is solved
// in a fraction of a millisecond and no other size is searched.
func DealLadder(size engine.Size, random *rand.Rand) engine.Board {
	for {
		b := engine.Deal(size, random)
		if size != engine.Ladder()[0] || Solve(context.Background(), b, time.Second).Cleared >= leastOnFirstSize {
			return b
		}
	}
}
