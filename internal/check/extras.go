package check

import (
	"fmt"

	"example.org/gridmatch/engine"
)

// trySizes plays a game of every size. A wrong board or a wrong finish on the way costs
// its own part, as it would on the first board.
func (m *marker) trySizes() *finding {
	if !m.holds(Moves) {
		return &finding{what: "the larger boards will be tried once the moves are right", untried: true}
	}
	first := engine.Ladder()[0]
	if m.board.size != first && m.opening.boards[0].size != first { // a first deal with no move is finished at once
		return &finding{what: fmt.Sprintf("the first board is %s (rows x columns), and should be %s", m.board.size, first)}
	}
	for size := (engine.Size{}); size != m.board.size; {
		size = m.board.size
		if f := m.playOut(); f != nil {
			return f
		}
		if m.board.size != size.Next() {
			return &finding{what: fmt.Sprintf("the board after %s is %s, and should be %s", size, m.board.size, size.Next()),
				cause: "Each finished game adds 2 rows and 2 columns, up to 14x16. After that the size stays the same."}
		}
	}
	return nil
}

// playOut plays the board to its finish.
func (m *marker) playOut() *finding {
	size := m.board.size
	if !m.board.settled().HasMove() && !m.reset() {
		return noDeal
	}
	for !m.hurried() {
		moves := movesOn(m.board.settled())
		if moves == nil {
			return noDeal
		}
		next, part := moves[len(m.typed)%len(moves)], Moves
		var f *finding
		if next.last {
			part, f = Finish, m.playLast(next)
		} else if _, f = m.play(next); f == nil {
			continue
		}
		// These may come only of the board's growing, which carries no points.
		ofSize := !m.board.narrow(size.Cols-1) || f.halted() && size != engine.Ladder()[0] || next.last && size == size.Next()
		switch {
		case f == gameOver: // play has noted it
		case f == nil || f.untried || ofSize:
			return f
		default:
			m.record(part, f)
		}
		return &finding{what: fmt.Sprintf("another fault stopped the game on %s, so no larger board was tried", size), untried: true}
	}
	return &finding{what: "the program is too slow to be played at every size", untried: true}
}

func (m *marker) tryReset() *finding {
	for range 4 { // or else r is tried without a move
		if _, f := m.advance(); f == nil {
			break
		}
		if f := m.restart(); f != nil {
			return f
		}
	}
	first := m.list[0]
	t, f := m.send("r")
	if f == nil && t.after.same(first) {
		awaitNextSecond()
		t, f = m.send("r")
	}
	switch {
	case f != nil:
		return f
	case !t.after.full() || t.after.same(first):
		return &finding{what: "r did not deal a new board", cause: "r must fill every square at random again, and print the board.", turn: t}
	case !m.startIsSafe():
		return nil
	}
	if want, got, wrong := m.wrongNumber(m.opening.numbers(), t.now); wrong {
		return &finding{what: fmt.Sprintf("after r the move number is %d, and should be %d", got, want), turn: t}
	}
	if f = m.script("u"); f != nil && !f.untried {
		f.cause = "r must start a new list, as the end of a game does."
	}
	return f
}

func (m *marker) tryExit() *finding {
	t, f := m.send("x")
	switch {
	case f == nil:
		return &finding{what: "after x the program was still waiting for input", cause: "x must end it, with nothing more to type.", turn: t}
	case f.halt == exited:
		return nil
	}
	return f
}
