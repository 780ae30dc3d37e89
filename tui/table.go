package tui

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/play"
)

// spareColumns are those that a narrow window does without, in that order.
var spareColumns = []string{"Finished", "Started", "Mode", "Undos", "Game", "Games", "State", "Total"}

// shortestName is as far as a name is cut to make room for other columns.
const shortestName = 12

// table returns lines that are all one width. It changes t.
func (l *look) table(t play.Table, width int) []string {
	longest := 0
	if player := slices.Index(t.Head, "Player"); player >= 0 {
		for _, row := range t.Rows {
			row[player] = l.legible(row[player])
			longest = max(longest, ansi.StringWidth(row[player]))
		}
	}
	lines := t.Lines()
	for _, name := range spareColumns {
		if col := slices.Index(t.Head, name); col >= 0 && widest(lines)-max(longest-shortestName, 0) > width {
			t.Head = slices.Delete(t.Head, col, col+1)
			for i, row := range t.Rows {
				t.Rows[i] = slices.Delete(row, col, col+1)
			}
			lines = t.Lines()
		}
	}
	if player, excess := slices.Index(t.Head, "Player"), widest(lines)-width; player >= 0 && excess > 0 {
		for _, row := range t.Rows {
			row[player] = l.fit(row[player], longest-excess)
		}
		lines = t.Lines()
	}
	for i, line := range lines {
		lines[i] = pad(l.fit(line, width), width)
	}
	return lines
}

func widest(lines []string) (n int) {
	for _, line := range lines {
		n = max(n, ansi.StringWidth(line))
	}
	return n
}
