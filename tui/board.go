package tui

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
)

// squares is a board that need not have settled, for animation.
type squares [engine.MaxRows][engine.MaxCols]engine.Symbol

func squaresOf(board engine.Board) (s squares) {
	size := board.Size()
	for row := range size.Rows {
		for col := range size.Cols {
			s[row][col] = board.Symbol(engine.Square{Row: row, Col: col})
		}
	}
	return s
}

// A picture is a board and the marks on it. Every mark is made of characters,
// so none depends on colour.
type picture struct {
	squares
	lit    engine.Group   // (#)
	cursor *engine.Square // [#]
	better engine.Group   // <#>
	burst  engine.Group   // vanishing

	stranded []engine.Square // x#x
}

// legend explains the marks of a move that went wrong, and the other that is offered.
func legend(p *picture, other string) string {
	text := "<> " + other
	if p.lit.Len() > 0 {
		text = "() played  " + text
	}
	if len(p.stranded) > 0 {
		text += "  xx stranded"
	}
	return text
}

// A mark is what a picture does to one square.
type mark uint8

const (
	unmarked mark = iota
	markCursor
	markLit
	markBetter
	markStranded
	markBurst
)

// sides go on each side of a marked square's symbol.
var sides = [...]string{unmarked: "  ", markCursor: "[]", markLit: "()", markBetter: "<>", markStranded: "xx", markBurst: "  "}

type tile struct {
	symbol engine.Symbol
	mark   mark
}

func (t tile) lit() bool { return t.mark == markCursor || t.mark == markLit }

type tileRow [engine.MaxCols]tile

func (p *picture) row(row, cols int) (tiles tileRow) {
	for col := range cols {
		t := tile{symbol: p.squares[row][col]}
		switch at := (engine.Square{Row: row, Col: col}); {
		case p.burst.Has(at):
			t.mark = markBurst
		case p.cursor != nil && *p.cursor == at:
			t.mark = markCursor
		case p.lit.Has(at):
			t.mark = markLit
		case p.better.Has(at):
			t.mark = markBetter
		case slices.Contains(p.stranded, at):
			t.mark = markStranded
		}
		tiles[col] = t
	}
	return tiles
}

// A canvas keeps the last board that it drew, since most keys change few rows.
type canvas struct {
	look   *look
	layout layout
	tiles  [engine.MaxRows + 2]tileRow // with an empty row at each end, for seams
	lines  []string
}

// draw returns lines that are all margin+width wide, and good until the next call.
func (c *canvas) draw(l *look, y layout, p *picture) []string {
	fresh := c.look != l || c.layout != y
	if fresh {
		*c = canvas{look: l, layout: y, lines: l.border(y)}
	}
	for i := range c.change(p, fresh) {
		c.lines[i] = c.line(i, "")
	}
	return c.lines
}

// redraw draws a picture over the last, in rows that start with the canvas's lines.
func (c *canvas) redraw(p *picture, rows []string) {
	for i := range c.change(p, false) {
		beside := rows[i][len(c.lines[i]):]
		rows[i] = c.line(i, beside)
		c.lines[i] = rows[i][:len(rows[i])-len(beside)]
	}
}

// change takes a picture's tiles, and yields the lines that differ, or all that have tiles.
func (c *canvas) change(p *picture, all bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		y, before := c.layout, c.tiles
		for row := range y.size.Rows {
			c.tiles[row+1] = p.row(row, y.size.Cols)
		}
		for i := range y.tileRows() {
			row := i / y.tall
			differs := c.tiles[row+1] != before[row+1] || y.seams && c.tiles[row] != before[row]
			if (all || differs) && !yield(i+2) {
				return
			}
		}
	}
}

// line draws one of the lines inside the border, followed by what is beside it.
func (c *canvas) line(i int, beside string) string {
	row := (i - 2) / c.layout.tall
	return c.look.boardLine(c.layout, i-2, &c.tiles[row], &c.tiles[row+1], beside)
}

// share has the canvas keep its lines as the starts of a frame's rows, so that
// a session holds its board only once.
func (c *canvas) share(rows []string) {
	for i, line := range c.lines[:min(len(c.lines), len(rows))] {
		if strings.HasPrefix(rows[i], line) {
			c.lines[i] = rows[i][:len(line)]
		}
	}
}

// border returns a board's lines, with only the two at each end drawn.
func (l *look) border(y layout) []string {
	inner, margin := y.width()-sideLabels, spaces(y.margin)
	labels := []byte(spaces(inner))
	for col := range y.size.Cols {
		labels[col*y.wide+max((y.wide-1)/2, 1)] = byte('A' + col)
	}
	corners := []rune(l.corners)
	rule := func(left, right rune) string {
		return margin + "   " + l.dim.on(string(left)+strings.Repeat(l.across, inner)+string(right)) + "  "
	}
	labelLine := margin + "    " + string(labels) + "   "
	return slices.Concat([]string{labelLine, rule(corners[0], corners[1])}, make([]string, y.tileRows()),
		[]string{rule(corners[2], corners[3]), labelLine})
}

// boardLine draws the ith line inside the border, which belongs to tiles.
func (l *look) boardLine(y layout, i int, above, tiles *tileRow, beside string) string {
	label, middle := " ", i%y.tall == (y.tall-1)/2
	if y.seams {
		middle = i%2 == 1
	}
	if middle {
		label = string(rune('A' + i/y.tall))
	}
	b := brushes.Get().(*brush)
	defer brushes.Put(b)
	b.Reset()
	b.put("", spaces(y.margin+1))
	b.WriteString(label)
	b.WriteByte(' ')
	b.put(l.dim, l.down)
	if y.seams && !middle {
		l.drawSeam(b, y, above, tiles)
	} else {
		l.drawTiles(b, y, tiles, middle)
	}
	b.put(l.dim, l.down)
	b.put("", " ")
	b.WriteString(label)
	b.WriteString(beside)
	return b.String()
}

// A brush changes style only where it must, which keeps frames short.
type brush struct {
	bytes.Buffer
	current paint
}

// brushes are shared, so that a board's line takes only the memory that it needs.
var brushes = sync.Pool{New: func() any { return new(brush) }}

func (b *brush) put(p paint, text string) {
	if p != b.current {
		if b.current != "" {
			b.WriteString(ansi.ResetStyle)
		}
		b.WriteString(string(p))
		b.current = p
	}
	b.WriteString(text)
}

func (l *look) drawTiles(b *brush, y layout, tiles *tileRow, middle bool) {
	closing := " " // narrow tiles share the cell between them
	for _, t := range tiles[:y.size.Cols] {
		style, face, marks := l.tile[t.symbol], t.symbol.String(), sides[t.mark]
		switch {
		case t.mark == markBurst:
			style, face = l.seam[t.symbol][engine.Empty], "*"
		case t.lit():
			style = l.lit
		case (t.mark == markBetter || t.mark == markStranded) && middle:
			style += l.bold
		}
		switch left := max(y.wide-3, 0) / 2; {
		case !middle:
			b.put(style, spaces(y.wide))
		case y.wide == 2:
			if marks != "  " && closing != "]" {
				closing = marks[:1]
			}
			b.put(style, closing+face)
			closing = marks[1:]
		default:
			b.put(style, spaces(left))
			b.WriteByte(marks[0])
			b.WriteString(face)
			b.WriteByte(marks[1])
			b.WriteString(spaces(y.wide - 3 - left))
		}
	}
	if y.wide == 2 {
		b.put("", closing)
	}
}

// drawSeam draws the lower halves of one row of tiles, and the upper halves of the next.
func (l *look) drawSeam(b *brush, y layout, upper, lower *tileRow) {
	half := func(t tile) (symbol engine.Symbol, lit bool) {
		if t.mark == markBurst {
			return engine.Empty, false
		}
		return t.symbol, t.lit()
	}
	for col := range y.size.Cols {
		above, litAbove := half(upper[col])
		below, litBelow := half(lower[col])
		// A lit tile has the colour of plain text.
		style, block := l.seam[above][below], "▀"
		switch {
		case litAbove && litBelow:
			style, block = l.lit, " "
		case litAbove:
			style = l.behind[below]
		case litBelow:
			style, block = l.behind[above], "▄"
		case above == below:
			style, block = l.tile[above], " "
		case above == engine.Empty:
			block = "▄"
		}
		b.put(style, strings.Repeat(block, y.wide))
	}
}
