package check

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
)

func (m *marker) tryMoves() *finding {
	const beforeRefusals = 4 // moves enough to tell which number counts them
	for i, g := range moveGoals {
		if i == beforeRefusals {
			if f := m.tryRefusals(); f != nil {
				return f
			}
		}
		f := m.reach(g, true, m.playAll)
		if f == noDeal {
			f = m.playOn(g)
		}
		if f != nil {
			return f
		}
	}
	return nil
}

// playOn looks for a goal in the games that follow the first, for a program that always starts with the same one.
func (m *marker) playOn(g goal) *finding {
	for range 2 * len(engine.Ladder()) {
		if f := m.playOut(); f != nil {
			return f
		}
		if line := g.find(m.board.settled(), m.tooEarly); line != nil {
			return m.playAll(line)
		}
	}
	return noDeal
}

func (m *marker) playAll(line []move) *finding {
	for _, next := range line {
		if _, f := m.play(next); f != nil {
			return f
		}
	}
	return nil
}

// aim picks a square of a move to type. It varies, since a search for the rest of the
// group may work only from one end. A column such as 10 is the last resort.
func (m *marker) aim(next move) engine.Square {
	narrow := slices.DeleteFunc(m.board.group(next.at, sides), func(at engine.Square) bool { return !m.board.narrow(at.Col) })
	if len(narrow) == 0 {
		return next.at
	}
	return narrow[len(m.typed)%len(narrow)]
}

// play makes a move that leaves another, and holds the answer against the engine.
func (m *marker) play(next move) (*turn, *finding) {
	at, want := m.aim(next), m.board.showing(next.after)
	t, f := m.send(m.board.name(at))
	switch {
	case m.saysFinished(t) || f == nil && t.dealt():
		t.boards = nil // the last is the next game's
		m.tooEarly[next.after] = true
		m.early = cmp.Or(m.early, &finding{turn: t, want: &want,
			what:  fmt.Sprintf("the game ended while %s was still a move", want.name(next.after.Moves()[0])),
			cause: "The test for the end overlooks some groups. They can be bent as well as straight, and lie along any edge."})
		return t, gameOver
	case f != nil:
		return t, f
	case t.boards == nil && !looksRefused(t):
		return t, unreadable(t)
	case !t.after.same(want):
		return t, wrongMove(t, at, want)
	}
	m.moved(t)
	return t, nil
}

// looksRefused tells a short message and the same prompt from a board that could not be read.
func looksRefused(t *turn) bool {
	for key, now := range t.now {
		if was, shown := t.was[key]; shown && now == was+1 {
			return false
		}
	}
	return len(withoutBlanks(t.lines)) < t.before.size.Rows
}

// tryRefusals follows each small group with a move, since a program need not print a board that has not changed.
func (m *marker) tryRefusals() *finding {
	for i, is := range smallGroups {
		has := goal{required: i == 0, is: func(next *move) bool {
			_, found := smallGroup(m.board.showing(next.before), is)
			return found
		}}
		f := m.reach(has, true, func(line []move) *finding {
			last := len(line) - 1
			if f := m.playAll(line[:last]); f != nil {
				return f
			}
			small, _ := smallGroup(m.board, is)
			if f := m.refuse(small); f != nil {
				return f
			}
			return m.playAll(line[last:])
		})
		if f != nil {
			return f
		}
	}
	return nil
}

// refuse types a square whose group is too small.
func (m *marker) refuse(at engine.Square) *finding {
	t, f := m.send(m.board.name(at))
	switch {
	case f != nil:
		return f
	case t.changed():
		return wrongRefusal(t, at)
	}
	return m.renumbered(t, "a group that is too small to clear")
}

// advance makes any move that leaves another, and if it can, one that leads to a board
// not yet seen. It checks the move only if moves hold.
func (m *marker) advance() (*turn, *finding) {
	if !m.holds(Moves) {
		t, f := m.force(candidates(m.board, longGame))
		if f == nil && (t.dealt() || m.saysFinished(t)) {
			return t, gameOver
		}
		return t, f
	}
	open := slices.DeleteFunc(movesOn(m.board.settled()), func(next move) bool { return next.last || m.tooEarly[next.after] })
	if len(open) == 0 {
		return nil, gameOver
	}
	rank := func(next move) int {
		if m.seen[m.board.showing(next.after).cells] {
			return 0
		}
		return len(next.after.Moves())
	}
	return m.play(slices.MaxFunc(open, func(a, b move) int { return rank(a) - rank(b) }))
}

// force types squares until one changes the board or ends the game.
func (m *marker) force(squares []engine.Square) (*turn, *finding) {
	for _, at := range squares {
		t, f := m.send(m.board.name(at))
		if f != nil || m.saysFinished(t) || t.dealt() {
			return t, f
		}
		if t.changed() {
			m.moved(t)
			return t, nil
		}
	}
	return new(turn), noMove
}

// blame decides whose fault it is when a move that only prepares for a trial goes wrong.
// After u, a program whose moves hold has no excuse.
func (m *marker) blame(f *finding) *finding {
	switch {
	case f == nil || f.untried:
		return f
	case m.holds(Moves) && m.undone():
		f.what = "moves go wrong once u has been typed: " + f.what
		f.cause = "u leaves something behind that the next move relies on, such as a pointer to a deleted node, or a count that it did not put back."
		return f
	}
	m.record(Moves, f)
	return &finding{what: "the fault in moves kept this from being tried", untried: true, halt: f.halt}
}
