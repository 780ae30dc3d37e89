package web

import (
	"fmt"
	"io"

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
	Log      gamelog.Log
	Started  string
	Final    gamelog.Position
	Par      string
	Fault    string
	Timeline timeline

	At                      int
	Now                     scene
	First, Back, Next, Last string // links
	List                    []listNode
	Redo                    *listNode

	Moves     []moveRow
	Chart     moveChart
	Summary   string // of the review, if there is one
	Costliest string // a link, if any move lost anything

	Story    []scene // only in a file
	Abridged bool
}

// A scene is a frame with its board drawn.
type scene struct {
	frame
	Cleared int
	Board   boardView
	List    []node
}

// A listNode is a node of the undo list with its board drawn.
type listNode struct {
	Label     string
	Thumbnail thumbnail
}

// A moveRow is one move that was not undone.
type moveRow struct {
	Number, Gained, Lost int
	At                   string
}

func newReplayView(record query.Record, t timeline, at int) replayView {
	final, _ := record.Log.Last() // the record holds any fault
	link := func(frame int) string { return t.Frames[t.within(frame)].Link }
	v := replayView{
		Log: record.Log, Started: record.Log.Started.Format(dateLayout), Final: final, Timeline: t,
		At: at, Now: t.scene(at), First: link(0), Back: link(at - 1), Next: link(at + 1), Last: link(len(t.Frames)),
		Par: parText(record, final), Moves: t.moveRows(record.Review), Chart: newMoveChart(t, record),
	}
	for _, n := range t.undoList(v.Now.Node) {
		v.List = append(v.List, drawNode(n))
	}
	if v.Now.Redo != 0 {
		v.Redo = new(drawNode(t.Nodes[v.Now.Redo]))
	}
	if len(record.Review) > 0 {
		v.Summary = wording.ReviewSummary(record.Review)
	}
	worst := record.Review.Worst()
	if worst >= 0 {
		v.Costliest = link(t.frameOfMove(worst + 1))
	}
	if record.Fault != nil {
		v.Fault = record.Fault.Error()
	}
	return v
}

func parText(record query.Record, final gamelog.Position) string {
	best := max(record.Par.Best, final.Cleared())
	switch {
	case !record.Par.Solved:
		return ""
	case record.Par.Proven:
		return fmt.Sprint("Best possible: ", best)
	}
	return fmt.Sprint("Best found: ", best)
}

func (t timeline) scene(at int) scene {
	f := t.Frames[at]
	n := t.Nodes[f.Node]
	return scene{f, n.Cleared, drawBoard(n.board, f.Played, f.Better), t.undoList(f.Node)}
}

func drawNode(n node) listNode { return listNode{n.Label, drawThumbnail(n.board)} }

// End returns the number of the last frame.
func (v replayView) End() int { return len(v.Timeline.Frames) - 1 }

// Symbols returns the symbol of each kind of tile.
func (replayView) Symbols() map[string]string {
	symbols := map[string]string{}
	for symbol := engine.Hash; symbol <= engine.At; symbol++ {
		symbols[tileKinds[symbol]] = symbol.String()
	}
	return symbols
}

func (t timeline) moveRows(review rules.Review) []moveRow {
	var rows []moveRow
	for i, at := range t.kept[1:] {
		after := t.Nodes[t.Frames[at].Node]
		row := moveRow{Number: i + 1, At: after.from.String(), Gained: len(after.Gone)}
		if i < len(review) {
			row.Lost = review[i].Lost()
		}
		rows = append(rows, row)
	}
	return rows
}

func (v replayView) page() page {
	return page{
		Template: "replay", Script: "replay.js", Body: v,
		Title:   fmt.Sprintf("%s cleared %d of %d", v.Log.Player, v.Final.Cleared(), v.Final.Squares()),
		Summary: fmt.Sprintf("Step through a %s game of GridMatch on the %s board.", v.Log.Mode, v.Log.Board.Size()),
	}
}

// WriteReplay writes a game's page as one file, which needs no server and loads nothing.
func WriteReplay(w io.Writer, record query.Record) error {
	t := newTimeline(record)
	v := newReplayView(record, t, 0)
	v.Abridged = len(t.Frames) > longestStory
	for at, f := range t.Frames {
		if f.Kept != 0 || !v.Abridged {
			v.Story = append(v.Story, t.scene(at))
		}
	}
	p := v.page()
	p.Inline = inline(p.Script)
	return p.write(w)
}
