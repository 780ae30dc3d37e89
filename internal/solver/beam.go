package solver

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// maxWidth and maxNodes bound the beam's memory.
	maxWidth = 1 << 14
	maxNodes = 1 << 19

	chunkNodes = 1 << 8

	noise = 200 // about the cost of one stuck square
)

// A beam holds the positions that wait to be expanded, in one layer for each
// number of squares left. Positions in a layer compare like with like, and
// every move order that reaches a position reaches it in the same layer.
type beam struct {
	width  int
	sweeps uint64
	layers [maxSquares + 1]layer
	spare  [][]candidate // the storage of finished layers
	seen   []uint64      // hashes: a collision loses a candidate, never a proof
	trail  []link        // how each expanded position was reached

	chunks []*[chunkNodes]node // grows without copying
	used   int32
	free   []int32
}

type layer struct {
	candidates []candidate
	cutoff     int32 // a cost this high is known not to make the cut
}

type candidate struct{ cost, node int32 }

type node struct {
	position
	from link
}

// A link is a move in the low byte, under the place in the trail of the position
// that it was played from.
type link uint32

// sweep searches from the root, keeping the most promising positions of each
// layer. It can improve the best line, but proves nothing.
func (s *search) sweep(width int) {
	b := &s.beam
	b.reset(width, s.squares)
	b.add(s.squares, 0, &s.root, 0)
	for left := s.squares; left > 0; left-- {
		l := &b.layers[left]
		b.trim(l)
		for _, c := range l.candidates {
			// The narrowest sweep always ends, so that there is always a line.
			if !s.proven() && (!s.meter.stopped || width == 1) {
				s.expand(b.node(c.node), left)
			}
			b.free = append(b.free, c.node)
		}
		if l.candidates != nil {
			b.spare, l.candidates = append(b.spare, l.candidates[:0]), nil
		}
	}
}

func (s *search) expand(parent *node, left int) {
	b := &s.beam
	here := link(len(b.trail)) << 8
	b.trail = append(b.trail, parent.from)
	var moves groups
	var group plane
	for moves.find(&parent.position); moves.more(); {
		from := here | link(moves.next(&group))
		child, left := parent.position, left-group.count()
		child.remove(&group)
		s.meter.tick()
		lost, hash := doomed(child.symbols(left)), child.hash()
		if lost >= s.fewest || !b.isNew(hash) {
			continue
		}
		cost, alive := s.weights[left].evaluate(child)
		// A little noise, new in each sweep, keeps it from repeating the last one's errors.
		cost += int32(lost)*doomedCost + int32(mix(hash+b.sweeps)%noise)
		switch {
		case !alive && left < s.fewest:
			s.fewest, s.line = left, b.line(s.line[:0], from)
		case alive && cost < b.layers[left].cutoff:
			b.add(left, cost, &child, from)
		}
	}
}

func (b *beam) reset(width, squares int) {
	b.sweeps++
	b.width, b.used, b.free = width, 0, b.free[:0]
	b.trail = slices.Grow(b.trail[:0], width*squares)
	slots := 32 << bits.Len(uint(width))
	b.seen = slices.Grow(b.seen[:0], slots)[:slots]
	clear(b.seen)
	for left := range squares + 1 {
		b.layers[left].cutoff = math.MaxInt32
	}
}

func (b *beam) node(i int32) *node { return &b.chunks[i/chunkNodes][i%chunkNodes] }

func (b *beam) isNew(hash uint64) bool {
	slot := &b.seen[hash&uint64(len(b.seen)-1)]
	known := *slot == hash
	*slot = hash
	return !known
}

func (b *beam) add(left int, cost int32, p *position, from link) {
	i := b.used
	switch last := len(b.free) - 1; {
	case last >= 0:
		i, b.free = b.free[last], b.free[:last]
	case i == maxNodes:
		return
	default:
		b.used++
		if int(i) == len(b.chunks)*chunkNodes {
			b.chunks = append(b.chunks, new([chunkNodes]node))
		}
	}
	n := b.node(i)
	n.position, n.from = *p, from

	l := &b.layers[left]
	last := len(b.spare) - 1
	if l.candidates == nil && last >= 0 {
		l.candidates, b.spare = b.spare[last], b.spare[:last]
	}
	l.candidates = append(l.candidates, candidate{cost, i})
	if len(l.candidates) > b.width+b.width/2 {
		b.trim(l)
	}
}

// trim cuts a layer down to the beam's width.
func (b *beam) trim(l *layer) {
	if len(l.candidates) <= b.width {
		return
	}
	partition(l.candidates, b.width-1)
	for _, c := range l.candidates[b.width:] {
		b.free = append(b.free, c.node)
	}
	l.candidates = l.candidates[:b.width]
	l.cutoff = l.candidates[b.width-1].cost
}

// partition puts at k the candidate that sorting would, with none costlier
// before it and none cheaper after it.
func partition(c []candidate, k int) {
	for first, last := 0, len(c)-1; first < last; {
		pivot, i, j := c[k].cost, first, last
		for i <= j {
			for c[i].cost < pivot {
				i++
			}
			for c[j].cost > pivot {
				j--
			}
			if i <= j {
				c[i], c[j] = c[j], c[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			first = i
		}
		if k < i {
			last = j
		}
	}
}

// line appends the moves that lead from the root to last, and last itself.
func (b *beam) line(line []cell, last link) []cell {
	for line = append(line, cell(last)); last>>8 != 0; line = append(line, cell(last)) {
		last = b.trail[last>>8]
	}
	slices.Reverse(line)
	return line
}
