package tui

import (
	"cmp"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

var starDots = strings.Fields("...#... ..###.. ####### .#####. ..###.. .##.##. .#...#.")

var (
	fullStar  = []string{`__/\__`, `\****/`, `/_/\_\`}
	emptyStar = []string{`  ..  `, `.    .`, ` .  . `}
)

// halfBlocks draws dots two to a cell, one above the other.
func halfBlocks(rows []string) (lines []string) {
	for pair := range slices.Chunk(rows, 2) {
		var line strings.Builder
		for x := range pair[0] {
			upper, lower := pair[0][x] == '#', len(pair) == 2 && pair[1][x] == '#'
			line.WriteString(map[[2]bool]string{{false, false}: " ", {true, false}: "▀", {false, true}: "▄", {true, true}: "█"}[[2]bool{upper, lower}])
		}
		lines = append(lines, line.String())
	}
	return lines
}

// inRow puts pictures of one height side by side.
func inRow(pictures [][]string) []string {
	lines := slices.Clone(pictures[0])
	for _, picture := range pictures[1:] {
		for i := range lines {
			lines[i] += " " + picture[i]
		}
	}
	return lines
}

// starPaint is the colour of the yellow tile, where there is colour.
func (l *look) starPaint() paint { return cmp.Or(l.seam[engine.Minus][engine.Empty], l.bold) }

// largeStars tells the earned ones by their shape, unless colour can.
func (l *look) largeStars(earned int) []string {
	var pictures [][]string
	for i := range rules.MostStars {
		shape, style := fullStar, l.starPaint()
		if i >= earned {
			shape, style = emptyStar, l.dim
		}
		if l.unicode && l.dim != "" {
			shape = halfBlocks(starDots)
		}
		picture := make([]string, len(shape))
		for row, line := range shape {
			picture[row] = style.on(line)
		}
		pictures = append(pictures, picture)
	}
	return inRow(pictures)
}
