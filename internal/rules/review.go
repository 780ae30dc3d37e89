package rules

import (
	"slices"

	"example.org/gridmatch/engine"
)

// A Review is the solver's verdict on each move of a game that was not undone.
type Review []Verdict

// A Verdict judges one move. Its JSON form is stored.
type Verdict struct {
	At engine.Square `json:"at"`
	// BestBefore and BestAfter are the best final score of the whole game that
	// was still possible before and after the move.
	BestBefore int            `json:"before"`
	BestAfter  int            `json:"after"`
	Better     *engine.Square `json:"better,omitempty"` // keeps BestBefore in reach; nil if At does
	Proven     bool           `json:"proven,omitempty"` // both figures are proved
	// Stranded are the squares, on the board before the move, that the best line
	// after it leaves and the better line clears.
	Stranded []engine.Square `json:"stranded,omitempty"`
}

// Lost returns how many squares the move put out of reach.
func (v Verdict) Lost() int { return v.BestBefore - v.BestAfter }

// Worst returns the index of the move that lost the most, or -1 if none lost any.
func (r Review) Worst() int {
	worst, most := -1, 0
	for i, verdict := range r {
		if verdict.Lost() > most {
			worst, most = i, verdict.Lost()
		}
	}
	return worst
}

// Explained reports whether the review says what its losing moves stranded. A stored one may not.
func (r Review) Explained() bool { return r.Worst() < 0 || len(r[r.Worst()].Stranded) > 0 }

// Stranded returns the squares of a board that one line leaves and a better one clears.
func Stranded(board engine.Board, played, better []engine.Square) []engine.Square {
	anyway := LeftBy(board, better)
	return slices.DeleteFunc(LeftBy(board, played), func(at engine.Square) bool { return slices.Contains(anyway, at) })
}

// LeftBy returns the squares of a board that a legal line does not clear, by
// their places on that board and in reading order.
func LeftBy(board engine.Board, line []engine.Square) []engine.Square {
	size := board.Size()
	columns := make([][]engine.Square, size.Cols) // of first places, from the bottom
	for col := range columns {
		for row := size.Rows - 1; board.Symbol(engine.Square{Row: row, Col: col}) != engine.Empty; row-- {
			columns[col] = append(columns[col], engine.Square{Row: row, Col: col})
		}
	}
	for _, at := range line {
		group := board.Group(at)
		var next [][]engine.Square
		for col, column := range columns {
			var stay []engine.Square
			for height, first := range column {
				if !group.Has(engine.Square{Row: size.Rows - 1 - height, Col: col}) {
					stay = append(stay, first)
				}
			}
			if stay != nil {
				next = append(next, stay)
			}
		}
		columns = next
		board, _ = board.Play(at) // it is legal
	}
	left := slices.Concat(columns...)
	slices.SortStableFunc(left, func(a, b engine.Square) int { return a.Row - b.Row })
	return left
}
