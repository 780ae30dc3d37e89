package puzzle

import (
	"math/rand/v2"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// tolerance is how far a puzzle may be from the difficulty that was asked for.
const tolerance = 50

// Deal makes a new puzzle, within tolerance of a difficulty from
// rules.EasiestPuzzle to rules.HardestPuzzle. Few random boards can be cleared,
// so it grows one from nothing, by playing backwards.
func Deal(difficulty int, random *rand.Rand) rules.Puzzle {
	for {
		d := dealer{solver.Survey{}, random, difficulty}
		for next, grew := d.grow(nil); grew; next, grew = d.grow(next.pile) {
			if next.ready {
				return rules.Puzzle{Board: next.board(), Difficulty: next.difficulty}
			}
		}
	}
}

type dealer struct {
	survey solver.Survey
	random *rand.Rand
	wanted int
}

// A draft is a pile that can be cleared.
type draft struct {
	pile
	difficulty int
	ready      bool // it is the puzzle that was wanted
}

// grow tries several ways to add a group, and keeps the hardest. So a puzzle is
// hard by its traps, and not by its length.
func (d dealer) grow(from pile) (best draft, grew bool) {
	const tries, rivals = 240, 16
	for try, found := 0, 0; try < tries && found < rivals; try++ {
		next, ok := d.weigh(from.withGroup(d.random))
		if !ok {
			continue
		}
		if next.ready {
			return next, true
		}
		if found++; !grew || next.difficulty > best.difficulty {
			best, grew = next, true
		}
	}
	return best, grew
}

// weigh returns false for a pile that cannot become the puzzle.
func (d dealer) weigh(p pile) (draft, bool) {
	if !p.compact() {
		return draft{}, false
	}
	board := p.board()
	if !d.lean(board) {
		return draft{}, false
	}
	odds := d.survey.Odds(board)
	if !odds.Clearable() {
		return draft{}, false
	}
	difficulty := rules.Difficulty(min(odds.Chance, 0.9), odds.Depth) // a certain clear has no odds
	ready := difficulty >= d.wanted-tolerance && !odds.Greedy && d.needsThought(board)
	return draft{p, difficulty, ready}, difficulty <= d.wanted+tolerance
}

// lean reports whether a board has no more squares than its difficulty calls
// for, and no group so large that it is only padding.
func (d dealer) lean(board engine.Board) bool {
	const largestGroup = 7
	return board.Count() <= 4+d.wanted/50 &&
		!slices.ContainsFunc(board.Moves(), func(at engine.Square) bool { return board.Group(at).Len() > largestGroup })
}

// needsThought reports whether the first move is a real choice, and mostly a
// wrong one. Past the easiest puzzles, counting symbols must not be enough to choose.
func (d dealer) needsThought(board engine.Board) bool {
	const trapsFrom = 800
	moves, right := board.Moves(), working(d.survey, board)
	isTrap := func(at engine.Square) bool { return !slices.Contains(right, at) && tooFew(board, at) == nil }
	return len(moves) >= 3 && 2*len(right) <= len(moves) && (d.wanted < trapsFrom || slices.ContainsFunc(moves, isTrap))
}

// working returns the moves after which a board can still be cleared.
func working(survey solver.Survey, board engine.Board) (moves []engine.Square) {
	for _, at := range board.Moves() {
		next, _ := board.Play(at) // it is legal
		if survey.Odds(next).Clearable() {
			moves = append(moves, at)
		}
	}
	return moves
}
