package puzzle

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

const (
	// tolerance is how far a puzzle may be from the difficulty that was asked for.
	tolerance = 50
	// Of so many ways to grow a pile, the hardest is kept. That makes a puzzle
	// hard by its traps, and not by its length.
	rivals = 4
	// tries is how many groups are pushed in, at most, to find those rivals.
	tries = 60
)

// Deal makes a new puzzle, within tolerance of a difficulty from
// rules.EasiestPuzzle to rules.HardestPuzzle. Few random boards can be cleared,
// so it builds one from nothing, by playing backwards.
func Deal(difficulty int, random *rand.Rand) rules.Puzzle {
	for {
		d := dealer{solver.Survey{}, random, difficulty}
		if puzzle, ok := d.build(); ok {
			return puzzle
		}
	}
}

type dealer struct {
	survey solver.Survey
	random *rand.Rand
	wanted int
}

// build grows one pile until it is a puzzle, or can grow no more.
func (d dealer) build() (rules.Puzzle, bool) {
	for p := (pile{}); p != nil; {
		from, least := p, math.Inf(1)
		p = nil
		for try, found := 0, 0; try < tries && found < rivals; try++ {
			grown := from.withGroup(d.random)
			if !grown.compact() {
				continue
			}
			board := grown.board()
			if !d.lean(board) {
				continue
			}
			odds := d.survey.Odds(board)
			if !odds.Clearable() {
				continue
			}
			difficulty := 0
			if odds.Chance < 1 {
				difficulty = rules.Difficulty(odds.Chance, odds.Depth)
			}
			if difficulty > d.wanted+tolerance {
				continue
			}
			if difficulty >= d.wanted-tolerance && !odds.Greedy && d.needsThought(board) {
				return rules.Puzzle{Board: board, Difficulty: difficulty}, true
			}
			found++
			if odds.Chance < least {
				p, least = grown, odds.Chance
			}
		}
	}
	return rules.Puzzle{}, false
}

// lean reports whether a board has no more squares than its difficulty calls
// for, and no group so large that it is only padding.
func (d dealer) lean(board engine.Board) bool {
	const largestGroup = 7
	return board.Count() <= 4+d.wanted/50 &&
		!slices.ContainsFunc(board.Moves(), func(at engine.Square) bool { return board.Group(at).Len() > largestGroup })
}

// needsThought reports whether the first move is a real choice, and mostly a wrong one.
func (d dealer) needsThought(board engine.Board) bool {
	choices := len(board.Moves())
	return choices >= 3 && 2*len(working(d.survey, board)) <= choices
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
