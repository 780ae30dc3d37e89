package roster

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.org/gridmatch/internal/rules"
)

// maxGradeColumns is how many headings a class remembers.
const maxGradeColumns = 500

// gradebookWith tells a gradebook by its file's headings, or returns "".
func gradebookWith(headings []string) rules.Gradebook {
	keys := headingKeys(headings)
	has := func(oneOf ...string) bool {
		return slices.ContainsFunc(oneOf, func(heading string) bool { return slices.Contains(keys, headingKey(heading)) })
	}
	splitName := has("First name") && has("Last name", "Surname")
	switch {
	case has("ID") && has("Student", "SIS Login ID", "SIS User ID"):
		return rules.Canvas
	case has("End-of-Line Indicator") && has("Username", "OrgDefinedId"), has("OrgDefinedId"):
		return rules.Brightspace
	case has("Last downloaded from this course"), splitName && (has("ID number") || has("Email address") && has("Groups")):
		return rules.Moodle
	case has("Username") && (slices.ContainsFunc(headings, blackboardID.MatchString) || splitName && has("Student ID", "Last Access", "Availability")):
		return rules.Blackboard
	}
	return ""
}

// GradebookOf returns the gradebook that a class's roster came from, or "".
func GradebookOf(layout rules.RosterLayout) rules.Gradebook {
	return cmp.Or(layout.Gradebook, gradebookWith(layout.Columns))
}

var blackboardID = regexp.MustCompile(`\|\d+$`)

// gradeHeadings match the heading of a column of points. The first group is its
// title, and any second its maximum.
var gradeHeadings = map[rules.Gradebook]*regexp.Regexp{
	rules.Canvas:      regexp.MustCompile(`^(.+) \(\d+\)$`),
	rules.Moodle:      regexp.MustCompile(`(?i)^(?:(?:Assignment|Quiz|Lesson|Workshop|External tool|H5P): )?(.+) \(Real\)$`),
	rules.Blackboard:  regexp.MustCompile(`(?i)^(.+?)(?: ?\[Total Pts: ([\d.,]+)[^\]]*\])? ?\|\d+$`),
	rules.Brightspace: regexp.MustCompile(`(?i)^(.+) Points Grade(?: <.*?(?:MaxPoints:([\d.,]+).*)?>)?$`),
}

// gradeColumns returns the file's columns of grades. points is the row that
// gives their maximums, if it has one.
func (h header) gradeColumns(points row) []rules.GradeColumn {
	var columns []rules.GradeColumn
	identity, form := h.identity(), gradeHeadings[h.gradebook]
	for i, heading := range h.cells {
		column := rules.GradeColumn{Title: tidy(heading), Heading: heading, Points: parsePoints(points.cell(i))}
		if form != nil && form.MatchString(heading) {
			parts := append(form.FindStringSubmatch(heading), "")
			column.Title, column.Points = tidy(parts[1]), cmp.Or(parsePoints(parts[2]), column.Points)
		} else if column.Points == 0 {
			continue
		}
		storable := utf8.RuneCountInString(heading) <= 2*maxCell && !strings.ContainsFunc(heading, obeyed)
		if storable && !slices.Contains(identity, i) && len(columns) < maxGradeColumns {
			columns = append(columns, column)
		}
	}
	return columns
}

// plainNumber leaves out 1,000, which is 1 in some countries.
var plainNumber = regexp.MustCompile(`^\d{1,6}([.,]\d{1,2})?$`)

// ParsePoints reads the maximum of a column.
func ParsePoints(text string) (float64, error) {
	points := parsePoints(text)
	if points == 0 {
		return 0, fmt.Errorf("%.20q is not a number of points, such as 10 or 7.5", text)
	}
	return points, nil
}

// parsePoints returns zero, for unknown, unless the text is plainly a number.
func parsePoints(text string) float64 {
	if !plainNumber.MatchString(text) {
		return 0
	}
	points, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return points
}

// mergeGrades keeps the columns that a later file lacks, and the maximums that it does not give.
func mergeGrades(earlier, latest []rules.GradeColumn) []rules.GradeColumn {
	merged := slices.Clone(latest)
	fresh := map[string]int{}
	for i, column := range slices.Backward(latest) {
		fresh[rules.TitleKey(column.Title)] = i
	}
	for _, old := range earlier {
		i, replaced := fresh[rules.TitleKey(old.Title)]
		if replaced {
			merged[i].Points = cmp.Or(merged[i].Points, old.Points)
		} else if len(merged) < maxGradeColumns {
			merged = append(merged, old)
		}
	}
	return merged
}

// ColumnsFor returns the remembered columns that a title could go back under.
// The first is the one that is used.
func ColumnsFor(layout rules.RosterLayout, title string) []rules.GradeColumn {
	return slices.DeleteFunc(slices.Clone(layout.Grades), func(column rules.GradeColumn) bool { return !isFor(column, title) })
}

func isFor(column rules.GradeColumn, title string) bool {
	key := rules.TitleKey(title)
	return rules.TitleKey(column.Title) == key || rules.TitleKey(column.Heading) == key
}

// WithPoints returns a layout that remembers the maximum of a title's column.
func WithPoints(layout rules.RosterLayout, title string, points float64) rules.RosterLayout {
	layout.Grades = slices.Clone(layout.Grades)
	i := slices.IndexFunc(layout.Grades, func(column rules.GradeColumn) bool { return isFor(column, title) })
	if i < 0 {
		layout.Grades = slices.Insert(layout.Grades, 0, rules.GradeColumn{Title: title, Points: points})
	} else {
		layout.Grades[i].Points = points
	}
	return layout
}
