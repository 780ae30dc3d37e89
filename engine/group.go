package engine

import "math/bits"

// MinGroup is the size of the smallest group that a move can clear.
const MinGroup = 3

// A Group is a set of like squares joined up, down, left or right. Groups can
// be compared with ==.
type Group struct {
	columns [MaxCols]uint16 // one bit per row
}

// Has reports whether a square is in the group.
func (g Group) Has(at Square) bool { return g.has(at) }

func (g *Group) has(at Square) bool {
	return uint(at.Col) < MaxCols && uint(at.Row) < MaxRows && g.columns[at.Col]>>at.Row&1 != 0
}

// Len returns the number of squares in the group.
func (g Group) Len() int {
	n := 0
	for _, column := range g.columns {
		n += bits.OnesCount16(column)
	}
	return n
}

// Group returns the group that a square belongs to, however small. It has no
// squares if that one is empty.
func (b Board) Group(at Square) Group {
	var group Group
	symbol := b.symbol(at)
	if symbol != Empty {
		b.flood(&group, at, symbol)
	}
	return group
}

// flood adds the squares that group lacks, and returns how many those were.
func (b *Board) flood(group *Group, at Square, symbol Symbol) int {
	if b.symbol(at) != symbol || group.has(at) {
		return 0
	}
	group.columns[at.Col] |= 1 << at.Row
	n := 1
	for _, next := range at.neighbours() {
		n += b.flood(group, next, symbol)
	}
	return n
}

func (s Square) neighbours() [4]Square {
	return [4]Square{{s.Row - 1, s.Col}, {s.Row + 1, s.Col}, {s.Row, s.Col - 1}, {s.Row, s.Col + 1}}
}

// Moves returns the first square, in reading order, of every group that can be
// cleared.
func (b Board) Moves() []Square {
	var moves []Square
	var seen Group
	for row := range int(b.rows) {
		for col := range int(b.cols) {
			at := Square{row, col}
			symbol := b.symbol(at)
			if symbol != Empty && b.flood(&seen, at, symbol) >= MinGroup {
				moves = append(moves, at)
			}
		}
	}
	return moves
}

// HasMove reports whether any group can be cleared.
func (b Board) HasMove() bool {
	// Every group of three or more has a square with two like neighbours.
	for col := range int(b.cols) {
		for row := range int(b.rows) {
			at, like := Square{row, col}, 0
			symbol := b.symbol(at)
			if symbol == Empty {
				continue
			}
			for _, next := range at.neighbours() {
				if b.symbol(next) == symbol {
					like++
				}
			}
			if like >= 2 {
				return true
			}
		}
	}
	return false
}
