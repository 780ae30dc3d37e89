package tui

import "example.org/gridmatch/internal/wording"

// table returns lines that are all one width.
func (l *look) table(t wording.Table, width int) []string {
	for _, row := range t.Rows {
		for col, cell := range row {
			row[col] = l.legible(cell)
		}
	}
	lines := t.Fit(width, l.more).Lines(wording.ToScreen)
	for i, line := range lines {
		lines[i] = pad(l.fit(line, width), width)
	}
	return lines
}
