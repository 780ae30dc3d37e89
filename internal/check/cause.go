package check

import (
	"fmt"

	"example.org/gridmatch/engine"
)

const diagonalCause = "Squares that touch only at a corner are not neighbours. Look up, down, left and right, and no other way."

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
	case clearsCorners(t, at):
		return "squares that touch diagonally were cleared with the group", diagonalCause
	case clears(t, t.before.group(engine.Square{Row: at.Col, Col: at.Row}, sides)):
		return "the wrong group was cleared", "The row and the column are swapped. The row is typed first."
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

// diagnoseSmall is for a group that should have changed nothing.
func diagnoseSmall(t *turn, at engine.Square) (what, cause string) {
	group := t.before.group(at, sides)
	if len(t.before.group(at, allRound)) >= engine.MinGroup && clearsCorners(t, at) {
		return "squares that touch diagonally were counted as a group", diagonalCause
	}
	return fmt.Sprintf("a group of only %d changed the board", len(group)),
		"A move needs 3 or more like squares. Count the group first, each square once, and clear it only if there are enough."
}

func clearsCorners(t *turn, at engine.Square) bool { return clears(t, t.before.group(at, allRound)) }

// clears reports whether those are the squares that went in a turn.
func clears(t *turn, squares []engine.Square) bool {
	holed := t.before.without(squares)
	return holed.settled() == t.after.settled()
}

func floats(g grid) bool {
	for _, at := range g.squares() {
		if at.Row+1 < g.size.Rows && g.cells[at.Row+1][at.Col] == engine.Empty {
			return true
		}
	}
	return false
}
