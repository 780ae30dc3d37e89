package roster

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// idColumn chooses the column that tells students apart, or -1 for their names.
func (h header) idColumn(rows []row, o Options) (int, error) {
	candidates := h.ids
	fixed := o.Earlier.IDColumn
	switch {
	case o.Earlier.Imported() && o.IDColumn != "" && headingKey(o.IDColumn) != headingKey(fixed):
		return 0, fault.Hint(fmt.Errorf("the first import fixed this class's ids as %s", idSource(fixed)), "leave out --id-column")
	case fixed != "" && h.column(fixed) < 0:
		stored := h.columns(o.Earlier.Columns...)
		candidates = slices.DeleteFunc(slices.Clone(h.ids), func(column int) bool { return !slices.Contains(stored, column) })
		if len(candidates) == 0 {
			return 0, fault.Hint(fmt.Errorf("the first import fixed this class's ids as %s, which this file lacks", idSource(fixed)),
				"export the list in the same way as before")
		}
	case o.Earlier.Imported() && fixed == "", len(h.ids) == 0:
		return -1, nil
	case fixed != "" || o.IDColumn != "":
		candidates = h.ids[:1]
	}
	// The column that is filled furthest down is the one to complain of.
	best, bestGap := 0, -1
	for _, column := range candidates {
		gap := slices.IndexFunc(rows, func(r row) bool { return r.cell(column) == "" })
		if gap < 0 {
			return column, nil
		}
		if gap > bestGap {
			best, bestGap = column, gap
		}
	}
	return 0, fault.Hint(fmt.Errorf("line %d has no id in the column %.40q", rows[bestGap].line, h.cells[best]),
		"fill it in, or delete the line if it is not a student")
}

func idSource(column string) string {
	if column == "" {
		return "the students' names"
	}
	return fmt.Sprintf("the column %.40q", column)
}

func (h header) file(rows []row, id int) (File, error) {
	file := File{Layout: h.layout(id)}
	for _, column := range h.ids {
		file.idColumns = append(file.idColumns, h.keys[column])
	}
	lineOf := map[string]int{}
	for _, r := range rows {
		student, err := h.student(r, id)
		if err != nil {
			return File{}, fmt.Errorf("line %d: %w", r.line, err)
		}
		key := idKey(student.ID)
		if lineOf[key] != 0 {
			return File{}, fault.Hint(fmt.Errorf("line %d and line %d have the same id, %.40q", lineOf[key], r.line, student.ID),
				"delete one of them, or give the two students different ids")
		}
		lineOf[key] = r.line
		file.Rows = append(file.Rows, Row{student, r.line})
	}
	return file, nil
}

func (h header) layout(id int) rules.RosterLayout {
	layout := rules.RosterLayout{Separator: h.separator, IDColumn: tidy(h.cell(id)), SectionColumn: tidy(h.cell(h.section)), Gradebook: h.gradebook}
	for _, column := range h.identity() {
		layout.Columns = append(layout.Columns, tidy(h.cells[column]))
	}
	for _, column := range h.names {
		layout.NameColumns = append(layout.NameColumns, tidy(h.cells[column]))
	}
	return layout
}

func (h header) student(r row, id int) (rules.Student, error) {
	student := rules.Student{RealName: h.realName(r), ID: r.cell(id), Cells: map[string]string{}}
	for _, column := range h.identity() {
		cell := r.cell(column)
		if utf8.RuneCountInString(cell) > maxCell {
			return student, fmt.Errorf("%.20q is longer than the limit of %d characters", cell, maxCell)
		}
		if strings.Contains(cell, "\n") && strings.Count(cell, string(h.separator)) > 1 {
			return student, fault.Hint(errors.New("a cell runs on into the next row"), `look for a " that is never closed`)
		}
		if !slices.Contains(h.ids, column) {
			cell = tidy(unguard(cell))
		} else if err := checkID(cell); err != nil {
			return student, err
		}
		student.Cells[h.keys[column]] = cell
	}
	student.Section = tidy(unguard(r.cell(h.section)))
	if h.gradebook == rules.Brightspace { // whose # stays in the cell, and so goes back with the marks
		student.ID = strings.TrimPrefix(student.ID, "#")
	}
	if id < 0 {
		student.ID = student.RealName
	}
	if student.RealName == "" {
		student.RealName = student.ID
	}
	if student.ID == "" {
		return student, errors.New("the student has no name")
	}
	return student, checkID(student.ID)
}

var roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)

// checkID refuses an id that could not safely go back exactly as it came.
func checkID(id string) error {
	switch {
	case runsAsFormula(id):
		return fault.Hint(fmt.Errorf("the id %.40q could run as a formula in a spreadsheet", id), "an id cannot start with = + - or @")
	case strings.ContainsFunc(id, obeyed):
		return fmt.Errorf("the id %.40q holds a control character", id)
	case roundedNumber.MatchString(id):
		return fault.Hint(fmt.Errorf("the id %q is a long number that a spreadsheet has rounded", id), "import the file as it was exported")
	}
	return nil
}
