package solver

import "example.org/gridmatch/engine"

// Odds say how hard it is to clear every square of a position.
type Odds struct {
	// Chance is exact, for a player who takes each group with equal chance. It
	// is 0 only if no line clears the position.
	Chance float64
	Depth  int  // moves in the shortest line that clears it
	Greedy bool // always taking a largest group can clear it, if ties fall well
}

// Clearable reports whether any line clears the position.
func (o Odds) Clearable() bool { return o.Chance > 0 }

// A Survey tries every line, and remembers each position that it has been
// through. It has no time limit, so it is for boards of up to 6x8.
type Survey map[[2 * words]uint64]Odds

// Odds returns the odds of a board.
func (s Survey) Odds(b engine.Board) Odds {
	p := newPosition(&b)
	return s.odds(p, p.full.count())
}

func (s Survey) odds(p position, left int) (o Odds) {
	if left == 0 {
		return Odds{Chance: 1, Greedy: true}
	}
	if doomed(p.symbols(left)) > 0 {
		return o
	}
	var moves groups
	moves.find(&p)
	if !moves.more() {
		return o
	}
	var key [2 * words]uint64
	for w := range words {
		key[2*w], key[2*w+1] = p.packed(w)
	}
	if known, ok := s[key]; ok {
		return known
	}
	choices, largest := 0, 0
	for ; moves.more(); choices++ {
		var group plane
		moves.next(&group)
		child, size := p, group.count()
		child.remove(&group)
		next := s.odds(child, left-size)
		o.Chance += next.Chance
		if next.Clearable() && (o.Depth == 0 || next.Depth+1 < o.Depth) {
			o.Depth = next.Depth + 1
		}
		if size >= largest {
			o.Greedy, largest = next.Greedy || o.Greedy && size == largest, size
		}
	}
	o.Chance /= float64(choices)
	s[key] = o
	return o
}
