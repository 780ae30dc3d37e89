package solver

import (
	"math/bits"

	"example.org/gridmatch/engine"
)

// A plane has one bit per square. Each column is a lane of 16 bits, filled from
// the bottom, and four lanes make a word. A column holds 14 squares at most, so
// a shift up or down never carries a square into another column's squares.
type plane [words]uint64

const (
	words    = 4
	lane     = 16
	lastLane = 64 - lane

	bottoms = 0x0001_0001_0001_0001
	guards  = 0x8000_8000_8000_8000
)

// A position is a board as bit planes: which squares are full, and the two bits
// of their symbols. Both bits are zero on an empty square.
type position struct{ full, low, high plane }

// A cell is the number of a square's bit in a plane.
type cell uint8

func (c cell) square(size engine.Size) engine.Square {
	return engine.Square{Row: size.Rows - 1 - int(c%lane), Col: int(c / lane)}
}

func newPosition(b *engine.Board) (p position) {
	size := b.Size()
	for col := range size.Cols {
		for height := range size.Rows {
			c := cell(col*lane + height)
			symbol := b.Symbol(c.square(size))
			if symbol != engine.Empty {
				code := uint64(symbol - engine.Hash)
				p.full[c/64] |= 1 << (c % 64)
				p.low[c/64] |= code & 1 << (c % 64)
				p.high[c/64] |= code >> 1 << (c % 64)
			}
		}
	}
	return p
}

func count(x uint64) int { return bits.OnesCount64(x) }

func (p *plane) count() int { return count(p[0]) + count(p[1]) + count(p[2]) + count(p[3]) }

func (p *plane) empty() bool { return p[0]|p[1]|p[2]|p[3] == 0 }

// span returns the first and last columns of a plane that is not empty.
func (p *plane) span() (first, last int) {
	from, to := 0, words-1
	for p[from] == 0 {
		from++
	}
	for p[to] == 0 {
		to--
	}
	return (from*64 + bits.TrailingZeros64(p[from])) / lane, (to*64 + bits.Len64(p[to]) - 1) / lane
}

// clearBefore empties the columns to the left of col.
func (p *plane) clearBefore(col int) {
	for w := range words {
		p[w] &= ^uint64(0) << max(0, col*lane-w*64)
	}
}

// after returns the word that follows word w.
func (p *plane) after(w int) uint64 {
	if w+1 < words {
		return p[w+1]
	}
	return 0
}

// remove clears some squares, lets those above them fall, and closes up.
func (p *position) remove(group *plane) {
	var emptied uint64
	for w := range words {
		gone := group[w]
		if gone == 0 {
			continue
		}
		full, low, high := p.full[w], p.low[w], p.high[w]
		for gone != 0 {
			// Each round takes the lowest square of the group out of all four columns.
			stay := (gone | guards - bottoms) &^ gone &^ guards
			fall := ^(stay | guards)
			full = full&stay | full>>1&fall
			low = low&stay | low>>1&fall
			high = high&stay | high>>1&fall
			gone = gone >> 1 & fall
		}
		emptied |= p.full[w] &^ full & bottoms
		p.full[w], p.low[w], p.high[w] = full, low, high
	}
	if emptied != 0 {
		p.closeUp(group)
	}
}

// closeUp drops the columns that held nothing but the group.
func (p *position) closeUp(group *plane) {
	for w := words - 1; w >= 0; w-- {
		for empty := group[w] &^ p.full[w] & bottoms; empty != 0; {
			bottom := uint64(1) << (bits.Len64(empty) - 1)
			empty &^= bottom
			p.dropColumn(w, bottom-1)
		}
	}
}

// dropColumn removes the first column of word w that is outside stay.
func (p *position) dropColumn(w int, stay uint64) {
	for ; w < words; w++ {
		full, low, high := p.full.after(w), p.low.after(w), p.high.after(w)
		p.full[w] = p.full[w]&stay | fromRight(p.full[w], full)&^stay
		p.low[w] = p.low[w]&stay | fromRight(p.low[w], low)&^stay
		p.high[w] = p.high[w]&stay | fromRight(p.high[w], high)&^stay
		stay = 0
	}
}

// fromRight gives each square of a word the bit of its right-hand neighbour.
func fromRight(word, next uint64) uint64 { return word>>lane | next<<lastLane }

// fromLeft gives each square of a word the bit of its left-hand neighbour.
func fromLeft(word, previous uint64) uint64 { return word<<lane | previous>>lastLane }

// symbols counts the squares of each symbol.
func (p *position) symbols(left int) [4]int {
	var low, high, both int
	for w := 0; w < words && p.full[w] != 0; w++ {
		low += count(p.low[w])
		high += count(p.high[w])
		both += count(p.low[w] & p.high[w])
	}
	return [4]int{left - low - high + both, low - both, high - both, both}
}

// doomed counts the squares whose symbol is too scarce ever to make a group,
// which is a lower bound on what any line leaves.
func doomed(symbols [4]int) (n int) {
	for _, squares := range &symbols {
		if squares < engine.MinGroup {
			n += squares
		}
	}
	return n
}

// hash mixes a position into 64 bits. No proof relies on it.
func (p *position) hash() (h uint64) {
	for w := 0; w < words && p.full[w] != 0; w++ {
		low, high := p.packed(w)
		h = mix(mix(h^low) ^ high)
	}
	return h
}

func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// packed returns all that the three planes say of four columns, in two words: a
// bit just above each column marks its height.
func (p *position) packed(w int) (low, high uint64) {
	return p.low[w], p.high[w] | (p.full[w] + bottoms)
}
