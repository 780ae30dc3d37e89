package tui

import (
	"strings"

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
}

// board draws lines that are all margin+width wide.
func (l *look) board(y layout, p *picture) []string {
	inner, margin := y.width()-sideLabels, spaces(y.margin)
	labels := make([]byte, inner)
	copy(labels, blanks)
	for col := range y.size.Cols {
		labels[col*y.wide+max((y.wide-1)/2, 1)] = byte('A' + col)
	}
	corners := []rune(l.corners)
	rule := func(left, right rune) string {
		return margin + "   " + l.dim.on(string(left)+strings.Repeat(l.across, inner)+string(right)) + "  "
	}
	labelLine := margin + "    " + string(labels) + "   "
	lines := append(make([]string, 0, y.height()), labelLine, rule(corners[0], corners[1]))
	edge := l.dim.on(l.down)
	for i := range y.tileRows() {
		b := brush{}
		b.Grow(inner * 8)
		row, label := i/y.tall, " "
		middle := i%y.tall == (y.tall-1)/2
		if y.seams {
			middle = i%2 == 1
		}
		if middle {
			label = string(rune('A' + row))
		}
		b.WriteString(margin + " " + label + " " + edge)
		if y.seams && !middle {
			l.seamRow(&b, y, p, row)
		} else {
			l.tileRow(&b, y, p, row, middle)
		}
		b.put("", edge+" "+label)
		lines = append(lines, b.String())
	}
	return append(lines, rule(corners[2], corners[3]), labelLine)
}

// A brush changes style only where it must, which keeps frames short.
type brush struct {
	strings.Builder
	current paint
}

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

// marks returns what goes on each side of a square's symbol, or "".
func (p *picture) marks(at engine.Square) string {
	switch {
	case p.cursor != nil && *p.cursor == at:
		return "[]"
	case p.lit.Has(at):
		return "()"
	case p.better.Has(at):
		return "<>"
	}
	return ""
}

func (l *look) tileRow(b *brush, y layout, p *picture, row int, middle bool) {
	closing := " " // narrow tiles share the cell between them
	for col := range y.size.Cols {
		at := engine.Square{Row: row, Col: col}
		symbol, marks := p.squares[row][col], p.marks(at)
		style, face := l.tile[symbol], symbol.String()
		switch {
		case p.burst.Has(at):
			style, face = l.seam[symbol][engine.Empty], "*"
		case marks == "[]" || marks == "()":
			style = l.lit
		case marks == "<>" && middle:
			style += l.bold
		}
		if marks == "" {
			marks = "  "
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

// seamRow draws the lower halves of the tiles above row, and the upper halves of its own.
func (l *look) seamRow(b *brush, y layout, p *picture, row int) {
	half := func(row, col int) (symbol engine.Symbol, lit bool) {
		at := engine.Square{Row: row, Col: col}
		if !y.size.Contains(at) || p.burst.Has(at) {
			return engine.Empty, false
		}
		marks := p.marks(at)
		return p.squares[row][col], marks == "[]" || marks == "()"
	}
	for col := range y.size.Cols {
		above, litAbove := half(row-1, col)
		below, litBelow := half(row, col)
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

// remains draws what was left of a board, small.
func (l *look) remains(board engine.Board, width int) (lines []string) {
	size, s, cols := board.Size(), squaresOf(board), 0
	for cols < size.Cols && s[size.Rows-1][cols] != engine.Empty {
		cols++
	}
	for _, row := range s[:size.Rows] {
		if row == [engine.MaxCols]engine.Symbol{} {
			continue
		}
		var b brush
		for _, symbol := range row[:cols] {
			b.put(l.tile[symbol], spaces(min(width/cols/3, 1))+symbol.String()+spaces(min(width/cols-1, 1)))
		}
		b.put("", "")
		lines = append(lines, b.String())
	}
	return lines
}
