package render_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Names that terminals give different widths.
const (
	tamil    = "தமிழ்"
	katakana = "ｶﾞｷﾞ"
	hebrew   = "\u2068שלום\u2069"
	arabic   = "سلام\u200e"
)

var (
	names  = []string{tamil, katakana, hebrew, arabic, "世界", "Zoe\u0301", "é", "👍🏽"}
	words  = []string{" ", "  ", "      ", "#", "[@]", "(+)", "word", "-->", "▀▀▀", "│", "╭──╮"}
	styles = []string{
		"", "", "", "", "\x1b[m", "\x1b[m", "\x1b[0m", "\x1b[1m", "\x1b[1;7m", "\x1b[22m", "\x1b[27m", "\x1b[3;4m", "\x1b[39m", "\x1b[49m",
		"\x1b[31m", "\x1b[97;44m", "\x1b[0;30;103m", "\x1b[38;5;231;48;5;167m", "\x1b[38;5;16;48;5;221m", "\x1b[38;2;1;200;3m", "\x1b[48;2;90;0;250;1m",
	}
)

// A piece is a word or a name, and the style that it starts.
type piece struct{ style, text string }

// A sketch is a frame's content, kept in pieces so that it can be changed a little.
type sketch [][]piece

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func randomPiece(random *rand.Rand) piece {
	if random.IntN(6) == 0 {
		return piece{pick(random, styles), pick(random, names)}
	}
	return piece{pick(random, styles), pick(random, words)}
}

func randomLine(random *rand.Rand) (line []piece) {
	for range random.IntN(14) {
		line = append(line, randomPiece(random))
	}
	return line
}

// change returns the sketch with a few pieces or lines altered, added or removed.
func (s sketch) change(random *rand.Rand) sketch {
	for range 1 + random.IntN(4) {
		y := random.IntN(len(s) + 1)
		switch way := random.IntN(10); {
		case y == len(s) || way == 0:
			s = slices.Insert(s, y, randomLine(random))
		case way == 1 || len(s[y]) == 0:
			s = slices.Delete(s, y, y+1)
		case way < 5:
			s[y][random.IntN(len(s[y]))].style = pick(random, styles)
		default:
			s[y][random.IntN(len(s[y]))] = randomPiece(random)
		}
	}
	return s
}

func (s sketch) String() string {
	var lines []string
	for _, pieces := range s {
		line := ""
		for _, p := range pieces {
			line += p.style + p.text
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// isName reports whether a cell belongs to a name or to the padding after one,
// which is all the spaces there but the last.
func (s sketch) isName(x, y, width int) bool {
	if y < 0 || y >= len(s) || x < 0 {
		return false
	}
	kinds := "" // a letter for each column
	for _, p := range s[y] {
		if slices.Contains(names, p.text) {
			kinds += strings.Repeat("N", ansi.StringWidth(p.text))
		} else {
			kinds += strings.Map(func(r rune) rune { return min(r, '!') }, p.text)
		}
	}
	kinds = fmt.Sprintf("%-*s", x+2, kinds[:min(len(kinds), width)])
	// A direction mark before a name belongs to the cell on its left.
	if kinds[x] == 'N' || kinds[x+1] == 'N' {
		return true
	}
	return strings.HasSuffix(strings.TrimRight(kinds[:x], " "), "N") && kinds[x:x+2] == "  "
}
