package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/bidi"
)

// A Table is text in columns.
type Table struct {
	Columns []Column
	Rows    [][]string
}

// A Column says how its cells are laid out.
type Column struct {
	Title string
	Kind  Kind
	// Spare, if not 0, lets a narrow window do without the column. The lowest goes first.
	Spare int
}

// A Kind is what a column holds.
type Kind int

// The kinds.
const (
	Text     Kind = iota
	Number        // lined up on the right
	Name          // a person's, in any script, and cut short if it is long
	FullName      // a Name that must be whole, since it will be typed into a command
)

func (k Kind) isName() bool { return k == Name || k == FullName }

// An Output is where a table's lines are going.
type Output int

// The outputs.
const (
	ToPipe     Output = iota // gets nothing but the text
	ToScreen                 // the full screen, whose renderer keeps columns in place
	ToTerminal               // line by line, to a terminal that can move its cursor
)

const (
	// longestShown is the most characters of a name that a table shows.
	longestShown = 20
	// shortestShown is as far as a name is cut to make room for other columns.
	shortestShown = 12
	columnGap     = "  "
	cutMark       = "~"
)

// Lines returns the titles and then the rows, lined up. It measures in terminal
// cells, since a name may be in any script.
func (t Table) Lines(to Output) []string {
	rows, widths := t.cells(), t.widths()
	lines := make([]string, len(rows))
	for i, row := range rows {
		var line strings.Builder
		edge := 0
		for col, cell := range row {
			gap := strings.Repeat(" ", widths[col]-ansi.StringWidth(cell))
			edge += widths[col] + len(columnGap)
			switch kind := t.Columns[col].Kind; {
			case kind == Number:
				line.WriteString(gap + cell + columnGap)
			case !kind.isName() || to == ToPipe || isASCII(cell):
				line.WriteString(cell + gap + columnGap)
			case to == ToScreen || col == len(row)-1:
				line.WriteString(Isolated(cell) + gap + columnGap)
			default: // terminals disagree about the width of many scripts
				line.WriteString(Isolated(cell) + gap + columnGap + ansi.CursorHorizontalAbsolute(edge+1))
			}
		}
		lines[i] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// cells returns the titles and the rows, with long names cut short.
func (t Table) cells() [][]string {
	all := make([][]string, 1, len(t.Rows)+1)
	for _, column := range t.Columns {
		all[0] = append(all[0], column.Title)
	}
	for _, row := range t.Rows {
		row = slices.Clone(row)
		for col, cell := range row {
			if t.Columns[col].Kind == Name && utf8.RuneCountInString(cell) > longestShown {
				row[col] = string([]rune(cell)[:longestShown-1]) + cutMark
			}
		}
		all = append(all, row)
	}
	return all
}

func (t Table) widths() []int {
	widths := make([]int, len(t.Columns))
	for _, row := range t.cells() {
		for col, cell := range row {
			// Terminals measure in one of these two ways.
			widths[col] = max(widths[col], ansi.StringWidth(cell), ansi.StringWidthWc(cell))
		}
	}
	return widths
}

// Fit returns a table that is no wider than width, if it can be. It drops spare
// columns, and cuts names with the mark that it is given.
func (t Table) Fit(width int, mark string) Table {
	t = Table{slices.Clone(t.Columns), t.cells()[1:]}
	for {
		widths := t.widths()
		excess := -width - len(columnGap)
		for _, w := range widths {
			excess += w + len(columnGap)
		}
		if excess <= 0 {
			return t
		}
		name := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Kind.isName() })
		spare := t.sparest()
		if name >= 0 && (spare < 0 || widths[name]-excess >= shortestShown) {
			for _, row := range t.Rows {
				row[name] = ansi.Truncate(row[name], max(widths[name]-excess, 1), mark)
			}
			return t
		}
		if spare < 0 {
			return t
		}
		t.Columns = slices.Delete(t.Columns, spare, spare+1)
		for i, row := range t.Rows {
			t.Rows[i] = slices.Delete(row, spare, spare+1)
		}
	}
}

// sparest returns the column to drop first, or -1.
func (t Table) sparest() int {
	first := -1
	for col, column := range t.Columns {
		if column.Spare > 0 && (first < 0 || column.Spare < t.Columns[first].Spare) {
			first = col
		}
	}
	return first
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// Isolated keeps a Hebrew or Arabic name from swapping the numbers beside it, on
// a terminal that reorders such text. Other names are returned as they are.
func Isolated(name string) string {
	const leftToRightMark = "\u200e"
	rightToLeft := func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		class := properties.Class()
		return class == bidi.R || class == bidi.AL || class == bidi.AN
	}
	if isASCII(name) || !strings.ContainsFunc(name, rightToLeft) {
		return name
	}
	return name + leftToRightMark
}
