package roster

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"html/template"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/qr"
	"example.org/gridmatch/internal/rules"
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

// maxCodesBytes is small, and a workbook will not do, since anybody may print slips.
const maxCodesBytes = 1 << 20

const codesHint = "send it what `class import` or `class code` printed"

var errNoCodes = fault.Hint(errors.New("the input has no codes in it, so there are no slips to print"),
	"an import prints codes only for new students; `class code CLASS --all` makes the codes again, and `class code CLASS STUDENT` one")

// ReadCodes reads what WriteCodes wrote, perhaps sorted or saved again by a spreadsheet.
func ReadCodes(r io.Reader, given encoding.Encoding) ([]Slip, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxCodesBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxCodesBytes {
		return nil, fault.Hint(fmt.Errorf("the input is larger than the limit of %d MiB", maxCodesBytes>>20), codesHint)
	}
	text, err := decode(data, given)
	if err != nil {
		return nil, err
	}
	if trim(text) == "" {
		return nil, errNoCodes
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
		return nil, errNoCodes
	}
	return slips, nil
}

//go:embed slips.html
var slipsPage string

var slipsTemplate = template.Must(template.New("slips").Parse(slipsPage))

// A Door is how students reach the server.
type Door struct {
	Command string
	// Link returns the address that offers a code's sign-in in a browser, or "".
	Link func(code string) string
}

// A printedSlip is a Slip with its ways in.
type printedSlip struct {
	Slip
	Command, Link, Site string
	QR                  template.HTML
}

// WriteSlips writes a page to print and cut up. Classmates are the rosters that
// the slips come from, as far as they are known.
func WriteSlips(w io.Writer, door Door, slips []Slip, classmates []rules.Student) error {
	onSlips, inClass := map[string]int{}, map[string]int{}
	for _, slip := range slips {
		onSlips[Key(slip.RealName)]++
	}
	for _, student := range classmates {
		inClass[Key(student.RealName)]++
	}
	// One at a time, since the QR codes of a large class would fill the memory.
	return slipsTemplate.Execute(w, iter.Seq[printedSlip](func(yield func(printedSlip) bool) {
		for _, slip := range slips {
			// Slips get left on desks, so an id is only printed where it is needed.
			name := Key(slip.RealName)
			if onSlips[name] < 2 && inClass[name] < 2 {
				slip.ID = ""
			}
			link := door.Link(slip.Code)
			site, _, _ := strings.Cut(link, "#")
			if !yield(printedSlip{slip, door.Command, link, site, qr.SVG(link)}) {
				return
			}
		}
	}))
}
