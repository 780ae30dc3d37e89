package engine

import "errors"

// A node is one position in the undo list. Nodes never change, so a viewer can
// hold one while the game moves on.
type node struct {
	board Board
	move  int
	from  Square // the move that led here
	prev  *node
}

// An undone is one entry in the stack of nodes that Redo can bring back.
type undone struct {
	node *node
	next *undone
}

// A Game is one board and its undo list. Its methods return a new Game and
// leave the old one valid, so a caller can store a move before adopting it.
// Use NewGame to make one.
type Game struct {
	head    *node
	undone  *undone
	squares int
}

// NewGame starts a game at move 1, with a new undo list.
func NewGame(start Board) Game {
	return Game{head: &node{board: start, move: 1}, squares: start.Count()}
}

// Board returns the current position.
func (g Game) Board() Board { return g.head.board }

// Move returns the number of the next move, which starts at 1.
func (g Game) Move() int { return g.head.move }

// Squares returns how many squares the game started with.
func (g Game) Squares() int { return g.squares }

// Cleared returns the score.
func (g Game) Cleared() int { return g.squares - g.head.board.Count() }

// Finished reports whether no legal move is left.
func (g Game) Finished() bool { return !g.head.board.HasMove() }

// Line returns the moves that lead to the current position, without undone ones.
func (g Game) Line() []Square {
	line := make([]Square, g.head.move-1)
	for n := g.head; n.prev != nil; n = n.prev {
		line[n.move-2] = n.from
	}
	return line
}

// Play clears the group at a square and forgets what could be redone.
func (g Game) Play(at Square) (Game, error) {
	board, err := g.head.board.Play(at)
	if err != nil {
		return g, err
	}
	g.head, g.undone = &node{board: board, move: g.head.move + 1, from: at, prev: g.head}, nil
	return g, nil
}

// Undo returns to the previous board and move number.
func (g Game) Undo() (Game, error) {
	if g.head.prev == nil {
		return g, errors.New("cannot undo past the beginning of the game")
	}
	g.head, g.undone = g.head.prev, &undone{node: g.head, next: g.undone}
	return g, nil
}

// Redo takes back the latest undo.
func (g Game) Redo() (Game, error) {
	if g.undone == nil {
		return g, errors.New("there is nothing to redo: redo only takes back an undo")
	}
	g.head, g.undone = g.undone.node, g.undone.next
	return g, nil
}
