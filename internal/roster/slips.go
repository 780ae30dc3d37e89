package roster

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"html/template"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"example.org/gridmatch/internal/fault"
)

// A Slip is what one student is handed, to sign in with.
type Slip struct{ Player, Code, RealName, Section, ID string }

// WriteCodes writes slips as CSV, for ReadCodes to read.
func WriteCodes(w io.Writer, slips []Slip) error {
	rows := [][]string{{"player", "code", "real_name", "section", "id"}}
	for _, s := range slips {
		rows = append(rows, []string{Guard(s.Player), s.Code, Guard(s.RealName), Guard(s.Section), s.ID})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

const codesHint = "send it what `class import` or `class code` printed"

// ReadCodes reads what WriteCodes wrote, perhaps sorted or saved again by a spreadsheet.
func ReadCodes(r io.Reader, given encoding.Encoding) ([]Slip, error) {
	text, err := readText(r, given)
	if err != nil {
		return nil, err
	}
	h := findHeader(text, Options{IDColumn: "code", NameColumns: []string{"real_name"}})
	if len(h.columns("code", "real_name")) < 2 {
		return nil, fault.Hint(errors.New("the input has no header with the columns code and real_name"), codesHint)
	}
	var slips []Slip
	columns := map[string]int{}
	for _, heading := range []string{"player", "code", "real_name", "section", "id"} {
		columns[heading] = h.column(heading)
	}
	for reader := newRowReader(h.below, h.separator, h.line); ; {
		r, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if r.empty() || !h.isStudent(r) {
			continue
		}
		if len(slips) == MaxStudents {
			return nil, errTooMany
		}
		cell := func(heading string) string { return tidy(unguard(r.cell(columns[heading]))) }
		slip := Slip{cell("player"), cell("code"), cell("real_name"), cell("section"), cell("id")}
		if slip.Code == "" {
			return nil, fault.Hint(fmt.Errorf("line %d has no code", r.line), codesHint)
		}
		if utf8.RuneCountInString(slip.Player+slip.Code+slip.RealName+slip.Section+slip.ID) > 5*maxCell {
			return nil, fault.Hint(fmt.Errorf("line %d is too long for a slip", r.line), codesHint)
		}
		slips = append(slips, slip)
	}
	if len(slips) == 0 {
		return nil, fault.Hint(errors.New("the input has no codes in it"),
			"an import prints codes only for new students; `class code CLASS --all` makes new ones for everybody")
	}
	return slips, nil
}

//go:embed slips.html
var slipsPage string

var slipsTemplate = template.Must(template.New("slips").Parse(slipsPage))

// WriteSlips writes a page to print and cut up. Connect is the command that
// reaches the server.
func WriteSlips(w io.Writer, connect string, slips []Slip) error {
	namesakes := map[string]int{}
	for _, slip := range slips {
		namesakes[Key(slip.RealName)]++
	}
	page := struct {
		Connect string
		Slips   []Slip
	}{Connect: connect}
	for _, slip := range slips {
		// Slips get left on desks, so an id is only printed where it is needed.
		if namesakes[Key(slip.RealName)] == 1 {
			slip.ID = ""
		}
		page.Slips = append(page.Slips, slip)
	}
	return slipsTemplate.Execute(w, page)
}
