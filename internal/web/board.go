package web

import (
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
)

// A mark says why a square stands out. It is also the square's class in the stylesheet.
type mark string

const (
	played   mark = "played"
	better   mark = "better"
	stranded mark = "stranded"
)

// A tile is one square as it is drawn.
type tile struct {
	Kind   string // the square's letter in a board code, or "" if it is empty
	Symbol string
	Mark   mark
}

// A boardView is a board as a table, so that a screen reader can move around it.
type boardView struct {
	Size    engine.Size
	Columns []string
	Rows    []boardRow
}

type boardRow struct {
	Letter string
	Tiles  []tile
}

// tileKinds is indexed by engine.Symbol.
var tileKinds = [...]string{"", "a", "b", "c", "d"}

func letter(i int) string { return string(rune('A' + i)) }

// A place is a square's number in reading order, which is how the script finds it.
type place int

func placeOf(at engine.Square, size engine.Size) place { return place(at.Row*size.Cols + at.Col) }

// groupAt returns the places that a move would clear.
func groupAt(board engine.Board, at engine.Square) (places []place) {
	size, group := board.Size(), board.Group(at)
	for row := range size.Rows {
		for col := range size.Cols {
			square := engine.Square{Row: row, Col: col}
			if group.Has(square) {
				places = append(places, placeOf(square, size))
			}
		}
	}
	return places
}

// marks are the squares that stand out. Where two overlap, the later field shows.
type marks struct {
	Stranded []place `json:"stranded,omitempty"`
	Played   []place `json:"played,omitempty"`
	Better   []place `json:"better,omitempty"`
}

func (m marks) at(p place) mark {
	switch {
	case slices.Contains(m.Better, p):
		return better
	case slices.Contains(m.Played, p):
		return played
	case slices.Contains(m.Stranded, p):
		return stranded
	}
	return ""
}

func drawBoard(board engine.Board, marked marks) boardView {
	view := boardView{Size: board.Size()}
	for col := range view.Size.Cols {
		view.Columns = append(view.Columns, letter(col))
	}
	for row := range view.Size.Rows {
		tiles := make([]tile, view.Size.Cols)
		for col := range tiles {
			at := engine.Square{Row: row, Col: col}
			symbol := board.Symbol(at)
			if symbol != engine.Empty {
				tiles[col] = tile{tileKinds[symbol], symbol.String(), marked.at(placeOf(at, view.Size))}
			}
		}
		view.Rows = append(view.Rows, boardRow{letter(row), tiles})
	}
	return view
}

// A thumbnail is a small board: one SVG path for each kind of tile, filled with that tile's pattern.
type thumbnail struct {
	Size  engine.Size
	Paths map[string]string
}

func drawThumbnail(board engine.Board) thumbnail {
	size := board.Size()
	var paths [len(tileKinds)]strings.Builder
	for row := range size.Rows {
		for col := range size.Cols {
			symbol := board.Symbol(engine.Square{Row: row, Col: col})
			if symbol != engine.Empty {
				fmt.Fprintf(&paths[symbol], "M%d %dh1v1h-1z", col, row)
			}
		}
	}
	small := thumbnail{Size: size, Paths: map[string]string{}}
	for symbol := engine.Hash; symbol <= engine.At; symbol++ {
		small.Paths[tileKinds[symbol]] = paths[symbol].String()
	}
	return small
}
