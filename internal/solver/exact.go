package solver

// exhaust tries every line from the root, unless it has to look at more than a
// quota of positions. The table keeps what it settled, so the next call carries
// on from there.
func (s *search) exhaust(quota int) {
	s.quota = s.meter.ticks + quota
	if s.settle(&s.root, s.squares, 0) {
		s.bound = s.fewest
	}
}

// settle reports whether it made sure that no line from p beats the best line,
// which it may have improved.
func (s *search) settle(p *position, left, depth int) bool {
	s.meter.tick()
	if left < scarceBelow && doomed(p.symbols(left)) >= s.fewest {
		return true
	}
	var moves groups
	if moves.find(p); !moves.more() {
		if left < s.fewest {
			s.fewest, s.line = left, append(s.line[:0], s.path[:depth]...)
		}
		return true
	}
	hash := p.hash()
	if s.settled.has(p, hash) {
		return true
	}
	if s.meter.stopped || s.meter.ticks > s.quota {
		return false
	}
	var group plane
	for moves.more() && !s.proven() {
		s.path[depth] = moves.next(&group)
		child := *p
		child.remove(&group)
		if !s.settle(&child, left-group.count(), depth+1) {
			return false
		}
	}
	s.settled.add(p, hash)
	return true
}

// With more squares than this a symbol is too seldom scarce to repay counting.
const scarceBelow = 32
