package check

import (
	"cmp"
	"fmt"
	"strings"
)

// undoDepth is how many moves are undone in a row.
const undoDepth = 5

// script makes a move for each m, and types each u.
func (m *marker) script(steps string) *finding {
	for _, step := range steps {
		var t *turn
		var f *finding
		switch {
		case step == 'm':
			t, f = m.advance()
			f = m.blame(f)
		case len(m.list) > 1:
			t, f = m.undo()
		default:
			t, f = m.undoAtStart()
		}
		if f == nil {
			f = m.checkNumber(t)
		}
		if f != nil {
			return f
		}
	}
	return nil
}

func (m *marker) undo() (*turn, *finding) {
	t, f := m.send("u")
	m.list = m.list[:len(m.list)-1]
	if f == nil && !t.after.same(m.list[len(m.list)-1]) {
		f = wrongUndo(t, m.list)
	}
	return t, f
}

// undoAtStart types u where there is nothing to undo.
func (m *marker) undoAtStart() (*turn, *finding) {
	const cause = "Before u takes a node off the list, it must test whether there is an earlier board to go back to."
	t, f := m.send("u")
	switch {
	case f.halted():
		f.what, f.cause = strings.Replace(f.what, "was typed", m.where, 1), cause
		return t, f
	case f != nil:
		return t, f
	case t.changed():
		return t, &finding{what: "u " + m.where + " changed the board", cause: cause, turn: t, want: &t.before}
	case len(m.messages(t)) == 0:
		m.silent = cmp.Or(m.silent, &finding{what: "u at the start prints no message", turn: t,
			cause: `When there is no move to undo, print a line such as "Cannot undo past the beginning of the game".`})
	}
	return t, m.renumbered(t, "u "+m.where)
}

// checkNumber holds that the move number goes up and down with the length of the list.
func (m *marker) checkNumber(t *turn) *finding {
	depth := len(m.list) - 1
	if m.promptsLate() {
		depth = t.depth
	}
	right := numbers{}
	for key, now := range t.now {
		if _, known := m.atStart[key]; !known {
			m.atStart[key] = now - depth
		}
		right[key] = m.atStart[key] + depth
	}
	want, got, wrong := m.wrongNumber(right, t.now)
	if !wrong || !m.undone() || !m.holds(Undo) {
		return nil
	}
	return &finding{what: fmt.Sprintf("after an undo the move number is %d, and should be %d", got, want), turn: t,
		cause: "u does not put the move number back. Store it in each node beside the board, and restore both."}
}

func (m *marker) tryUndo() *finding {
	f := m.onSomeDeal(func(attempt int) *finding {
		depth := max(undoDepth-attempt/4, 3) // in case a program deals only short games
		return m.script(strings.Repeat("m", depth) + "uum" + strings.Repeat("u", depth-1) + "mu")
	})
	switch {
	case f != nil:
		return f
	case len(m.moveNumbers(m.numbers)) == 0:
		return &finding{what: "no move number is shown that goes up by one with each move",
			cause: `Start the prompt with it, as in "1. Enter the row and column", and put it back on u.`}
	case !m.holds(Moves):
		return nil
	}
	if f := m.reach(closing, false, m.undoClosing); !f.setback() {
		return f
	}
	return nil
}

// undoClosing undoes a line that closes a column, with a refused move in it, which is not one to undo.
func (m *marker) undoClosing(line []move) *finding {
	if f := m.playAll(line); f != nil {
		return m.blame(f)
	}
	if small, found := smallGroup(m.board, tooSmall); found {
		if f := m.refuse(small); f != nil {
			return m.blame(f)
		}
	}
	return m.script(strings.Repeat("u", len(m.list)-1))
}

func (m *marker) tryUndoLimit() *finding {
	f := m.onSomeDeal(func(int) *finding {
		if f := m.script("uum"); f != nil {
			return f
		}
		f := m.script("u")
		switch {
		case f == nil && m.holds(Undo):
			return m.script("um")
		case f == nil:
			return m.script("u")
		case !m.holds(Undo):
			return nil // there is no way back to the start, which has cost its own points
		case f.wrongBoard():
			f.what, f.cause = "after u at the start, the next move cannot be undone", "u at the start takes the first node off the list. It must leave the list alone."
		}
		return f
	})
	if f.setback() && len(m.typed) > len("uu") {
		f = nil // no move works, but the start itself has been seen
	}
	return cmp.Or(f, m.silent)
}

// startIsSafe reports whether u at the start does no harm, with a message or without.
func (m *marker) startIsSafe() bool { return m.holds(UndoLimit) || m.findings[UndoLimit] == m.silent }
