package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const esc = 0x1b

// A cell is one column of a row.
//
// All terminals give one column to ASCII, and to the lines and blocks that draw
// a board. They disagree about the width of other text, which is "unsure".
type cell struct {
	letter rune   // or 0 if the cell is unsure
	pen    pen    // as the frame asks, whatever the terminal can show
	text   string // of an unsure cell; "" in the second column of a wide character
}

var blank = cell{letter: ' '}

func (c cell) unsure() bool { return c.letter == 0 }

// A row has no blank cells at its end.
type row []cell

func (r row) at(x int) cell {
	if x < len(r) {
		return r[x]
	}
	return blank
}

// parse refills the row from a line that starts in pen p, and returns the pen at
// its end. It keeps the first width columns. Control characters, and sequences
// other than SGR, are left out.
func (r *row) parse(line string, p pen, width int) pen {
	line = valid(line)
	cells := (*r)[:0]
	marks := "" // of no width, before the first cell
	for line != "" {
		if line[0] == esc {
			line = line[p.follow(line):]
			continue
		}
		letter, size := sureLetter(line)
		if size > 0 && marks == "" {
			cells = append(cells, cell{letter: letter, pen: p})
			line = line[size:]
			continue
		}
		text, columns, size := nextCluster(line)
		line = line[size:]
		switch {
		case text == "":
		case columns == 0 && len(cells) == 0:
			marks += text
		case columns == 0:
			attach(cells, text)
		default:
			cells = append(cells, cell{pen: p, text: marks + text})
			marks = ""
			for range columns - 1 {
				cells = append(cells, cell{pen: p})
			}
		}
	}
	*r = cut(cells, width)
	return p
}

// valid comes before any reading, since the library that finds a character's end
// takes the bytes after half a character for its rest, even control bytes.
func valid(line string) string { return strings.ToValidUTF8(line, string(utf8.RuneError)) }

// sureLetter returns the first character and its length in bytes, or a length
// of 0 if it is unsure, or might be joined by what follows.
func sureLetter(line string) (letter rune, size int) {
	switch {
	case line[0] >= ' ' && line[0] <= '~':
		letter, size = rune(line[0]), 1
	case startsWithDrawing(line):
		letter, size = utf8.DecodeRuneInString(line)
	}
	rest := line[size:]
	if rest != "" && rest[0] >= utf8.RuneSelf && !startsWithDrawing(rest) {
		cluster, _ := ansi.FirstGraphemeCluster(line, ansi.GraphemeWidth)
		if len(cluster) != size {
			return 0, 0
		}
	}
	return letter, size
}

// startsWithDrawing looks for U+2500 to U+259F: box drawing, and blocks.
func startsWithDrawing(text string) bool {
	return len(text) >= 3 && text[0] == 0xe2 && text[1] >= 0x94 && text[1] <= 0x96 &&
		text[2] >= 0x80 && text[2] <= 0xbf && (text[1] < 0x96 || text[2] < 0xa0)
}

// nextCluster returns the first character with all that joins it, as it is safe
// to send, and how many columns and bytes it takes.
func nextCluster(line string) (text string, columns, size int) {
	if first, size := utf8.DecodeRuneInString(line); unicode.IsControl(first) {
		return "", 0, size
	}
	cluster, columns := ansi.FirstGraphemeCluster(line, ansi.GraphemeWidth)
	return cluster, columns, len(cluster)
}

// attach adds text of no width to the last character, as a terminal does.
func attach(cells []cell, text string) {
	last := len(cells) - 1
	for cells[last].unsure() && cells[last].text == "" {
		last--
	}
	c := &cells[last]
	if !c.unsure() {
		c.text = string(c.letter)
		c.letter = 0
	}
	c.text += text
}

// cut ends a row at width, or before a wide character that would cross it.
func cut(cells []cell, width int) row {
	end := min(len(cells), width)
	for end > 0 && end < len(cells) && cells[end].unsure() && cells[end].text == "" {
		end--
	}
	for end > 0 && cells[end-1] == blank {
		end--
	}
	return cells[:end]
}

// follow obeys the escape sequence at the start of text, and returns its length.
func (p *pen) follow(text string) int {
	if strings.HasPrefix(text, "\x1b[") {
		end := 2
		for end < len(text) && text[end] >= '0' && text[end] <= ';' {
			end++
		}
		if end < len(text) && text[end] == 'm' {
			p.apply(text[2:end])
			return end + 1
		}
	}
	_, _, size, _ := ansi.DecodeSequence(text, ansi.NormalState, nil)
	return max(size, 1)
}

// after returns the pen at the end of a line that starts in p.
func (p pen) after(line string) pen {
	line = valid(line)
	last := strings.LastIndexByte(line, esc)
	if last >= 0 && strings.HasPrefix(line[last:], ansi.ResetStyle) {
		return pen{}
	}
	for at := strings.IndexByte(line, esc); at >= 0; at = strings.IndexByte(line, esc) {
		line = line[at+p.follow(line[at:]):]
	}
	return p
}
