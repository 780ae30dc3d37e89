package solver

import "math/bits"

// groups lists the moves of a position.
type groups struct {
	up, right plane // squares like the one above them, and the one to their right
	hubs      plane // squares with two like neighbours, in groups not yet listed
}

// find starts the list. A group is a move exactly when it has a hub.
func (g *groups) find(p *position) {
	*g = groups{}
	var previous uint64
	for w := 0; w < words && p.full[w] != 0; w++ {
		full, low, high := p.full[w], p.low[w], p.high[w]
		nextFull, nextLow, nextHigh := p.full.after(w), p.low.after(w), p.high.after(w)
		up := full >> 1 & full &^ ((low ^ low>>1) | (high ^ high>>1))
		right := fromRight(full, nextFull) & full &^ ((low ^ fromRight(low, nextLow)) | (high ^ fromRight(high, nextHigh)))
		g.up[w], g.right[w] = up, right
		g.hubs[w] = twoOf(up, up<<1, right, fromLeft(right, previous))
		previous = right
	}
}

// twoOf returns the bits that are set in two or more of its arguments.
func twoOf(a, b, c, d uint64) uint64 { return a&b | c&d | (a|b)&(c|d) }

func (g *groups) more() bool { return !g.hubs.empty() }

// next takes a group off the list, and returns one of its squares.
func (g *groups) next(group *plane) cell {
	w := 0
	for g.hubs[w] == 0 {
		w++
	}
	at := cell(w*64 + bits.TrailingZeros64(g.hubs[w]))
	g.flood(at, group)
	for w := range words {
		g.hubs[w] &^= group[w]
	}
	return at
}

// flood finds the group of a square.
func (g *groups) flood(at cell, group *plane) {
	*group = plane{}
	group[at/64] = 1 << (at % 64)
	// Most groups lie within one word, so a word is revisited only when the
	// group spills into it.
	for pending := uint(1) << (at / 64); pending != 0; {
		w := bits.TrailingZeros(pending) % words
		pending &= pending - 1
		x, up, right := group[w], g.up[w], g.right[w]
		for before := uint64(0); x != before; {
			x = spread(spread(x, up, right), up, right)
			before, x = x, spread(x, up, right)
		}
		group[w] = x
		if w+1 < words {
			spill := x & right >> lastLane &^ group[w+1]
			if spill != 0 {
				group[w+1] |= spill
				pending |= 1 << (w + 1)
			}
		}
		if w > 0 {
			spill := x << lastLane & g.right[w-1] &^ group[w-1]
			if spill != 0 {
				group[w-1] |= spill
				pending |= 1 << (w - 1)
			}
		}
	}
}

// spread adds the like neighbours of x's squares, within one word.
func spread(x, up, right uint64) uint64 {
	return x | x&up<<1 | x>>1&up | x&right<<lane | x>>lane&right
}
