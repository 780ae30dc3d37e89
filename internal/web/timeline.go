package web

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A timeline words the frames of a game as they are asked for.
type timeline struct {
	*history
	review rules.Review
}

// A part is some frames, with every node that they show. The script is given
// parts as JSON, and so needs to know no rule.
type part struct {
	Nodes  map[int]nodeView `json:"nodes"`
	Frames map[int]frame    `json:"frames"`
}

type nodeView struct {
	Code    string  `json:"board"`
	Prev    int     `json:"prev"`
	Label   string  `json:"label"` // as `list` shows it: the move number, the move that led here, the score
	Cleared int     `json:"cleared"`
	Gone    []place `json:"gone,omitempty"` // the group that left the previous board
	Link    string  `json:"link"`
}

// A frame is the game after some of its events, with what happened next.
type frame struct {
	Node int `json:"node"`
	Redo int `json:"redo,omitempty"` // the node that redo would bring back
	marks
	Caption string `json:"caption"`
	Verdict string `json:"verdict,omitempty"`
	Clock   string `json:"clock"`
	PauseMS int64  `json:"pause,omitempty"` // how long playback rests here
	Kept    int    `json:"kept,omitempty"`  // its move number, if it was not undone
	Link    string `json:"link"`
}

// reach is how many frames a page has on each side of its own. The script asks for more.
const reach = 100

// around returns the frames near one, and those that the page links to.
func (t timeline) around(at int) part {
	p := t.between(at-reach, at+reach)
	for _, i := range slices.Concat(t.kept, []int{0}) {
		t.add(p, i)
	}
	return p
}

// whole returns every frame, a few at a time.
func (t timeline) whole() iter.Seq[part] {
	return func(yield func(part) bool) {
		for first := 0; first <= t.end(); first += 2 * reach {
			if !yield(t.between(first, first+2*reach-1)) {
				return
			}
		}
	}
}

func (t timeline) between(first, last int) part {
	p := part{map[int]nodeView{}, map[int]frame{}}
	for i := t.within(first); i <= t.within(last); i++ {
		t.add(p, i)
	}
	return p
}

func (t timeline) add(p part, at int) {
	p.Frames[at] = t.frame(at)
	for _, n := range []int{t.steps[at].head, t.steps[at].redo} {
		for ; p.Nodes[n].Code == ""; n = t.nodes[n].prev {
			p.Nodes[n] = t.node(n)
		}
	}
}

func (t timeline) node(n int) nodeView {
	of := t.nodes[n]
	return nodeView{of.board.String(), of.prev, t.label(n), t.cleared(n), t.gone(n), t.link(of.lastFrame)}
}

func (t timeline) label(n int) string {
	if n == 0 {
		return "1 start 0"
	}
	return fmt.Sprint(t.nodes[n].move, " ", t.nodes[n].from, " ", t.cleared(n))
}

func (t timeline) link(at int) string {
	at = t.within(at)
	move, kept := slices.BinarySearch(t.kept, at)
	if kept {
		return fmt.Sprint("?move=", move+1)
	}
	return fmt.Sprint("?event=", at)
}

func (t timeline) frame(at int) frame {
	f := frame{Node: t.steps[at].head, Redo: t.steps[at].redo, Link: t.link(at), Clock: wording.Elapsed(0)}
	if at > 0 {
		f.Clock = wording.Elapsed(t.log.Events[at-1].Elapsed)
	}
	if at < t.end() {
		f.PauseMS = t.log.Pause(at).Milliseconds()
	}
	f.Caption, f.Played = t.caption(at)
	move, kept := slices.BinarySearch(t.kept, at)
	if !kept {
		return f
	}
	f.Kept = move + 1
	if move >= len(t.review) {
		return f
	}
	f.Verdict = strings.TrimSpace(wording.Verdict(t.review, move) + " " + wording.Why(t.review[move]))
	for _, square := range t.review[move].Stranded {
		f.Stranded = append(f.Stranded, placeOf(square, t.log.Board.Size()))
	}
	if better := t.review[move].Better; better != nil {
		f.Better = groupAt(t.nodes[f.Node].board, *better)
	}
	return f
}

// caption says what happens next, and which group that clears.
func (t timeline) caption(at int) (string, []place) {
	if at == t.end() {
		return ending(t.final), nil
	}
	move, next := t.nodes[t.steps[at].head].move, t.steps[at+1].head
	switch t.log.Events[at].Do {
	case gamelog.Move:
		gone := t.gone(next)
		return fmt.Sprintf("Move %d: %s clears %d.", move, t.nodes[next].from, len(gone)), gone
	case gamelog.Redo:
		return fmt.Sprintf("Move %d: redo plays %s again.", move, t.nodes[next].from), t.gone(next)
	case gamelog.Undo:
		return fmt.Sprintf("Move %d: undo goes back to move %d.", move, move-1), nil
	}
	return fmt.Sprintf("Move %d: the player asks for a hint.", move), nil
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
