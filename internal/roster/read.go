// Package roster reads and writes the files of a class: the list of students
// that a gradebook exports, the marks that go back to it, and sign-in slips.
package roster

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// Options say what a file does not say for itself.
type Options struct {
	Encoding      encoding.Encoding // nil for UTF-8
	IDColumn      string
	NameColumns   []string
	SectionColumn string
	// Earlier is the class's layout, if it has had an import.
	Earlier rules.RosterLayout
}

// named returns the headings that the caller insists on.
func (o Options) named() []string {
	headings := append([]string{o.IDColumn, o.SectionColumn}, o.NameColumns...)
	return slices.DeleteFunc(headings, func(heading string) bool { return heading == "" })
}

// A File is what is kept of a roster.
type File struct {
	Layout rules.RosterLayout
	Rows   []Row
	// Bare marks a list of names with no header.
	Bare bool

	idColumns []string // as keys of a student's Cells
}

// A Row is a student who has no player yet.
type Row struct {
	rules.Student
	Line int
}

var (
	errNobody  = errors.New("the file has no students in it")
	errTooMany = fault.Hint(fmt.Errorf("a class has at most %d students", MaxStudents), "split it into several classes")
)

// Read reads a gradebook's export, or a list of names. It never guesses: a file
// that could be read in two ways is refused, with the line and the cause.
func Read(r io.Reader, o Options) (File, error) {
	text, err := readText(r, o)
	if err != nil {
		return File{}, err
	}
	if trim(text) == "" {
		return File{}, errNobody
	}
	var body body
	h := findHeader(text, o)
	bare := len(h.identity()) == 0 && len(o.named()) == 0 && isBareList(text) && !twoColumns.MatchString(text)
	if bare {
		h = header{row: row{cells: []string{"Name"}}, separator: ','}
		h.recognise(Options{})
		body.students, err = bareRows(text)
	} else {
		body, err = h.readBody(o)
	}
	if err != nil {
		return File{}, err
	}
	if len(body.students) == 0 {
		return File{}, errNobody
	}
	if err := h.checkFooter(body.students); err != nil {
		return File{}, err
	}
	id, err := h.idColumn(body.students, o)
	if err != nil {
		return File{}, err
	}
	file, err := h.file(body.students, id)
	file.Bare, file.Layout.Grades = bare, h.gradeColumns(body.points)
	return file, err
}

// twoColumns matches a line whose comma is between two cells. One inside a name has a space after it.
var twoColumns = regexp.MustCompile(`(?m)^([^"\n]*[^"\s]|"[^"\n]*"),[^\s]`)

func isBareList(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.ContainsAny(line, "\t;") || strings.Count(line, ",") > 1 {
			return false
		}
	}
	return true
}

func bareRows(text string) ([]row, error) {
	var rows []row
	number := 0
	for line := range strings.Lines(text) {
		number++
		// A spreadsheet quotes a name with a comma, or splits it and pads the other rows.
		name := trim(strings.TrimSuffix(trim(line), ","))
		if strings.HasPrefix(name, `"`) {
			quoted, err := newRowReader(name, ',', 0).next()
			if err == nil {
				name = strings.Join(quoted.cells, ", ")
			}
		}
		if name == "" {
			continue
		}
		if len(rows) == MaxStudents {
			return nil, errTooMany
		}
		rows = append(rows, row{number, []string{name}})
	}
	return rows, nil
}

// A body is what is below the header.
type body struct {
	students []row
	points   row // the maximum of each column of grades, if the file gives it
}

func (h header) readBody(o Options) (b body, err error) {
	if err := h.check(o); err != nil {
		return b, err
	}
	if len(h.cells) == 1 && isBareList(h.below) {
		b.students, err = bareRows(strings.Repeat("\n", h.line) + h.below)
		return b, err
	}
	reader := newRowReader(h.below, h.separator, h.line)
	width := 0 // of the first student's row
	for {
		r, err := reader.next()
		if errors.Is(err, io.EOF) {
			return b, nil
		}
		if err != nil {
			return b, err
		}
		if r.empty() {
			continue
		}
		if !h.isStudent(r) {
			if strings.HasPrefix(Key(h.realName(r)), "points") {
				b.points = r
			}
			continue
		}
		if len(b.students) == MaxStudents {
			return b, errTooMany
		}
		if len(b.students) == 0 {
			width = len(r.cells)
		}
		if err := h.checkWidth(r, width); err != nil {
			return b, err
		}
		b.students = append(b.students, r)
	}
}

// rowLabels stand in place of a name, in the rows that describe the grades.
var rowLabels = []string{"", "points possible", "points", "date", "class average"}

// isStudent is false for a gradebook's own rows and made-up students, and for
// the header again where two files have been joined.
func (h header) isStudent(r row) bool {
	name := Key(h.realName(r))
	hasID := slices.ContainsFunc(h.ids, func(column int) bool { return r.cell(column) != "" })
	switch {
	case !hasID && slices.Contains(rowLabels, name):
		return false
	case h.gradebook == rules.Canvas && (name == "student, test" || name == "test student"):
		return r.cell(h.column("SIS User ID")) != ""
	case strings.HasSuffix(Key(r.cell(h.column("Username"))), "_previewuser"):
		return false
	}
	return slices.ContainsFunc(h.identity(), func(column int) bool { return !strings.EqualFold(r.cell(column), h.cells[column]) })
}

// checkWidth refuses a row whose cells may have slipped into other columns. A
// row may leave off its grades, and every row may end in spare separators.
func (h header) checkWidth(r row, firstWidth int) error {
	spare := row{cells: r.cells[min(len(h.cells), len(r.cells)):]}
	tooMany := len(spare.cells) > 0 && (!spare.empty() || len(r.cells) != firstWidth)
	tooFew := len(r.cells) <= slices.Max(slices.Concat(h.ids, h.names))
	if tooMany || tooFew {
		return fault.Hint(fmt.Errorf("line %d has %s, but the header on line %d has %d", r.line, cellCount(len(r.cells)), h.line, len(h.cells)),
			"delete the line if it is not a student; a name with %q in it needs quotation marks", h.separator)
	}
	return nil
}

// checkFooter refuses a last row such as "Total", which would pass for an id.
func (h header) checkFooter(rows []row) error {
	last := rows[len(rows)-1]
	filled := slices.DeleteFunc(h.identity(), func(column int) bool { return last.cell(column) == "" })
	if len(filled) == 1 && h.realName(last) == "" && h.realName(rows[0]) != "" {
		return fault.Hint(fmt.Errorf("line %d has no name, only %.40q", last.line, last.cell(filled[0])),
			"fill it in, or delete the line if it is not a student")
	}
	return nil
}

func cellCount(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprintf("%d cells", n)
}

func (h header) realName(r row) string {
	var parts []string
	for _, column := range h.names {
		parts = append(parts, unguard(r.cell(column)))
	}
	return tidy(strings.Join(parts, " "))
}
