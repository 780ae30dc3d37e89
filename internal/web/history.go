package web

import (
	"slices"
	"sync"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
)

// A history says which board a game had after each event. It has no words, and
// never changes once it is made.
type history struct {
	log   gamelog.Log // the valid part
	fault error
	final gamelog.Position

	nodes []node // the first is the start
	steps []step // one for each frame
	kept  []int  // the frame of each move that was not undone, and then of the final board
}

// A node is a board that was on the undo list at some time.
type node struct {
	board     engine.Board
	from      engine.Square
	prev      int
	move      int
	lastFrame int
}

// A step has the head of the undo list, and the node that redo would bring back or else 0.
type step struct{ head, redo int }

// newHistory gives a move that is played again its old node, so a game of many undos stays small.
func newHistory(record query.Record) *history {
	h := &history{log: record.Log, fault: record.Fault, nodes: []node{{board: record.Log.Board, move: 1}}}
	h.final, _ = h.log.Last() // the record holds any fault
	events := h.log.Events
	if h.final.State != gamelog.Playing {
		events = events[:len(events)-1] // the event that ends a game changes no board
	}
	type move struct {
		from int
		at   engine.Square
	}
	reached := map[move]int{}
	h.steps = make([]step, len(events)+1)
	head, undone := 0, []int{0}
	for i, e := range events {
		switch e.Do {
		case gamelog.Move:
			if reached[move{head, e.At}] == 0 {
				reached[move{head, e.At}] = len(h.nodes)
				board, _ := h.nodes[head].board.Play(e.At) // the log is valid
				h.nodes = append(h.nodes, node{board: board, from: e.At, prev: head, move: h.nodes[head].move + 1})
			}
			head, undone = reached[move{head, e.At}], undone[:1]
		case gamelog.Undo:
			head, undone = h.nodes[head].prev, append(undone, head)
		case gamelog.Redo:
			head, undone = undone[len(undone)-1], undone[:len(undone)-1]
		}
		h.steps[i+1], h.nodes[head].lastFrame = step{head, undone[len(undone)-1]}, i+1
	}
	for _, n := range slices.Backward(h.undoList(head)) {
		h.kept = append(h.kept, h.nodes[n].lastFrame)
	}
	return h
}

// undoList returns the nodes from a head back to the start.
func (h *history) undoList(head int) []int {
	list := []int{head}
	for head != 0 {
		head = h.nodes[head].prev
		list = append(list, head)
	}
	return list
}

func (h *history) cleared(n int) int { return h.final.Squares() - h.nodes[n].board.Count() }

// gone returns the group whose going made a node.
func (h *history) gone(n int) []place {
	if n == 0 {
		return nil
	}
	return groupAt(h.nodes[h.nodes[n].prev].board, h.nodes[n].from)
}

// end returns the number of the last frame.
func (h *history) end() int { return len(h.steps) - 1 }

// within keeps a frame's number inside the game.
func (h *history) within(frame int) int { return min(max(frame, 0), h.end()) }

// frameOfMove returns the frame in which a move was played for the last time.
// A number past either end gives that end.
func (h *history) frameOfMove(move int) int { return h.kept[min(max(move, 1), len(h.kept))-1] }

const (
	longGame      = 1000 // events, past which a game is costly to read
	longGamesKept = 6    // of up to 5 MiB each
)

// longGames keeps the latest long games to be looked at, so that only the first
// page of one costs what it holds.
type longGames struct {
	mu     sync.Mutex
	latest []keptGame // last used, last
}

type keptGame struct {
	*history
	events int // when it was read
}

func (l *longGames) get(id gamelog.ID, events int) *history {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := slices.IndexFunc(l.latest, func(g keptGame) bool { return g.log.Game == id && g.events == events })
	if at < 0 {
		return nil
	}
	found := l.latest[at]
	l.latest = append(slices.Delete(l.latest, at, at+1), found)
	return found.history
}

func (l *longGames) put(h *history, events int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.latest) == longGamesKept {
		l.latest = slices.Delete(l.latest, 0, 1)
	}
	l.latest = append(l.latest, keptGame{h, events})
}
