package solver

import "example.org/gridmatch/engine"

const maxMoves = maxSquares / engine.MinGroup

// A walk is the state of the exhaustive search.
type walk struct {
	settled   table // positions from which no line beats the best line
	positions [maxMoves + 1]position
	path      [maxMoves]cell
	quota     int
}

// exhaust tries every line from the root, unless it has to look at more than a
// quota of positions. The table keeps what it settled, so the next call carries
// on from there.
func (s *search) exhaust(quota int) {
	s.walk.positions[0], s.walk.quota = s.root, s.meter.ticks+quota
	if s.settle(0, s.squares, 0) {
		s.bound = s.fewest
	}
}

// settle reports whether it made sure that no line from the position at this
// depth beats the best line, which it may have improved.
//
// Moves are tried from left to right, and two moves with an untouched column
// between them give the same position in either order. So a move that lies wholly
// to the left of fence, the column just before the previous move, leads to a
// position that is settled already.
func (s *search) settle(depth, left, fence int) bool {
	w := &s.walk
	p := &w.positions[depth]
	s.meter.tick()
	var moves groups
	moves.find(p)
	if !moves.more() {
		if left < s.fewest {
			s.fewest, s.line = left, append(s.line[:0], w.path[:depth]...)
		}
		return true
	}
	// A group that reaches the fence has a hub in that column or the one before.
	moves.hubs.clearBefore(fence - 1)
	if !moves.more() {
		return true
	}
	hash := p.hash()
	if w.settled.has(p, hash) {
		return true
	}
	if s.meter.stopped || s.meter.ticks > w.quota {
		return false
	}
	var group plane
	for moves.more() && !s.proven() {
		w.path[depth] = moves.next(&group)
		first, last := group.span()
		if last < fence {
			continue
		}
		child := &w.positions[depth+1]
		*child = *p
		child.remove(&group)
		if !s.settle(depth+1, left-group.count(), first-1) {
			return false
		}
	}
	w.settled.add(p, hash)
	return true
}
