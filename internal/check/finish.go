package check

import (
	"maps"
	"slices"
	"strings"
)

func (m *marker) tryFinish() *finding {
	for i, g := range finishGoals {
		if i > 0 {
			if f := m.restart(); f != nil {
				return f
			}
		}
		if !m.holds(Moves) {
			return m.onSomeDeal(m.finishByItsRules)
		}
		f := m.reach(g, i > 0, func(line []move) *finding {
			last := len(line) - 1
			if f := m.playAll(line[:last]); f != nil {
				return m.blame(f)
			}
			if f := m.playLast(line[last]); f != nil || i > 0 {
				return f
			}
			return m.tryNewList()
		})
		if f != nil && (m.holds(Moves) || !f.setback()) {
			return f
		}
	}
	return nil
}

// playLast makes the move that finishes a game.
func (m *marker) playLast(next move) *finding {
	at, want := m.aim(next), m.board.showing(next.after)
	m.seen[want.cells] = true
	t, f := m.send(m.board.name(at))
	if f := m.finished(t, f); f != nil {
		return f
	}
	// The finished board need not be printed, nor left to settle.
	for _, shown := range slices.Backward(t.boards) {
		if shown.full() {
			continue
		}
		if t.after = shown; t.changed() && !want.same(shown.showing(shown.settled())) {
			m.record(Moves, wrongMove(t, at, want))
		}
		break
	}
	return nil
}

// finished judges the answer to a game's last move.
func (m *marker) finished(t *turn, f *finding) *finding {
	const startOver = "After the message, deal a new board, start a new list, and go round the main loop again, with no key to press."
	switch {
	case f.halted():
		_, halt, _ := strings.Cut(f.what, ", ")
		f.what = "at the end of a game, " + halt
		if f.halt == exited {
			f.cause = startOver
		}
		return f
	case f != nil:
		return f
	case m.saysFinished(t) && (t.boards == nil || !t.after.full()):
		return &finding{what: `"Game is finished" is not followed by a new board`, cause: startOver, turn: t}
	case m.saysFinished(t):
		m.newList("on the board after a finished game")
		return nil
	case t.dealt():
		return &finding{what: `a new board was dealt without the message "Game is finished"`, cause: "Print those very words first.", turn: t}
	}
	return missedFinish(t)
}

func missedFinish(t *turn) *finding {
	return &finding{what: `no move is left, but the program did not print "Game is finished"`, turn: t,
		cause: "After every move, look for a group of 3 or more anywhere on the board. Empty squares are not a group, and nor is a pair."}
}

// finishByItsRules plays a program whose moves are wrong until it accepts no more of
// them. One that clears pairs has not missed the finish while a pair is left.
func (m *marker) finishByItsRules(attempt int) *finding {
	var planned []move
	if attempt > 0 {
		if f := m.reach(gentleFinish, true, func(line []move) *finding { planned = line; return nil }); f != nil && f != noDeal {
			return f
		}
	}
	var last *turn
	for range m.board.count() + 1 {
		squares := candidates(m.board, shortGame)
		if len(planned) > 0 && planned[0].before == m.board.settled() {
			squares, planned = slices.Insert(squares, 0, planned[0].at), planned[1:]
		}
		t, f := m.force(squares)
		switch {
		case m.saysFinished(t) || t.dealt():
			if f := m.finished(t, f); f != nil {
				return f
			}
			return m.tryNewList()
		case f == noMove && last != nil && !slices.ContainsFunc(m.board.groups(), clearable):
			return missedFinish(last)
		case f != nil:
			return m.blame(f)
		}
		last = t
	}
	return noMove
}

// tryNewList checks that u cannot leave the board that follows a finish. What u
// already gets wrong in the first game is not counted again.
func (m *marker) tryNewList() *finding {
	const startAfresh = "When a game finishes, delete its nodes. Then start a new list with the new board, just as the first one is started."
	old := maps.Clone(m.seen)
	f := m.script("u")
	if f == nil && m.holds(Moves) && m.holds(Undo) && m.holds(UndoLimit) {
		f = m.tryNewBoard()
	}
	switch {
	case f == nil || f.untried:
	case f.wrongBoard() && f.turn.changed() && old[f.turn.after.cells]:
		f.what, f.cause = "u went back from the new board into the finished game", "The old list is still there. "+startAfresh
	case !m.startIsSafe():
		return nil
	default:
		f.cause = "The new list is not set up, or its head still points to a deleted node. " + startAfresh
	}
	return f
}

// tryNewBoard makes and undoes moves on the edges that the first board lacked. A wrong
// board costs the part that printed it, unless it is the new list's first.
func (m *marker) tryNewBoard() *finding {
	const mostBoards = 3
	charge := func(part Part, f *finding) *finding {
		if f.wrongBoard() {
			f.cause = "This worked on the first board. Look for a loop or an array that still has the first board's size."
			m.record(part, f)
		} else if f != gameOver {
			return f
		}
		return nil
	}
	for boards := 1; ; boards++ {
		everyEdge, f := m.playEdges()
		if f != nil {
			return charge(Moves, f)
		}
		if f := m.script(strings.Repeat("u", max(len(m.list)-2, 0))); f != nil {
			return charge(Undo, f)
		}
		if everyEdge { // or else a fault of the edges could pass for one of the new list
			return m.script("uu")
		}
		// It plays on, since a program that does not seed its deals would start again with these boards.
		if boards == mostBoards || m.playOut() != nil {
			return nil
		}
	}
}

// playEdges makes any move, and then one on each new edge, as far as the deal allows.
func (m *marker) playEdges() (everyEdge bool, f *finding) {
	everyEdge = true
	for _, g := range []goal{{is: anyMove}, bottomEdge, rightEdge} {
		g.via = func(next *move) bool { return next.any(func(_, col int) bool { return m.board.narrow(col) }) }
		line := g.find(m.board.settled(), m.tooEarly)
		everyEdge = everyEdge && line != nil
		if f := m.playAll(line); f != nil {
			return false, f
		}
	}
	return everyEdge, nil
}
