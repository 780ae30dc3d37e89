package puzzle_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
)

// hopeful reports whether some line of so many moves avoids plain defeat: no
// move left, or too few of a symbol for a group.
func hopeful(b engine.Board, moves int) bool {
	if tooFew(b) {
		return false
	}
	if b.Count() == 0 || moves == 0 {
		return b.Count() == 0 || b.HasMove()
	}
	return slices.ContainsFunc(b.Moves(), func(at engine.Square) bool { return hopeful(after(b, at), moves-1) })
}

// A sight says whether a player would accept the position that a move leads to.
type sight func(engine.Board) bool

func lookingAhead(moves int) sight {
	return func(next engine.Board) bool { return moves == 0 || hopeful(next, moves-1) }
}

func perfect(next engine.Board) bool { return !puzzle.Lost(next) }

// choose takes any move that looks sound. A position that is not lost has one.
func (s sight) choose(b engine.Board, random *rand.Rand) engine.Square {
	moves := b.Moves()
	random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	return moves[slices.IndexFunc(moves, func(at engine.Square) bool { return s(after(b, at)) })]
}

func (s sight) solves(b engine.Board, random *rand.Rand) bool {
	for b.Count() > 0 && !puzzle.Lost(b) {
		b = after(b, s.choose(b, random))
	}
	return b.Count() == 0
}

// TestRatingsMeasureSkill prints the table in docs/puzzles.md when run with -v.
func TestRatingsMeasureSkill(t *testing.T) {
	t.Parallel()
	const settling = 30
	below := 0
	for _, player := range []struct {
		name    string
		sight   sight
		puzzles int
		inRange bool
	}{
		{"looks 0 ahead", lookingAhead(0), 100, false},
		{"looks 2 ahead", lookingAhead(2), 150, true},
		{"looks 4 ahead", lookingAhead(4), 150, true},
		{"perfect", perfect, 10, false},
	} {
		random, rating := rand.New(rand.NewPCG(28, 3)), rules.NewRating()
		var settled rules.Rating
		for range settling + *scale*player.puzzles {
			p := puzzle.Deal(rating.NextDifficulty(), random)
			rating = rating.After(p.Difficulty, player.sight.solves(p.Board, random), time.Time{})
			if rating.Tried == settling {
				settled = rating
			}
		}
		solved := 100 * (rating.Solved - settled.Solved) / (rating.Tried - settling)
		t.Logf("| %s | %d | %d after %d | %d%% |", player.name, settled.Points, rating.Points, rating.Tried, solved)
		if rating.Points <= below || player.inRange && (solved < 55 || solved > 80) {
			t.Errorf("%s has %d, after a weaker player's %d, and solves %d%%", player.name, rating.Points, below, solved)
		}
		below = rating.Points
	}
}
