package tui

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"
)

// A page is a screen's part of the frame. Every screen has the same frame: a
// title, the body, the message, a line for typing if it has one, and help.
type page struct {
	display
	title      string
	tab        tab      // if set, the tabs are shown where there is room
	body       []string // each no wider than the window
	message    []string // in place of the note
	input      string
	keys       []keyHelp
	targets    []target // by row of the body
	selectable bool     // the mouse is left to the terminal, for copying text

	headingRow, boardRow  int      // where in the body a board and its heading are
	panel                 []string // beside the body from there, after a gap
	panelGap              int
	needWidth, needHeight int
}

// A keyHelp is a key, or a word to type. On the help line, a click does it too.
type keyHelp struct{ key, does string }

func (k keyHelp) width() int { return len(k.key) + 1 + len(k.does) }

// A target is a stretch of a row that answers to a click.
type target struct {
	row, rows, from, to int
	click               func(x, y int) request // from the target's own corner
}

// choices adds a row of them to a page, with the chosen one marked by more than
// its style. pick is called for a click.
func choices[T comparable](p *page, style paint, all []T, chosen T, pick func(T) request) {
	if len(p.body) == 0 {
		p.body = []string{""}
	}
	row := len(p.body) - 1
	line := p.body[row] + " "
	for _, choice := range all {
		label, from := fmt.Sprint(choice), ansi.StringWidth(line)
		if from+len(label)+2 > p.width { // a narrow window gets the rest on another row
			p.body[row] = p.fit(line, p.width)
			p.body = append(p.body, "")
			row, line, from = row+1, "  ", 2
		}
		if choice == chosen {
			line += style.on("[" + label + "]")
		} else {
			line += " " + label + " "
		}
		p.targets = append(p.targets, target{row, 1, from, from + len(label) + 2, func(int, int) request { return pick(choice) }})
	}
	p.body[row] = p.fit(line, p.width)
}

// add appends lines to the body, with a margin.
func (p *page) add(lines ...string) {
	for _, line := range lines {
		p.body = append(p.body, p.fit(" "+line, p.width))
	}
}
