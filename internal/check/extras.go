package check

import (
	"errors"
	"fmt"

	"example.org/gridmatch/engine"
)

// trySizes plays a game of every size. A wrong board or a wrong finish on the way costs
// its own part, as it would on the first board.
func (m *marker) trySizes() error {
	if !m.holds(Moves) {
		return &fault{what: "the larger boards will be tried once the moves are right", untried: true}
	}
	ladder := engine.Ladder()
	// A first deal with no move is finished at once.
	if m.board.size != ladder[0] && (len(m.opening.boards) < 2 || m.opening.boards[0].size != ladder[0]) {
		return &fault{what: fmt.Sprintf("the first board is %s (rows x columns), and should be %s", m.board.size, ladder[0])}
	}
	for largest := false; !largest; {
		size := m.board.size
		largest = size == size.Next()
		if err := m.playOut(); err != nil {
			return err
		}
		if m.board.size != size.Next() {
			return &fault{what: fmt.Sprintf("the board after %s is %s, and should be %s", size, m.board.size, size.Next()),
				cause: "Each finished game adds 2 rows and 2 columns, up to 14x16. After that the size stays the same."}
		}
	}
	return nil
}

// playOut plays the board to its finish.
func (m *marker) playOut() error {
	size := m.board.size
	tried := map[grid]bool{m.board: true}
	if !m.board.settled().HasMove() && !m.reset(tried) {
		return errNoDeal
	}
	for !m.hurried() {
		moves := movesOn(m.board.settled())
		if moves == nil {
			return errNoDeal
		}
		next, part := moves[len(m.typed)%len(moves)], Moves
		var err error
		if next.last {
			part, err = Finish, m.playLast(next.at)
		} else {
			_, err = m.play(next.at)
		}
		f, faulty := errors.AsType[*fault](err)
		charged := faulty && !f.untried && m.board.narrow(size.Cols-1) && !downToSize(f, size, next.last)
		if charged {
			m.record(part, f)
		}
		if charged || errors.Is(err, errGameOver) {
			return &fault{what: fmt.Sprintf("another fault stopped the game on %s, so no larger board was tried", size), untried: true}
		}
		if err != nil || next.last {
			return err
		}
	}
	return &fault{what: "the program is too slow to be played at every size", untried: true}
}

// downToSize reports whether a fault may come only of the board's growing: a crash once
// it has grown, or whatever follows the largest game.
func downToSize(f *fault, size engine.Size, last bool) bool {
	return f.halt != nil && size != engine.Ladder()[0] || last && size == size.Next()
}

func (m *marker) tryReset() error {
	first := m.board
	if _, err := m.advance(); err != nil { // r can be tried without a move
		if err := m.restart(); err != nil {
			return err
		}
		first = m.board
	}
	t, err := m.send("r")
	if err == nil && t.after.same(first) {
		m.awaitNextSecond()
		t, err = m.send("r")
	}
	switch {
	case err != nil:
		return err
	case !t.after.full() || t.after.same(first):
		return &fault{what: "r did not deal a new board", cause: "r must fill every square at random again, and print the board.", turn: t}
	case !m.holds(UndoLimit):
		return nil
	}
	if want, got, wrong := m.wrongNumber(m.opening.numbers(), t.now); wrong {
		return &fault{what: fmt.Sprintf("after r the move number is %d, and should be %d", got, want), turn: t}
	}
	_, err = m.undoAtStart("straight after r")
	if f, ok := errors.AsType[*fault](err); ok && !f.untried {
		f.cause = "r must start a new list, as the end of a game does."
	}
	return err
}

func (m *marker) tryExit() error {
	t, err := m.send("x")
	if f, ok := errors.AsType[*fault](err); ok && f.halt != nil && f.halt.exited {
		return nil
	}
	if err != nil {
		return err
	}
	return &fault{what: "after x the program was still waiting for input", cause: "x must end it, with nothing more to type.", turn: t}
}
