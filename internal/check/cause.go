package check

import (
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
)

const diagonalCause = "Squares that touch only at a corner are not neighbours. Look up, down, left and right, and no other way."

func wrongMove(t *turn, at engine.Square, want grid) *finding {
	what, cause := diagnose(t, at, want)
	return &finding{what: what, cause: cause, turn: t, want: &want}
}

// diagnose says what is wrong with the board that a legal move left, and what usually causes that.
func diagnose(t *turn, at engine.Square, want grid) (what, cause string) {
	got, size := t.after, len(t.before.group(at, sides))
	cleared := t.before.count() - got.count()
	switch {
	case !t.changed() && size == engine.MinGroup:
		return "a group of exactly 3 was not cleared",
			"3 is enough, counting the square that was typed: look for > where >= is meant. Or the input was misread: it is the row, then the column, in lower case."
	case !t.changed():
		return fmt.Sprintf("a group of %d was not cleared", size),
			"The input may have been misread: it is the row, then the column, in lower case and with no space. Or the count of the group stops too soon."
	case want.same(got.showing(got.settled())) && floats(got):
		return "squares did not fall all the way down",
			"After clearing, every square must drop until it rests on another square or on the bottom row. It may have several rows to fall."
	case want.same(got.showing(got.settled())):
		return "columns did not close up",
			"When a column is empty, every column to its right must move left to fill the gap. One move can empty more than one column."
	case clears(t, t.before.group(at, allRound)):
		return "squares that touch diagonally were cleared with the group", diagonalCause
	case clears(t, t.before.group(engine.Square{Row: at.Col, Col: at.Row}, sides)):
		return "the wrong group was cleared", "The row and the column are swapped. The row is typed first."
	case t.previous != nil && t.previous.boards == nil && t.previous.input() != "u":
		return fmt.Sprintf("the board is wrong at the first move after %s, whose group is too small to clear", t.previous.input()),
			fmt.Sprintf("No board was printed for %s, but it may have changed one. Counting a group must not clear it, and must leave no marks behind for the next move.", t.previous.input())
	case cleared > 0 && cleared < size:
		return fmt.Sprintf("only %d of the group's %d squares were cleared", cleared, size),
			"The search for the group stops too soon. From every square that it finds, it must go on in all four directions, right up to the edges."
	case cleared > size:
		return fmt.Sprintf("%d squares went, but the group has only %d", cleared, size),
			"The search for the group may run off one edge of the board on to the other, or squares are overwritten as they fall or slide."
	}
	return "the board is wrong after a move",
		"Print the board after each step (clear, fall, close up) to see which one goes wrong. A square that moves must leave its old place empty."
}

// wrongRefusal is for a group that should have changed nothing.
func wrongRefusal(t *turn, at engine.Square) *finding {
	f := &finding{what: fmt.Sprintf("a group of only %d changed the board", len(t.before.group(at, sides))), turn: t, want: &t.before,
		cause: "A move needs 3 or more like squares. Count the group first, each square once, and clear it only if there are enough."}
	if withCorners := t.before.group(at, allRound); clearable(withCorners) && clears(t, withCorners) {
		f.what, f.cause = "squares that touch diagonally were counted as a group", diagonalCause
	}
	return f
}

// wrongUndo is for a u that should have left the last board of a list.
func wrongUndo(t *turn, list []grid) *finding {
	f := &finding{turn: t, want: new(list[len(list)-1])}
	again := t.previous.input() == "u"
	switch {
	case slices.Contains(list, t.after):
		f.what, f.cause = "u went back more than one move", "Each u must take exactly one node off the list, and each move must put exactly one on."
	case t.changed():
		f.what, f.cause = "u brought back the wrong board", "Each node needs its own copy of every square, and a node that has been undone must come off the list."
	case again && len(list) == 1:
		f.what = "u does not go all the way back to the first board"
		f.cause = "The first board must be on the list too, and the test for the start of the list may stop one node too soon."
	case again:
		f.what = "u worked, but another u straight after it did not go further back"
		f.cause = "Every earlier board must be kept. Each move adds a node that points to the one before it, and each u takes one off."
	case !t.previous.changed():
		f.what = "u did not undo the last move, after a group that was too small to clear"
		f.cause = "A node is added for every input. Add one only when squares are cleared."
	case t.boards == nil:
		f.what, f.cause = "u printed no board", "u must put back the board from before the last move, and print it."
	default:
		f.what = "u did not change the board"
		f.cause = "The node that u puts back holds the board as it is now. Each node needs its own copy of every square, and u must use the one from before the move."
	}
	return f
}

// clears reports whether those are the squares that went in a turn.
func clears(t *turn, squares []engine.Square) bool {
	holed := t.before.without(squares)
	return holed.settled() == t.after.settled()
}

func floats(g grid) bool {
	return slices.ContainsFunc(g.squares(), func(at engine.Square) bool {
		return at.Row+1 < g.size.Rows && g.cells[at.Row+1][at.Col] == engine.Empty
	})
}
