package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
)

func (m *marker) tryFinish() error {
	if !m.holds(Moves) {
		return m.onSomeDeal(m.finishByItsRules)
	}
	for i, g := range finishGoals {
		if i > 0 {
			if err := m.restart(); err != nil {
				return err
			}
		}
		first := i == 0
		err := m.reach(g, !first, func(line []move) error { return m.finishBy(line, first) })
		if err != nil {
			return err
		}
		if !m.holds(Moves) {
			return m.judge(Finish, m.tryFinish)
		}
	}
	return nil
}

// finishBy plays a whole game, and may go on to try the next one's list.
func (m *marker) finishBy(line []move, goOn bool) error {
	old := []grid{m.board}
	for _, next := range line {
		old = append(old, m.board.showing(next.after))
	}
	if err := m.playAll(line[:len(line)-1]); err != nil {
		return m.movesFault(err)
	}
	if err := m.playLast(line[len(line)-1].at); err != nil || !goOn {
		return err
	}
	return m.tryNewList(old)
}

// movesFault charges a wrong board to moves, though another trial came across it.
func (m *marker) movesFault(err error) error {
	if f, ok := errors.AsType[*fault](err); ok && f.want != nil {
		m.record(Moves, f)
		return nil
	}
	return err
}

// playLast makes the move that finishes a game.
func (m *marker) playLast(at engine.Square) error {
	at = m.aim(at)
	right, _ := m.board.settled().Play(at) // it is legal
	want := m.board.showing(right)
	t, err := m.send(m.board.name(at))
	if err := m.finished(t, err); err != nil {
		return err
	}
	// The finished board need not be printed, nor left to settle.
	for _, shown := range slices.Backward(t.boards) {
		if shown.full() {
			continue
		}
		if !shown.same(t.before) && !want.same(shown.showing(shown.settled())) {
			last := *t
			last.after = shown
			what, cause := diagnose(&last, at, want)
			m.record(Moves, &fault{what: what, cause: cause, turn: &last, want: &want})
		}
		break
	}
	return nil
}

// finished judges the answer to a game's last move.
func (m *marker) finished(t *turn, err error) error {
	const startOver = "After the message, deal a new board, start a new list, and go round the main loop again, with no key to press."
	if f, ok := errors.AsType[*fault](err); ok && f.halt != nil {
		f.what = "at the end of a game, the program " + f.halt.what
		if f.halt.exited {
			f.cause = startOver
		}
	}
	switch {
	case err != nil:
		return err
	case m.saysFinished(t) && (t.boards == nil || !t.after.full()):
		return &fault{what: `"Game is finished" is not followed by a new board`, cause: startOver, turn: t}
	case m.saysFinished(t):
		return nil
	case t.dealt():
		return &fault{what: `a new board was dealt without the message "Game is finished"`, cause: "Print those very words first.", turn: t}
	}
	return missedFinish(t)
}

func missedFinish(t *turn) *fault {
	return &fault{what: `no move is left, but the program did not print "Game is finished"`, turn: t,
		cause: "After every move, look for a group of 3 or more anywhere on the board. Empty squares are not a group, and nor is a pair."}
}

func earlyFinish(t *turn, want grid) *fault {
	quoted := *t
	quoted.boards = nil // the last is the next game's
	return &fault{turn: &quoted, want: &want,
		what:  fmt.Sprintf("the game ended while %s was still a move", want.name(want.moves()[0][0])),
		cause: "The test for the end overlooks some groups. They can be bent as well as straight, and lie along any edge."}
}

// finishByItsRules plays a program whose moves are wrong until it accepts no more of
// them. One that clears pairs has not missed the finish while a pair is left.
func (m *marker) finishByItsRules(attempt int) error {
	var planned []move
	if attempt > 0 {
		err := m.reach(gentleFinish, true, func(line []move) error { planned = line; return nil })
		if err != nil && !errors.Is(err, errNoDeal) {
			return err
		}
	}
	old := []grid{m.board}
	var last *turn
	for range m.board.count() + 1 {
		squares := m.candidates(shortGame)
		if len(planned) > 0 && planned[0].before == m.board.settled() {
			squares, planned = slices.Insert(squares, 0, planned[0].at), planned[1:]
		}
		t, err := m.force(squares)
		switch {
		case t != nil && (m.saysFinished(t) || t.dealt()):
			if err := m.finished(t, err); err != nil {
				return err
			}
			return m.tryNewList(old)
		case errors.Is(err, errNoMove) && last != nil && len(m.board.moves()) == 0:
			return missedFinish(last)
		case err != nil:
			return m.blame(err)
		}
		old, last = append(old, t.after), t
	}
	return setback{errNoMove}
}

// tryNewList checks that u cannot leave the board that follows a finish. What u
// already gets wrong in the first game is not counted again.
func (m *marker) tryNewList(old []grid) error {
	start := m.board
	survived := func(t *turn) *fault {
		if t == nil || t.after.same(start) || !slices.ContainsFunc(old, t.after.same) {
			return nil
		}
		return &fault{what: "u went back from the new board into the finished game", turn: t, want: &start,
			cause: "The old list is still there. When a game finishes, delete its nodes, and start a new list with the new board."}
	}
	refuse := func() (done bool, err error) {
		t, err := m.undoAtStart("on the board after a finished game")
		if f := survived(t); f != nil {
			return true, f
		}
		if f, ok := errors.AsType[*fault](err); ok && f.halt != nil {
			f.cause = "The head of the list may still point to a deleted node. Start the new list just as the first one is started."
		}
		if _, ok := errors.AsType[*fault](err); ok && !m.holds(UndoLimit) {
			return true, nil
		}
		return err != nil, err
	}
	if done, err := refuse(); done || !m.holds(Moves) || !m.holds(Undo) || !m.holds(UndoLimit) {
		return err
	}
	h := m.newHistory()
	for _, g := range []goal{{is: anyMove}, bottomEdge, rightEdge} { // the edges are what the first board lacked
		g.via = func(next *move) bool { return next.any(func(_, col int) bool { return m.board.narrow(col) }) }
		if err := m.along(h, g.find(m.board.settled(), m.tooEarly)); errors.Is(err, errGameOver) {
			return nil
		} else if err != nil {
			return m.onLargerBoard(Moves, err)
		}
	}
	if len(h.boards) == 1 {
		return nil
	}
	if err := m.back(h, len(h.boards)-2); err != nil {
		return m.onLargerBoard(Undo, err)
	}
	if err := m.back(h, 1); err != nil {
		if f, ok := errors.AsType[*fault](err); ok && f.want != nil {
			f.what, f.cause = "u does not bring back the board that was dealt after a finished game", "Start the new list just as the first one is started, once the new board has been dealt."
			return cmp.Or(survived(f.turn), f)
		}
		return err
	}
	_, err := refuse()
	return err
}

// onLargerBoard charges a wrong board to the part that printed it. A crash is put down to the new list.
func (m *marker) onLargerBoard(part Part, err error) error {
	if f, ok := errors.AsType[*fault](err); ok && f.want != nil {
		f.cause = "This worked on the first board. Look for a loop or an array that still has the first board's size."
		m.record(part, f)
		return nil
	}
	return err
}
