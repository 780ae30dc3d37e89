package client

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// A Scheme is a terminal's own colours.
type Scheme struct{ text, background color.Color }

// Typical schemes.
var (
	Dark  = Scheme{color.RGBA{0xdd, 0xdd, 0xe3, 0xff}, color.RGBA{0x17, 0x17, 0x1f, 0xff}}
	Light = Scheme{color.RGBA{0x24, 0x24, 0x2b, 0xff}, color.RGBA{0xfd, 0xfd, 0xfa, 0xff}}
)

// xterm has these for the 16 colours that each terminal chooses for itself.
var xterm = strings.Fields(`#000000 #cd0000 #00cd00 #cdcd00 #0000ee #cd00cd #00cdcd #e5e5e5
	#7f7f7f #ff0000 #00ff00 #ffff00 #5c5cff #ff00ff #00ffff #ffffff`)

func hex(c color.Color) string {
	basic, ok := c.(ansi.BasicColor)
	if ok {
		return xterm[basic]
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

const cellWidth, cellHeight, border = 10, 20, 16

// SVG draws the screen as a terminal with these colours would.
func (s *Session) SVG(scheme Scheme) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var fills, letters strings.Builder
	for y := range s.terminal.Height() {
		for x := range s.terminal.Width() {
			scheme.draw(&fills, &letters, x*cellWidth+border, y*cellHeight+border, cmp.Or(s.terminal.CellAt(x, y), &uv.EmptyCell))
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d">
<rect width="100%%" height="100%%" rx="10" fill="%s"/>
<g shape-rendering="crispEdges">%s</g>
<g font-family="DejaVu Sans Mono" font-size="17">%s</g>
</svg>`, s.terminal.Width()*cellWidth+2*border, s.terminal.Height()*cellHeight+2*border, hex(scheme.background), &fills, &letters)
}

func (scheme Scheme) draw(fills, letters *strings.Builder, x, y int, cell *uv.Cell) {
	fill := func(colour string, from, to float64) {
		fmt.Fprintf(fills, `<rect x="%d" y="%g" width="%d" height="%g" fill="%s"/>`,
			x, float64(y)+from*cellHeight, cellWidth*cell.Width, (to-from)*cellHeight, colour)
	}
	ink, paper := hex(cmp.Or(cell.Style.Fg, scheme.text)), hex(cmp.Or(cell.Style.Bg, scheme.background))
	if cell.Style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	if paper != hex(scheme.background) {
		fill(paper, 0, 1)
	}
	weight := "normal"
	if cell.Style.Attrs&uv.AttrBold != 0 {
		weight = "bold"
	}
	// Terminals draw blocks themselves, since a font's do not quite meet.
	switch r := []rune(cell.Content + " ")[0]; {
	case r == '▀':
		fill(ink, 0, 0.5)
	case r >= '▁' && r <= '█':
		fill(ink, float64('█'-r)/8, 1)
	case r != ' ':
		fmt.Fprintf(letters, `<text x="%d" y="%d" fill="%s" font-weight="%s">%s</text>`, x, y+16, ink, weight, html.EscapeString(cell.Content))
	}
}
