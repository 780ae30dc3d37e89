package roster

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"

	"example.org/gridmatch/internal/rules"
)

// An Assignment is one column of marks.
type Assignment struct {
	Title string
	// Percent has no entry for a student who was absent.
	Percent map[rules.PlayerID]float64
}

// canvasTotals matches the titles of the totals that Canvas works out itself.
var canvasTotals = regexp.MustCompile(`(?i)(current|final) (score|points|grade)|override (score|grade|status)`)

// DroppedByCanvas reports whether Canvas would ignore the column, without a word.
func (a Assignment) DroppedByCanvas() bool { return canvasTotals.MatchString(a.Title) }

// WriteMarks writes the file to upload to the gradebook: the roster's identity
// columns as they came, then a column for each assignment.
func WriteMarks(w io.Writer, layout rules.RosterLayout, students []rules.Student, assignments []Assignment) error {
	var headings, keys []string
	for _, heading := range layout.Columns {
		headings = append(headings, Guard(heading))
		keys = append(keys, headingKey(heading))
	}
	points := make([]string, len(headings))
	points[0] = "    Points Possible"
	for _, assignment := range assignments {
		headings = append(headings, Guard(tidy(assignment.Title)))
		points = append(points, "100")
	}
	rows := [][]string{headings}
	if layout.Canvas {
		rows = append(rows, points)
	}
	for _, student := range students {
		var cells []string
		for _, key := range keys {
			cells = append(cells, Guard(student.Cells[key])) // which leaves ids alone, since none looks like a formula
		}
		for _, assignment := range assignments {
			cells = append(cells, assignment.cell(student.Player))
		}
		rows = append(rows, cells)
	}
	out := csv.NewWriter(w)
	out.Comma = layout.Separator
	return out.WriteAll(rows)
}

// Mark returns a student's mark, unless they were absent.
func (a Assignment) Mark(player rules.PlayerID) (percent float64, present bool) {
	percent, present = a.Percent[player]
	return min(percent, 100), present // Moodle refuses the whole file for one mark over 100
}

func (a Assignment) cell(player rules.PlayerID) string {
	percent, present := a.Mark(player)
	if !present {
		return ""
	}
	return strconv.FormatFloat(percent, 'f', -1, 64)
}
