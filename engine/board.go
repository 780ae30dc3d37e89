// Package engine holds the rules of GridMatch: boards, moves, the undo list and
// the ladder of sizes. It has no clock and does no I/O, and its values never
// change once made, so they can be shared between goroutines.
package engine

import (
	"fmt"
	"math/rand/v2"
)

// A Board is one position. Boards can be compared with == and used as map keys.
type Board struct {
	rows, cols uint8
	cells      [MaxCols][MaxRows]Symbol // by column, since squares fall and slide in columns
}

// Deal fills a board with symbols drawn from random, and deals again until
// there is a legal move. It panics on a size that no such board has.
func Deal(size Size, random *rand.Rand) Board {
	if size.check() != nil || size.Rows*size.Cols < MinGroup {
		panic("engine: cannot deal a board of size " + size.String())
	}
	b := Board{rows: uint8(size.Rows), cols: uint8(size.Cols)}
	for !b.HasMove() {
		for row := range size.Rows {
			for col := range size.Cols {
				b.cells[col][row] = Hash + Symbol(random.IntN(4))
			}
		}
	}
	return b
}

// Size returns the size that the board started with.
func (b Board) Size() Size { return Size{int(b.rows), int(b.cols)} }

// Symbol returns what a square holds. Everything off the board is Empty.
func (b Board) Symbol(at Square) Symbol { return b.symbol(at) }

// symbol saves the inner loops a copy of the board.
func (b *Board) symbol(at Square) Symbol {
	if uint(at.Row) >= MaxRows || uint(at.Col) >= MaxCols {
		return Empty
	}
	return b.cells[at.Col][at.Row]
}

// Count returns the number of squares that hold a symbol.
func (b Board) Count() int {
	n := 0
	for col := range b.cols {
		for _, symbol := range &b.cells[col] {
			if symbol != Empty {
				n++
			}
		}
	}
	return n
}

// Play returns the board after clearing the group at a square. The error for an
// illegal move is written for the player.
func (b Board) Play(at Square) (Board, error) {
	if !b.Size().Contains(at) {
		return b, fmt.Errorf("%s is off the board: rows are A to %c and columns are A to %c",
			at, 'A'+b.rows-1, 'A'+b.cols-1)
	}
	group := b.Group(at)
	switch n := group.Len(); {
	case n == 0:
		return b, fmt.Errorf("%s is an empty square", at)
	case n < MinGroup:
		return b, fmt.Errorf("%s is a group of only %d: a move needs %d or more", at, n, MinGroup)
	}
	return b.without(group), nil
}

func (b *Board) without(group Group) Board {
	next := Board{rows: b.rows, cols: b.cols}
	bottom, toCol := int(b.rows)-1, 0
	for col := range int(b.cols) {
		toRow := bottom
		for row := bottom; row >= 0; row-- {
			symbol := b.cells[col][row]
			if symbol != Empty && group.columns[col]>>row&1 == 0 {
				next.cells[toCol][toRow] = symbol
				toRow--
			}
		}
		if toRow != bottom {
			toCol++
		}
	}
	return next
}
