package play

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Table is text in columns.
type Table struct {
	Head []string
	Rows [][]string
}

var number = regexp.MustCompile(`^[\d./]*$`)

// Lines returns the head and then the rows, lined up, with numbers to the right.
// It measures in terminal cells, since a name may be in any script.
func (t Table) Lines() []string {
	all := append([][]string{t.Head}, t.Rows...)
	lines := make([]string, len(all))
	for col := range t.Head {
		width, numeric := 0, len(t.Rows) > 0 && t.Head[col] != "Player"
		for i, row := range all {
			width, numeric = max(width, ansi.StringWidth(row[col])), numeric && (i == 0 || number.MatchString(row[col]))
		}
		for i, row := range all {
			if gap := strings.Repeat(" ", width-ansi.StringWidth(row[col])); numeric {
				lines[i] += gap + row[col] + "  "
			} else {
				lines[i] += row[col] + gap + "  "
			}
		}
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
