package roster

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// An Assignment is one title's marks.
type Assignment struct {
	Title string
	Marks map[rules.PlayerID]rules.Mark
}

// An Upload is the file that takes marks to a class's gradebook.
type Upload struct {
	layout    rules.RosterLayout
	gradebook rules.Gradebook
	columns   []markColumn
}

// A markColumn is an assignment, and where it goes. Its Heading is empty if no import has had it.
type markColumn struct {
	rules.GradeColumn
	marks map[rules.PlayerID]rules.Mark
}

// HasPoints reports whether the maximum of a title's column is known.
func HasPoints(layout rules.RosterLayout, title string) bool {
	return columnFor(layout, title).Points > 0
}

func columnFor(layout rules.RosterLayout, title string) rules.GradeColumn {
	column := append(ColumnsFor(layout, title), rules.GradeColumn{})[0]
	column.Title = tidy(title)
	return column
}

// NewUpload refuses a title whose maximum the gradebook needs, if that is not known.
func NewUpload(layout rules.RosterLayout, assignments []Assignment) (Upload, error) {
	u := Upload{layout: layout, gradebook: GradebookOf(layout)}
	for _, a := range assignments {
		if u.gradebook != "" && u.gradebook != rules.Canvas && !HasPoints(layout, a.Title) {
			return u, fault.Hint(fmt.Errorf("%s takes points, and the maximum of its column for %q is not known: give it with --points N", u.gradebook, a.Title),
				"for a column that is marked out of 10, add --points 10; it is remembered")
		}
		column := columnFor(layout, a.Title)
		column.Points = cmp.Or(column.Points, 100)
		u.columns = append(u.columns, markColumn{column, a.Marks})
	}
	return u, nil
}

// HasMark reports whether a student's row would hold anything. One that does not
// would erase the grade that is in the gradebook.
func (u Upload) HasMark(student rules.Student) bool {
	return slices.ContainsFunc(u.columns, func(c markColumn) bool { return u.cell(c, student) != "" })
}

func (u Upload) cell(c markColumn, student rules.Student) string {
	mark := c.marks[student.Player]
	percent := min(mark.Percent, 100) // Moodle refuses the whole file for one mark over the maximum
	switch {
	case mark.Source == rules.MarkExcused && u.gradebook == rules.Canvas:
		return "EX"
	case !mark.Counts:
		return ""
	case u.gradebook == rules.Canvas: // which reads a bare number as points
		return number(percent) + "%"
	}
	return number(percent * c.Points / 100)
}

func number(n float64) string { return strconv.FormatFloat(math.Round(n*1e4)/1e4, 'f', -1, 64) }

func (u Upload) heading(c markColumn) string {
	switch {
	case c.Heading != "":
		return Guard(c.Heading)
	case u.gradebook == rules.Brightspace:
		return Guard(c.Title) + " Points Grade"
	}
	return Guard(c.Title)
}

// identity returns the headings of the columns that say who is who.
func (u Upload) identity() []string {
	has := func(heading string) bool { return len(lacking(u.layout, []string{heading})) == 0 }
	switch {
	case u.gradebook == rules.Canvas: // which finds its columns by their places
		headings := []string{"Student", "ID"}
		if !has("Student") && has("LastName") && has("FirstName") {
			headings = []string{"LastName", "FirstName", "ID"}
		}
		if has("SIS User ID") {
			return append(headings, "SIS User ID", "SIS Login ID", "Section")
		}
		if has("SIS Login ID") {
			return append(headings, "SIS Login ID", "Section")
		}
		return append(headings, "Section")
	case u.gradebook == rules.Brightspace && has("Username") && headingKey(u.layout.IDColumn) != headingKey("OrgDefinedId"):
		return []string{"Username"}
	case u.gradebook == rules.Brightspace:
		return []string{"OrgDefinedId"}
	}
	return u.layout.Columns
}

func (u Upload) separator() rune {
	refused := map[rules.Gradebook]rune{rules.Canvas: '\t', rules.Blackboard: ';', rules.Brightspace: ';'}
	if u.layout.Separator == refused[u.gradebook] {
		return ','
	}
	return u.layout.Separator
}

// Write writes the file, with a row for each of the students.
func (u Upload) Write(w io.Writer, students []rules.Student) error {
	identity := u.identity()
	keys := headingKeys(identity)
	var headings []string
	for _, heading := range identity {
		headings = append(headings, Guard(heading))
	}
	points := make([]string, len(headings))
	points[0] = "    Points Possible"
	for _, column := range u.columns {
		headings = append(headings, u.heading(column))
		points = append(points, number(column.Points))
	}
	rows := [][]string{u.ended(headings, "End-of-Line Indicator")}
	if u.gradebook == rules.Canvas {
		rows = append(rows, points)
	}
	for _, student := range students {
		var cells []string
		for _, key := range keys {
			cells = append(cells, Guard(student.Cells[key])) // which leaves ids alone, since none looks like a formula
		}
		if u.gradebook == rules.Canvas && cells[0] == "" {
			cells[0] = Guard(student.RealName)
		}
		for _, column := range u.columns {
			cells = append(cells, u.cell(column, student))
		}
		rows = append(rows, u.ended(cells, "#"))
	}
	if u.gradebook == rules.Blackboard && u.separator() == ',' {
		return writeQuoted(w, rows)
	}
	out := csv.NewWriter(w)
	out.Comma = u.separator()
	return out.WriteAll(rows)
}

func (u Upload) ended(cells []string, end string) []string {
	if u.gradebook == rules.Brightspace {
		return append(cells, end)
	}
	return cells
}

// writeQuoted puts every cell in quotation marks, as Blackboard asks and encoding/csv cannot.
func writeQuoted(w io.Writer, rows [][]string) error {
	var text strings.Builder
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// canvasTotals matches the titles of the totals that Canvas works out itself.
var canvasTotals = regexp.MustCompile(`(?i)(current|final) (score|points|grade)|override (score|grade|status)`)

// Advice says what the teacher must do for the gradebook to take the file as it is meant.
func (u Upload) Advice() (lines []string) {
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, c := range u.columns {
		if others := ColumnsFor(u.layout, c.Title); len(others) > 1 {
			say("The gradebook has %d columns for %q. The marks are under %q: change that heading if you mean %q.", len(others), c.Title, c.Heading, others[1].Heading)
		}
		switch {
		case u.gradebook == rules.Canvas && canvasTotals.MatchString(u.heading(c)):
			say("Canvas ignores a column headed %q: change that heading before you upload the file.", c.Title)
		case u.gradebook == rules.Blackboard && !blackboardID.MatchString(c.Heading):
			say("Blackboard would make %q a text column worth nothing. Make the column first: create it in the Grade Center, "+
				"download the grades, `class import` that file, and run this again.", c.Title)
		}
	}
	if u.gradebook == rules.Moodle {
		separator := map[rune]string{',': "Comma", ';': "Semicolon", '\t': "Tab"}[u.separator()]
		say("In Moodle, choose the separator %s, map from %q to the user field of that name, and map the marks to their grade item.", separator, u.layout.IDColumn)
	}
	if u.gradebook == rules.Blackboard && u.separator() == '\t' {
		say("The file has tabs, as the roster had, so give it a name that ends in .xls for Blackboard.")
	}
	return lines
}

// Maximums says what each column is marked out of, unless its marks are percentages.
func (u Upload) Maximums() (lines []string) {
	if u.gradebook == rules.Canvas {
		return nil
	}
	for _, c := range u.columns {
		lines = append(lines, fmt.Sprintf("%q is marked out of %s; --points N changes that.", c.Title, number(c.Points)))
	}
	return lines
}
