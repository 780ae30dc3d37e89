package web

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// longestStory is how many positions a file spells out for a reader with no
// JavaScript. A longer game shows only the moves that were not undone.
const longestStory = 200

// A replayView is a game, open at one frame.
type replayView struct {
	Log     gamelog.Log
	Started string
	Score   int // the one that counted
	Squares int
	Par     string
	Fault   string
	Parts   iter.Seq[part]
	Kept    []int
	End     int // the number of the last frame

	At                      int
	Now                     scene
	First, Back, Next, Last string // links
	List                    []listNode
	Redo                    *listNode

	Moves     []moveRow
	Chart     moveChart
	Summary   string // of the review, if there is one
	Costliest string // a link, if any move lost anything

	Story    iter.Seq[scene] // only in a file
	Abridged bool
}

// A scene is a frame with its board drawn.
type scene struct {
	frame
	Cleared int
	Board   boardView
	List    []string
}

// A listNode is a node of the undo list with its board drawn.
type listNode struct {
	Label, Link string
	Thumbnail   thumbnail
}

// A moveRow is one move that was not undone.
type moveRow struct {
	Number, Gained, Lost int
	At                   string
}

func newReplayView(record query.Record, t timeline, at int) replayView {
	score, _ := t.counted()
	v := replayView{
		Log: record.Log, Started: record.Log.Started.Format(dateLayout), Score: score, Squares: t.final.Squares(), Kept: t.kept, End: t.end(),
		At: at, Now: t.scene(at), First: t.link(0), Back: t.link(at - 1), Next: t.link(at + 1), Last: t.link(t.end()),
		Par: parText(record.Par, score), Moves: t.moveRows(), Chart: newMoveChart(t, record),
	}
	for _, n := range t.undoList(v.Now.Node) {
		v.List = append(v.List, t.drawNode(n))
	}
	if v.Now.Redo != 0 {
		v.Redo = new(t.drawNode(v.Now.Redo))
	}
	if len(record.Review) > 0 {
		v.Summary = wording.ReviewSummary(record.Review)
	}
	worst := record.Review.Worst()
	if worst >= 0 {
		v.Costliest = t.link(t.frameOfMove(worst + 1))
	}
	if record.Fault != nil {
		v.Fault = record.Fault.Error()
	}
	return v
}

// counted returns the game's score, and the frame to open at. That is the start,
// unless the score was undone and counts all the same.
func (t timeline) counted() (score, opening int) {
	events := rules.Counted(t.log)
	if events == len(t.log.Events) {
		return t.final.Cleared(), 0
	}
	return t.log.Events[events-1].Cleared, events
}

func parText(par rules.Par, score int) string {
	best := max(par.Best, score)
	switch {
	case !par.Solved:
		return ""
	case par.Proven:
		return fmt.Sprint("Best possible: ", best)
	}
	return fmt.Sprint("Best found: ", best)
}

func (t timeline) scene(at int) scene {
	f := t.frame(at)
	s := scene{frame: f, Cleared: t.cleared(f.Node), Board: drawBoard(t.nodes[f.Node].board, f.marks)}
	for _, n := range t.undoList(f.Node) {
		s.List = append(s.List, t.label(n))
	}
	return s
}

func (t timeline) drawNode(n int) listNode {
	return listNode{t.label(n), t.link(t.nodes[n].lastFrame), drawThumbnail(t.nodes[n].board)}
}

// Symbols returns the symbol of each kind of tile.
func (replayView) Symbols() map[string]string {
	symbols := map[string]string{}
	for symbol := engine.Hash; symbol <= engine.At; symbol++ {
		symbols[tileKinds[symbol]] = symbol.String()
	}
	return symbols
}

func (t timeline) moveRows() []moveRow {
	var rows []moveRow
	for i, at := range t.kept[1:] {
		after := t.steps[at].head
		row := moveRow{Number: i + 1, At: t.nodes[after].from.String(), Gained: len(t.gone(after))}
		if i < len(t.review) {
			row.Lost = t.review[i].Lost()
		}
		rows = append(rows, row)
	}
	return rows
}

func (v replayView) page() page {
	return page{
		Template: "replay", Script: "replay.js", Body: v,
		Title:   fmt.Sprintf("%s cleared %d of %d", v.Log.Player, v.Score, v.Squares),
		Summary: fmt.Sprintf("Step through a %s game of GridMatch on the %s board.", v.Log.Mode, v.Log.Board.Size()),
	}
}

// WriteReplay writes a game's page as one file, which needs no server and loads
// nothing. It words the frames as it goes, and stops at the first write that fails.
func WriteReplay(w io.Writer, record query.Record) error {
	t := timeline{newHistory(record), record.Review}
	_, opening := t.counted()
	v := newReplayView(record, t, opening)
	v.Parts, v.Abridged = t.whole(), len(t.steps) > longestStory
	v.Story = func(yield func(scene) bool) {
		for at := range t.steps {
			if (!v.Abridged || slices.Contains(t.kept, at)) && !yield(t.scene(at)) {
				return
			}
		}
	}
	p := v.page()
	p.Inline = inline(p.Script)
	return p.write(w)
}
