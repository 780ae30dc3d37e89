package check

import (
	"errors"
	"fmt"
	"slices"
)

// undoDepth is how many moves are undone in a row.
const undoDepth = 5

// A history is the undo list that the program should have.
type history struct {
	boards  []grid    // the last is the one on the screen
	numbers []numbers // as first shown at each depth
}

func (m *marker) newHistory() *history {
	h := &history{boards: []grid{m.board}}
	if !m.promptsLate() {
		h.numbers = []numbers{m.numbers}
	}
	return h
}

// onSomeDeal runs a trial again, on another deal, while its moves run out or go wrong.
func (m *marker) onSomeDeal(try func(attempt int) error) error {
	const attempts = 12
	tried := map[grid]bool{}
	for attempt := 0; ; attempt++ {
		tried[m.board] = true
		err := try(attempt)
		setback, again := errors.AsType[setback](err)
		if !again {
			return err
		}
		if f, _ := errors.AsType[*fault](setback.error); f == nil || attempt == attempts || f.halt != nil && f.halt.slow || m.hurried() {
			return untried("the fault in moves kept this from being tried", setback.error)
		}
		if err := m.redeal(tried, false); errors.Is(err, errNoDeal) {
			attempt = max(attempt, attempts-1)
		} else if err != nil {
			return err
		}
	}
}

// A setback is trouble with a move that was only meant to prepare for a trial.
type setback struct{ error }

// blame decides whose fault a move's error is. After u, a program whose moves hold has no excuse.
func (m *marker) blame(err error) error {
	f, ok := errors.AsType[*fault](err)
	switch {
	case !ok || f.line != "":
		return err
	case f.untried || !m.holds(Moves):
		return setback{err}
	case slices.Contains(m.typed, "u"):
		f.what = "moves go wrong once u has been typed: " + f.what
		f.cause = "u leaves something behind that the next move relies on, such as a pointer to a deleted node, or a count that it did not put back."
		return f
	}
	m.record(Moves, f)
	return setback{err}
}

// forward makes some moves, and adds them to the history.
func (m *marker) forward(h *history, moves int, seen ...grid) error {
	for range moves {
		t, err := m.advance(seen...)
		if err != nil {
			return m.blame(err)
		}
		if err := m.follow(h, t, append(h.boards, t.after)); err != nil {
			return err
		}
	}
	return nil
}

// along plays a line, and adds it to the history.
func (m *marker) along(h *history, line []move) error {
	for _, next := range line {
		t, err := m.play(next.at)
		if err != nil {
			return err
		}
		if err := m.follow(h, t, append(h.boards, t.after)); err != nil {
			return err
		}
	}
	return nil
}

// follow moves a history on, and checks that each depth keeps its move number.
func (m *marker) follow(h *history, t *turn, boards []grid) error {
	depth := len(boards) - 1
	if m.promptsLate() {
		depth = len(h.boards) - 1
	}
	h.boards = boards
	if depth >= len(h.numbers) {
		h.numbers = append(h.numbers, t.now)
	}
	want, got, wrong := m.wrongNumber(h.numbers[depth], t.now)
	if !wrong || !slices.Contains(t.typed, "u") {
		return nil
	}
	return &fault{turn: t,
		what:  fmt.Sprintf("after an undo the move number is %d, and should be %d", got, want),
		cause: "Store the move number in each node beside the board, and put both back on u."}
}

// back undoes some moves, and holds each answer against the history.
func (m *marker) back(h *history, moves int) error {
	for range moves {
		earlier := h.boards[:len(h.boards)-1]
		want := earlier[len(earlier)-1]
		t, err := m.send("u")
		if err != nil {
			return err
		}
		if !t.after.same(want) {
			what, cause := diagnoseUndo(t, earlier)
			return &fault{what: what, cause: cause, turn: t, want: &want}
		}
		if err := m.follow(h, t, earlier); err != nil {
			return err
		}
	}
	return nil
}

func diagnoseUndo(t *turn, earlier []grid) (what, cause string) {
	again := len(t.typed) > 1 && t.typed[len(t.typed)-2] == "u"
	switch {
	case again && len(earlier) == 1 && !t.changed() && len(t.typed) > undoDepth:
		return "u does not go all the way back to the first board",
			"The first board must be on the list too, and the test for the start of the list may stop one node too soon."
	case slices.Contains(earlier, t.after):
		return "u went back more than one move", "Each u must take exactly one node off the list, and each move must put exactly one on."
	case again && !t.changed():
		return "u worked, but another u straight after it did not go further back",
			"Every earlier board must be kept. Each move adds a node that points to the one before it, and each u takes one off."
	case t.boards == nil:
		return "u printed no board", "u must put back the board from before the last move, and print it."
	case !t.changed():
		return "u did not change the board",
			"The node that u puts back holds the board as it is now. Each node needs its own copy of every square, and u must use the one from before the move."
	}
	return "u brought back the wrong board",
		"Each node needs its own copy of every square, and a node that has been undone must come off the list."
}

func (m *marker) tryUndo() error {
	err := m.onSomeDeal(func(attempt int) error {
		depth := max(undoDepth-attempt/4, 3) // in case a program deals only short games
		h := m.newHistory()
		if err := m.forward(h, depth); err != nil {
			return err
		}
		undone := slices.Clone(h.boards)
		for _, step := range []func() error{
			func() error { return m.back(h, 2) },
			func() error { return m.forward(h, 1, undone...) },
			func() error { return m.back(h, depth-1) },
			func() error { return m.forward(h, 1, undone...) },
			func() error { return m.back(h, 1) },
		} {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if m.moveNumberKeys() == nil {
		return &fault{what: "no move number is shown that goes up by one with each move",
			cause: `Start the prompt with it, as in "1. Enter the row and column", and put it back on u.`}
	}
	if !m.holds(Moves) {
		return nil
	}
	return m.reach(closing, false, m.undoClosing)
}

// undoClosing undoes a line that closes a column, with a refused move in it, which is not one to undo.
func (m *marker) undoClosing(line []move) error {
	h := m.newHistory()
	if err := m.along(h, line); err != nil {
		return err
	}
	if small, found := smallGroup(m.board, tooSmall); found {
		t, err := m.refuse(small)
		if err != nil {
			return err
		}
		if err := m.follow(h, t, h.boards); err != nil {
			return err
		}
	}
	before := len(m.typed)
	err := m.back(h, len(h.boards)-1)
	if f, ok := errors.AsType[*fault](err); ok && f.want != nil && len(m.typed) == before+1 && !f.turn.changed() {
		f.what = "u did not undo the last move, after a group that was too small to clear"
		f.cause = "A node is added for every input. Add one only when squares are cleared."
	}
	return err
}

func (m *marker) tryUndoLimit() error {
	var refusals []*turn
	err := m.onSomeDeal(func(int) error {
		refusals = nil
		refuse := func() error {
			t, err := m.undoAtStart("at the start")
			refusals = append(refusals, t)
			return err
		}
		h := m.newHistory()
		for _, step := range []func() error{refuse, refuse, func() error { return m.forward(h, 1) }} {
			if err := step(); err != nil {
				return err
			}
		}
		if t, err := m.send("u"); err != nil || !t.after.same(h.boards[0]) {
			if !m.holds(Undo) {
				return nil // there is no way back to the start, which has cost its own points
			}
			if err != nil {
				return err
			}
			return &fault{what: "after u at the start, the next move cannot be undone", turn: t, want: &h.boards[0],
				cause: "u at the start takes the first node off the list. It must leave the list alone."}
		}
		if err := refuse(); err != nil || !m.holds(Undo) {
			return err
		}
		_, err := m.advance()
		return m.blame(err)
	})
	if f, ok := errors.AsType[*fault](err); ok && f.untried && f.line == "" && len(refusals) >= 2 {
		err = nil // no move works, but the start itself has been seen
	}
	if err != nil {
		return err
	}
	for _, t := range refusals { // only now is it known what an ordinary move prints
		if m.messages(t) == nil {
			return &fault{what: "u at the start prints no message", turn: t,
				cause: `When there is no move to undo, print a line such as "Cannot undo past the beginning of the game".`}
		}
	}
	return nil
}

// undoAtStart types u where there is nothing to undo.
func (m *marker) undoAtStart(where string) (*turn, error) {
	const cause = "Before u takes a node off the list, it must test whether there is an earlier board to go back to."
	t, err := m.send("u")
	if f, ok := errors.AsType[*fault](err); ok && f.halt != nil {
		f.what, f.cause = fmt.Sprintf("after u %s, the program %s", where, f.halt.what), cause
	}
	if err != nil {
		return t, err
	}
	if t.changed() {
		return t, &fault{what: "u " + where + " changed the board", cause: cause, turn: t, want: &t.before}
	}
	if from, to, moved := m.numberMoved(t); moved {
		return t, &fault{what: fmt.Sprintf("u %s changed the move number from %d to %d", where, from, to), turn: t,
			cause: "Change the move number only when a move really is made or undone."}
	}
	return t, nil
}
