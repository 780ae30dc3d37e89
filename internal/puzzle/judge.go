package puzzle

import (
	"context"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// Lost reports whether a puzzle's position can no longer be cleared, which fails it at once.
func Lost(board engine.Board) bool { return !(solver.Survey{}).Odds(board).Clearable() }

// A Failure says what went wrong, and what would have worked.
type Failure struct {
	// Board is the last position that could be cleared. The squares below are on it.
	Board engine.Board
	// Played is the move that failed, or nil if the player gave up.
	Played *engine.Square
	// Stranded are the squares that it put out of reach. With TooFew, they are
	// all that it left of their symbol. Otherwise the best line after it leaves them.
	Stranded []engine.Square
	TooFew   bool
	// Solution is a shortest line that clears Board, so its first move works.
	Solution []engine.Square
}

// Works returns the move that would have worked.
func (f Failure) Works() engine.Square { return f.Solution[0] }

// Explain judges the moves of an attempt that has ended. It returns nil if they solve the puzzle.
func Explain(board engine.Board, line []engine.Square) *Failure {
	survey := solver.Survey{}
	for _, at := range line {
		next, _ := board.Play(at) // it was played
		if !survey.Odds(next).Clearable() {
			f := &Failure{Board: board, Played: &at, Solution: solution(survey, board)}
			f.Stranded, f.TooFew = stranded(board, at, next)
			return f
		}
		board = next
	}
	if board.Count() == 0 {
		return nil
	}
	return &Failure{Board: board, Solution: solution(survey, board)}
}

func solution(survey solver.Survey, board engine.Board) (line []engine.Square) {
	depthAfter := func(at engine.Square) int {
		next, _ := board.Play(at) // it is legal
		return survey.Odds(next).Depth
	}
	for moves := working(survey, board); len(moves) > 0; moves = working(survey, board) {
		at := slices.MinFunc(moves, func(a, b engine.Square) int { return depthAfter(a) - depthAfter(b) })
		line = append(line, at)
		board, _ = board.Play(at) // it is legal
	}
	return line
}

// tooFew returns what a move leaves of its symbol, if that can never be a group.
func tooFew(board engine.Board, at engine.Square) []engine.Square {
	alike := slices.DeleteFunc(rules.LeftBy(board, []engine.Square{at}), func(s engine.Square) bool { return board.Symbol(s) != board.Symbol(at) })
	if len(alike) == 0 || len(alike) >= engine.MinGroup {
		return nil
	}
	return alike
}

// stranded prefers the reason that can be seen without looking ahead.
func stranded(before engine.Board, at engine.Square, after engine.Board) (squares []engine.Square, areTooFew bool) {
	if few := tooFew(before, at); few != nil {
		return few, true
	}
	best := solver.Solve(context.Background(), after, time.Second) // 6x8 is proved in a millisecond
	return rules.LeftBy(before, append([]engine.Square{at}, best.Moves...)), false
}
