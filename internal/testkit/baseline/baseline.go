// Package baseline is the plain solver that the real one is checked and measured
// against: arrays, a flood fill, exhaustive search and a beam search. Only tests
// use it. Making it faster would change what the benchmark's ratios mean.
package baseline

import (
	"cmp"
	"slices"

	"example.org/gridmatch/engine"
)

// Exhaustive returns the most squares that any line clears.
func Exhaustive(start engine.Board) int {
	b := convert(start)
	return exact(b, b.squares(), map[board]int{})
}

// Beam returns the most squares that a beam search of this width clears.
func Beam(start engine.Board, width int) int { return beam(convert(start), width) }

// board holds columns from the left, each from the bottom; 0 is empty.
type board [16][14]uint8

func convert(from engine.Board) (b board) {
	size := from.Size()
	for row := range size.Rows {
		for col := range size.Cols {
			b[col][size.Rows-1-row] = uint8(from.Symbol(engine.Square{Row: row, Col: col}))
		}
	}
	return b
}

// groups calls visit with every group; the slice is reused between calls.
func (b *board) groups(visit func(group [][2]int8)) {
	var seen [16][14]bool
	var buf [16 * 14][2]int8
	for c := 0; c < 16 && b[c][0] != 0; c++ {
		for h := 0; h < 14 && b[c][h] != 0; h++ {
			if seen[c][h] {
				continue
			}
			seen[c][h] = true
			group := append(buf[:0], [2]int8{int8(c), int8(h)})
			for i := 0; i < len(group); i++ {
				for _, d := range [4][2]int8{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
					x, y := group[i][0]+d[0], group[i][1]+d[1]
					if x >= 0 && x < 16 && y >= 0 && y < 14 && !seen[x][y] && b[x][y] == b[c][h] {
						seen[x][y] = true
						group = append(group, [2]int8{x, y})
					}
				}
			}
			visit(group)
		}
	}
}

func (b board) without(group [][2]int8) (next board) {
	for _, p := range group {
		b[p[0]][p[1]] = 0
	}
	c := 0
	for _, column := range b {
		h := 0
		for _, square := range column {
			if square != 0 {
				next[c][h] = square
				h++
			}
		}
		if h > 0 {
			c++
		}
	}
	return next
}

func (b *board) squares() (n int) {
	b.groups(func(g [][2]int8) { n += len(g) })
	return n
}

func exact(b board, left int, memo map[board]int) int {
	best, known := memo[b]
	if known {
		return best
	}
	b.groups(func(g [][2]int8) {
		if len(g) >= engine.MinGroup && best < left {
			best = max(best, len(g)+exact(b.without(g), left-len(g), memo))
		}
	})
	memo[b] = best
	return best
}

// beam keeps, at each depth, the boards with the fewest squares outside any
// removable group.
func beam(start board, width int) int {
	type node struct {
		board
		left, stuck int
	}
	total := start.squares()
	fewest := total
	for level := []node{{start, total, 0}}; len(level) > 0 && fewest > 0; {
		seen := map[board]bool{}
		var next []node
		for _, n := range level {
			n.groups(func(g [][2]int8) {
				if len(g) < engine.MinGroup {
					return
				}
				child := node{board: n.without(g), left: n.left - len(g)}
				if seen[child.board] {
					return
				}
				seen[child.board] = true
				child.groups(func(g [][2]int8) {
					if len(g) < engine.MinGroup {
						child.stuck += len(g)
					}
				})
				fewest = min(fewest, child.left)
				if child.stuck < child.left {
					next = append(next, child)
				}
			})
		}
		slices.SortStableFunc(next, func(a, b node) int { return cmp.Compare(a.stuck, b.stuck) })
		level = next[:min(width, len(next))]
	}
	return total - fewest
}
