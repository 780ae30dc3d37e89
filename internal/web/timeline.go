package web

import (
	"fmt"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/wording"
)

// A timeline is every position of a game, worked out and worded. The script is
// given it as JSON, and so needs to know no rule.
type timeline struct {
	Nodes  []node  `json:"nodes"`
	Frames []frame `json:"frames"`
	kept   []int   // the frame of each move that was not undone, and then of the final board
}

// A node is a board that was on the undo list at some time. The first is the start.
type node struct {
	Code    string  `json:"board"`
	Prev    int     `json:"prev"`
	Label   string  `json:"label"` // as `list` shows it: the move number, the move that led here, the score
	Cleared int     `json:"cleared"`
	Gone    []place `json:"gone,omitempty"` // the group that left the previous board

	board engine.Board
	move  int
	from  engine.Square
}

// A frame is the game after some of its events, with what happened next.
type frame struct {
	Node    int     `json:"node"`
	Redo    int     `json:"redo,omitempty"` // the node that redo would bring back
	Played  []place `json:"played,omitempty"`
	Better  []place `json:"better,omitempty"`
	Caption string  `json:"caption"`
	Verdict string  `json:"verdict,omitempty"`
	Clock   string  `json:"clock"`
	PauseMS int64   `json:"pause,omitempty"` // how long playback rests here
	Kept    int     `json:"kept,omitempty"`  // its move number, if it is one of timeline.kept
	Link    string  `json:"link"`
}

// newTimeline takes a record whose log is valid as far as it goes.
func newTimeline(record query.Record) timeline {
	events := record.Log.Events
	positions, _ := record.Log.Positions() // the record holds any fault
	last := positions[len(positions)-1]
	if last.State != gamelog.Playing {
		positions = positions[:len(positions)-1] // the event that ends a game changes no board
	}
	var t timeline
	t.link(positions, events)
	t.kept = make([]int, last.Move())
	for i, p := range positions {
		if p.Move() <= last.Move() {
			t.kept[p.Move()-1] = i
		}
		t.describe(i, record.Log)
	}
	t.Frames[len(t.Frames)-1].Caption = ending(last)
	for i, at := range t.kept {
		f := &t.Frames[at]
		f.Kept, f.Link = i+1, fmt.Sprint("?move=", i+1)
		if i >= len(record.Review) {
			continue
		}
		f.Verdict = wording.Verdict(record.Review, i)
		if record.Review[i].Better != nil {
			f.Better = groupAt(t.Nodes[f.Node].board, *record.Review[i].Better)
		}
	}
	return t
}

// link makes a frame for each position. A move that is played again shares its
// node, so a game of many undos stays small.
func (t *timeline) link(positions []gamelog.Position, events []gamelog.Event) {
	type step struct {
		from int
		at   engine.Square
	}
	start := positions[0].Board()
	t.Nodes = []node{{Code: start.String(), Label: "1 start 0", board: start, move: 1}}
	t.Frames = make([]frame, len(positions))
	reached := map[step]int{}
	head := 0
	var undone []int
	for i, p := range positions[1:] {
		switch events[i].Do {
		case gamelog.Move:
			move := step{head, events[i].At}
			if reached[move] == 0 {
				reached[move] = len(t.Nodes)
				t.Nodes = append(t.Nodes, node{
					Code: p.Board().String(), Prev: head, Label: fmt.Sprint(p.Move(), " ", move.at, " ", p.Cleared()),
					Cleared: p.Cleared(), Gone: groupAt(t.Nodes[head].board, move.at), board: p.Board(), move: p.Move(), from: move.at,
				})
			}
			head, undone = reached[move], nil
		case gamelog.Undo:
			head, undone = t.Nodes[head].Prev, append(undone, head)
		case gamelog.Redo:
			head, undone = undone[len(undone)-1], undone[:len(undone)-1]
		}
		t.Frames[i+1].Node = head
		if len(undone) > 0 {
			t.Frames[i+1].Redo = undone[len(undone)-1]
		}
	}
}

func (t *timeline) describe(i int, log gamelog.Log) {
	f, events := &t.Frames[i], log.Events
	f.Link, f.Clock = fmt.Sprint("?event=", i), wording.Elapsed(0)
	if i > 0 {
		f.Clock = wording.Elapsed(events[i-1].Elapsed)
	}
	if i == len(t.Frames)-1 {
		return
	}
	f.PauseMS = log.Pause(i).Milliseconds()
	move, next := t.Nodes[f.Node].move, t.Nodes[t.Frames[i+1].Node]
	switch events[i].Do {
	case gamelog.Move:
		f.Played = next.Gone
		f.Caption = fmt.Sprintf("Move %d: %s clears %d.", move, next.from, len(next.Gone))
	case gamelog.Redo:
		f.Played = next.Gone
		f.Caption = fmt.Sprintf("Move %d: redo plays %s again.", move, next.from)
	case gamelog.Undo:
		f.Caption = fmt.Sprintf("Move %d: undo goes back to move %d.", move, next.move)
	default:
		f.Caption = fmt.Sprintf("Move %d: the player asks for a hint.", move)
	}
}

func ending(last gamelog.Position) string {
	switch last.State {
	case gamelog.Finished:
		return wording.FinishLine(last)
	case gamelog.Abandoned:
		return "The game was abandoned here."
	}
	return "The log ends here."
}

// frameOfMove returns the frame in which a move was played for the last time.
// A number past either end gives that end.
func (t timeline) frameOfMove(move int) int { return t.kept[min(max(move, 1), len(t.kept))-1] }

// within keeps a frame's number inside the game.
func (t timeline) within(frame int) int { return min(max(frame, 0), len(t.Frames)-1) }

// undoList returns the nodes from a head back to the start.
func (t timeline) undoList(head int) []node {
	list := []node{t.Nodes[head]}
	for head != 0 {
		head = t.Nodes[head].Prev
		list = append(list, t.Nodes[head])
	}
	return list
}
