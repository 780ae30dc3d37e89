package tui

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/wording"
)

var blanks = strings.Repeat(" ", 256)

func spaces(n int) string { return blanks[:clamp(n, 0, len(blanks))] }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// widthOf counts columns. Most text is ASCII with paint on it, which needs no tables.
func widthOf(text string) int {
	width, inPaint := 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c >= utf8.RuneSelf:
			return ansi.StringWidth(text)
		case c == ansi.ESC:
			inPaint = true
		case inPaint:
			inPaint = c != 'm'
		default:
			width++
		}
	}
	return width
}

// fit cuts a line that is too wide, and shows that it has.
func (l *look) fit(line string, width int) string {
	line = l.legible(line)
	if len(line) <= width || widthOf(line) <= width {
		return line
	}
	return ansi.Truncate(line, max(width, 0), l.more)
}

// name returns a player's name for a place beside other text, cut to a width.
// Many terminals give a column to each vowel sign or voicing mark, so it is
// followed by room for those.
func (l *look) name(name string, width int) string {
	name = l.fit(name, width)
	if isASCII(name) {
		return name
	}
	return wording.Isolated(name) + spaces(min(ansi.StringWidthWc(name), width)-ansi.StringWidth(name))
}

// apart puts two pieces at the ends of a line, cutting the first if it must.
func (l *look) apart(left, right string, width int) string {
	right = l.legible(right)
	room := width - widthOf(right)
	left = l.fit(left, room-1)
	return left + spaces(room-widthOf(left)) + right
}

func pad(line string, width int) string { return line + spaces(width-widthOf(line)) }

func centred(line string, width int) string { return spaces((width-widthOf(line))/2) + line }

// wrap paints each line by itself, so that a panel can stand beside it.
func (l *look) wrap(p paint, text string, width int) []string {
	text = l.legible(text)
	if len(text) <= width {
		return []string{p.on(text)}
	}
	// Breaking at a dash would split names and sign-in codes.
	const dash = "\ue000"
	lines := strings.Split(ansi.Wrap(strings.ReplaceAll(text, "-", dash), max(width, 1), ""), "\n")
	for i, line := range lines {
		lines[i] = p.on(strings.ReplaceAll(line, dash, "-"))
	}
	return lines
}

// bullets is a list with hanging indents.
func (l *look) bullets(items []string, width int) (lines []string) {
	for _, item := range items {
		mark := l.accent.on(l.mark) + " "
		for _, line := range l.wrap("", item, width-2) {
			lines, mark = append(lines, mark+line), "  "
		}
	}
	return lines
}

// beside puts two blocks side by side. Every line of left is leftWidth wide.
func beside(left []string, leftWidth int, right []string) []string {
	lines := make([]string, max(len(left), len(right)))
	for i := range lines {
		if i < len(left) {
			lines[i] = left[i]
		} else {
			lines[i] = spaces(leftWidth)
		}
		if i < len(right) {
			lines[i] += right[i]
		}
	}
	return lines
}

// meter is a bar that is filled to part of whole.
func (l *look) meter(part, whole, width int) string {
	filled := clamp(part*width/max(whole, 1), 0, width)
	return l.accent.on(strings.Repeat(l.full, filled)) + l.dim.on(strings.Repeat(l.empty, width-filled))
}

// bars is a chart of shares from 0 to 1, of which some are faint. A negative
// share is a gap.
func (l *look) bars(shares []float64, height int, faint func(i int) bool) []string {
	lines := make([]string, height)
	for row := range lines {
		var b brush
		for i, share := range shares {
			part, whole := l.accent, l.bar
			if faint(i) {
				part, whole = l.dim, l.faintBar
			}
			switch eighths := max(int(share*float64(8*height)+0.5), 2) - 8*(height-1-row); {
			case share < 0 || eighths <= 0:
				b.put("", " ")
			case eighths >= 8 || l.eighths[eighths] == l.eighths[8]:
				b.put(whole, l.eighths[8])
			default:
				b.put(part, l.eighths[eighths])
			}
		}
		b.put("", "")
		lines[row] = b.String()
	}
	return lines
}
