package check

import (
	"slices"
	"strconv"
	"strings"

	"example.org/gridmatch/engine"
)

// A grid is a board as a program printed it. Unlike an engine.Board, it may have
// floating squares and gaps between its columns.
type grid struct {
	size  engine.Size
	first rune // the first column's label: 'A', '0' or '1'
	cells cells
}

type cells [engine.MaxRows][engine.MaxCols]engine.Symbol

func (g *grid) symbol(at engine.Square) engine.Symbol {
	if !g.size.Contains(at) {
		return engine.Empty
	}
	return g.cells[at.Row][at.Col]
}

// squares lists those that hold a symbol, in reading order.
func (g *grid) squares() (all []engine.Square) {
	for row := range g.size.Rows {
		for col := range g.size.Cols {
			if g.cells[row][col] != engine.Empty {
				all = append(all, engine.Square{Row: row, Col: col})
			}
		}
	}
	return all
}

func (g *grid) count() int { return len(g.squares()) }

func (g *grid) full() bool { return g.count() == g.size.Rows*g.size.Cols }

// same ignores the size, since a program may stop printing columns that are empty.
func (g *grid) same(other grid) bool { return g.cells == other.cells }

func label(first rune, col int) string {
	if first == 'A' {
		return string(rune('A' + col))
	}
	return strconv.Itoa(int(first-'0') + col)
}

// name is what a player types for a square.
func (g *grid) name(at engine.Square) string {
	return strings.ToLower(label('A', at.Row) + label(g.first, at.Col))
}

// narrow reports whether a column's label is one character. A program written for
// one digit cannot be expected to read column 10.
func (g *grid) narrow(col int) bool { return len(label(g.first, col)) == 1 }

var (
	sides    = []engine.Square{{Row: -1}, {Row: 1}, {Col: -1}, {Col: 1}}
	allRound = append([]engine.Square{{Row: -1, Col: -1}, {Row: -1, Col: 1}, {Row: 1, Col: -1}, {Row: 1, Col: 1}}, sides...)
)

// group returns the like squares that can be reached from one by those steps.
func (g *grid) group(at engine.Square, steps []engine.Square) []engine.Square {
	symbol := g.symbol(at)
	if symbol == engine.Empty {
		return nil
	}
	group := []engine.Square{at}
	for i := 0; i < len(group); i++ {
		for _, step := range steps {
			next := engine.Square{Row: group[i].Row + step.Row, Col: group[i].Col + step.Col}
			if g.symbol(next) == symbol && !slices.Contains(group, next) {
				group = append(group, next)
			}
		}
	}
	return group
}

// groups returns every group, however small.
func (g *grid) groups() (all [][]engine.Square) {
	rest := *g
	for _, at := range g.squares() {
		if group := rest.group(at, sides); group != nil {
			all, rest = append(all, group), rest.without(group)
		}
	}
	return all
}

func clearable(group []engine.Square) bool { return len(group) >= engine.MinGroup }

// without leaves holes where the squares were.
func (g *grid) without(squares []engine.Square) grid {
	next := *g
	for _, at := range squares {
		next.cells[at.Row][at.Col] = engine.Empty
	}
	return next
}

// settled returns the board once its squares have fallen and its columns closed up.
func (g *grid) settled() engine.Board {
	code := []byte(strings.Repeat("/"+strings.Repeat(".", g.size.Cols), g.size.Rows)[1:])
	toCol := 0
	for col := range g.size.Cols {
		toRow := g.size.Rows
		for row := g.size.Rows - 1; row >= 0; row-- {
			if symbol := g.cells[row][col]; symbol != engine.Empty {
				toRow--
				code[toRow*(g.size.Cols+1)+toCol] = symbol.String()[0]
			}
		}
		if toRow < g.size.Rows {
			toCol++
		}
	}
	board, _ := engine.ParseBoard(string(code)) // the reader refuses any size that the engine would
	return board
}

// showing returns a board with this grid's labels.
func (g *grid) showing(board engine.Board) grid {
	next := grid{size: board.Size(), first: g.first}
	for row := range next.size.Rows {
		for col := range next.size.Cols {
			next.cells[row][col] = board.Symbol(engine.Square{Row: row, Col: col})
		}
	}
	return next
}
