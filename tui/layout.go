package tui

import (
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
)

// A layout is where a board goes, and how large its tiles are.
type layout struct {
	size         engine.Size
	wide, tall   int  // of a tile
	seams        bool // rows of half blocks centre the symbol in a tile two rows tall
	margin       int
	panel        int // the width beside the board, or 0
	needW, needH int
}

const (
	sideLabels = 7 // " A |" and "| A"
	panelGap   = 2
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
func (m *model) layOut(size engine.Size, other int) layout {
	var y layout
	for _, try := range [...]struct {
		wide, tall int
		panel      bool
	}{{7, 3, true}, {5, 2, true}, {4, 2, true}, {3, 1, true}, {3, 1, false}, {2, 1, false}} {
		y = layout{size: size, wide: try.wide, tall: try.tall, seams: try.tall == 2 && m.look.unicode && m.look.tile[engine.Hash] != ""}
		spare := m.width - y.width()
		if y.needW, y.needH = y.width(), y.height()+other; try.panel {
			y.panel = min(spare-panelGap-1, panelMost)
			spare -= panelGap + y.panel
		}
		if y.margin = max(spare/2, 0); spare >= 0 && y.needH <= m.height && (!try.panel || y.panel >= panelLeast) {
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
func (m *model) boardPage(y layout, heading string, p *picture, panel func(rows int) []string) page {
	board := m.look.board(y, p)
	if y.panel > 0 {
		// The panel may run below a small board, as far as the message.
		rows := max(len(board), min(m.height-y.needH+len(board)-2, 18))
		side := panel(rows)
		side = side[:min(len(side), rows)]
		for i, line := range side {
			side[i] = spaces(panelGap) + line
		}
		board = beside(board, y.margin+y.width(), side)
	}
	heading = m.look.fit(heading, m.width-2)
	indent := clamp(m.width-1-ansi.StringWidth(heading), 1, y.margin+1)
	// Spare rows go above as well as below, and do not depend on the panel's length.
	body := make([]string, clamp((m.height-y.needH-2)/2, 0, 3), m.height)
	if y.panel > 0 {
		body = body[:clamp(m.height-y.needH+y.height()-2-18, 0, len(body))]
	}
	body = append(append(body, spaces(indent)+heading), board...)
	return page{body: body, boardRow: len(body) - len(board), needWidth: y.needW, needHeight: y.needH}
}
