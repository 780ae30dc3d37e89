package puzzle

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"example.org/gridmatch/engine"
)

// No puzzle is larger than the ladder's first board.
const maxRows, maxCols = 6, 8

// A pile is a position that is being built: its columns from the left, each
// from the bottom, in the letters of a board's code.
type pile []string

// withGroup plays a random move backwards: it pushes a group into the pile,
// which lifts squares and may part columns.
func (p pile) withGroup(random *rand.Rand) pile {
	letter := []byte{"abcd"[random.IntN(4)]}
	left := []int{3, 3, 3, 3, 4, 4, 4, 5}[random.IntN(8)]
	p = slices.Clone(p)
	col := random.IntN(len(p) + 1)
	touch := 0 // a height at which this column's part meets the last one's
	if col < len(p) {
		touch = random.IntN(len(p[col]) + 1)
	}
	for ; left > 0; col++ {
		squares := 1 + random.IntN(min(left, 3))
		height := max(0, touch-random.IntN(squares))
		if col == len(p) || height == 0 && random.IntN(4) == 0 {
			p = slices.Insert(p, col, "")
		}
		height = min(height, len(p[col]))
		p[col] = p[col][:height] + string(bytes.Repeat(letter, squares)) + p[col][height:]
		touch, left = height+random.IntN(squares), left-squares
	}
	if random.IntN(2) == 0 { // groups go in from the left, which must be no clue
		slices.Reverse(p)
	}
	return p
}

func (p pile) rows() (rows int) {
	for _, column := range p {
		rows = max(rows, len(column))
	}
	return rows
}

// compact reports whether the pile fits a board and can be taken in at a
// glance: it is neither a tower nor a strip, and has no deep gaps.
func (p pile) compact() bool {
	rows, cols, squares := p.rows(), len(p), 0
	for col, column := range p {
		squares += len(column)
		if col > 0 && max(len(column)-len(p[col-1]), len(p[col-1])-len(column)) > 3 {
			return false
		}
	}
	return rows <= maxRows && cols <= maxCols && rows <= cols+1 && cols <= rows+3 && 3*squares >= 2*rows*cols
}

func (p pile) board() engine.Board {
	var code []byte
	for height := p.rows() - 1; height >= 0; height-- {
		for _, column := range p {
			if height < len(column) {
				code = append(code, column[height])
			} else {
				code = append(code, '.')
			}
		}
		code = append(code, '/')
	}
	board, _ := engine.ParseBoard(string(code[:len(code)-1])) // a compact pile is a settled board
	return board
}
