package tui

import (
	"strings"

	"example.org/gridmatch/engine"
)

// A layout is where a board goes, and how large its tiles are.
type layout struct {
	size         engine.Size
	wide, tall   int  // of a tile
	seams        bool // rows of half blocks centre the symbol in a tile two rows tall
	margin       int
	panel, gap   int // the width beside the board, or 0, and the space before it
	needW, needH int
	below        int // rows that the page would like under the board
}

const (
	sideLabels = 7 // " A |" and "| A"
	panelLeast = 22
	panelMost  = 32
)

func (y layout) width() int { return sideLabels + y.wide*y.size.Cols + max(0, 3-y.wide) }

func (y layout) tileRows() int {
	if y.seams {
		return y.tall*y.size.Rows + 1
	}
	return y.tall * y.size.Rows
}

func (y layout) height() int { return y.tileRows() + 4 }

// layOut finds the largest tiles that leave room for the panel, or failing that
// the largest without. other is how many rows the rest of the page needs.
func (d display) layOut(size engine.Size, other int) layout {
	var y layout
	for _, try := range [...]struct {
		wide, tall int
		panel      bool
	}{{7, 3, true}, {5, 2, true}, {4, 2, true}, {3, 1, true}, {3, 1, false}, {2, 1, false}} {
		y = layout{size: size, wide: try.wide, tall: try.tall, seams: try.tall == 2 && d.unicode && d.tile[engine.Hash] != ""}
		spare := d.width - y.width()
		y.needW, y.needH = y.width(), y.height()+other
		if try.panel {
			y.gap = clamp(spare-1-panelLeast, 2, 4)
			y.panel = min(spare-y.gap-1, panelMost)
			spare -= y.gap + y.panel
		}
		y.margin = max(spare/2, 0)
		if spare >= 0 && y.needH <= d.height && (!try.panel || y.panel >= panelLeast) {
			break
		}
	}
	return y
}

// squareAt returns the square under a cell of the drawn board.
func (y layout) squareAt(x, row int) (engine.Square, bool) {
	x, row = x-y.margin-4, row-2
	if y.seams && row > 0 {
		row--
	}
	at := engine.Square{Row: row / y.tall, Col: x / y.wide}
	return at, x >= 0 && row >= 0 && y.size.Contains(at)
}

// boardPage is a page with a line of text, a board, and a panel if there is room.
func (d display) boardPage(y layout, heading string, p *picture, panel func(rows int) []string) page {
	l, spare := d.look, max(d.height-y.needH-y.below, 0)
	for len(heading) > d.width-2 { // the score is at its end
		_, heading, _ = strings.Cut(heading, ", ")
	}
	indent := clamp(d.width-1-len(heading), 1, y.margin+1)
	// Spare rows go first to long messages, and then above the board as well.
	// They do not depend on what the panel holds, so the board stays still.
	above := min(spare/2, max(spare-3, 1))
	body := make([]string, above+1, max(d.height, above+1))
	headingRow := min(above, max(above-1, 1))
	body[headingRow] = spaces(indent) + l.dim.on(heading)

	drawn := page{display: d, headingRow: headingRow, boardRow: len(body), body: append(body, d.canvas.draw(l, y, p)...), needWidth: y.needW, needHeight: y.needH}
	if y.panel > 0 {
		// The panel may run below a small board, as far as the message.
		rows := clamp(y.height()+spare-above-1, y.height(), 18)
		side := panel(rows)
		drawn.panel, drawn.panelGap = side[:min(len(side), rows)], y.gap
		for range len(drawn.panel) - y.height() {
			drawn.body = append(drawn.body, spaces(y.margin+y.width()))
		}
	}
	return drawn
}

// setHeading replaces the line above the board.
func (p *page) setHeading(y layout, heading string) {
	heading = p.fit(heading, p.width-2)
	p.body[p.headingRow] = spaces(clamp(p.width-1-widthOf(heading), 1, y.margin+1)) + heading
}
