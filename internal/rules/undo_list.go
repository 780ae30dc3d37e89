package rules

import "example.org/gridmatch/engine"

// A Node is one position in a game's undo list.
type Node struct {
	Move    int    // the number of the move that is played from it
	From    string // the move that led here, or "start"
	Cleared int
	Board   engine.Board
}

// UndoList returns a game's list from its head to its start, and the nodes that
// redo would bring back, nearest first.
func UndoList(game engine.Game) (list, undone []Node) {
	line := game.Line()
	for g, err := game, error(nil); err == nil; g, err = g.Undo() {
		list = append(list, nodeOf(g, line))
	}
	for g, err := game.Redo(); err == nil; g, err = g.Redo() {
		undone = append(undone, nodeOf(g, g.Line()))
	}
	return list, undone
}

func nodeOf(g engine.Game, line []engine.Square) Node {
	node := Node{Move: g.Move(), From: "start", Cleared: g.Cleared(), Board: g.Board()}
	if g.Move() > 1 {
		node.From = line[g.Move()-2].String()
	}
	return node
}
