package roster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// The headings that gradebooks write. In each list, the
// first that a file has is the one used.
var (
	idHeadings = []string{
		"SIS Login ID", "Username", "OrgDefinedId", "Email address", "Email", "SIS User ID", "Student SIS ID", "Student ID", "ID number", "ID",
	}
	sectionHeadings = []string{"Section", "Section name", "Sections", "Groups", "Group"}
	nameHeadings    = [][]string{{"Student"}, {"First name", "Last name"}, {"First name", "Surname"}, {"Full name"}, {"Student name"}, {"Name"}}
)

var idKeys = headingKeys(idHeadings)

// maxTitleLines is how many lines with text may stand above the header.
const maxTitleLines = 30

var separators = []rune{',', ';', '\t'}

// A header is the row that names the columns, and what each is for.
type header struct {
	row
	separator rune
	below     string   // the rest of the file
	keys      []string // a headingKey for each cell
	gradebook rules.Gradebook

	ids     []int // every column of ids, the most preferred first
	names   []int // the parts of a real name, in order
	section int   // or -1
}

var withinHeading = strings.NewReplacer(" ", "", "_", "", "-", "")

// headingKey is the same for "Last name", "LastName" and "last_name".
func headingKey(heading string) string { return withinHeading.Replace(Key(heading)) }

func headingKeys(headings []string) (keys []string) {
	for _, heading := range headings {
		keys = append(keys, headingKey(heading))
	}
	return keys
}

// column returns -1 if there is no such heading.
func (h header) column(heading string) int {
	if heading == "" {
		return -1
	}
	return slices.Index(h.keys, headingKey(heading))
}

// columns returns those of the headings that there are.
func (h header) columns(headings ...string) []int {
	var found []int
	for _, heading := range headings {
		column := h.column(heading)
		if column >= 0 && !slices.Contains(found, column) {
			found = append(found, column)
		}
	}
	return found
}

// recognise finds the columns that flags name, or else those that the class's
// earlier imports used, or else those with known headings.
func (h *header) recognise(o Options) {
	h.keys = headingKeys(h.cells)
	h.ids = h.columns(append([]string{o.IDColumn, o.Earlier.IDColumn}, idHeadings...)...)
	h.section = -1
	sections := h.columns(append([]string{o.SectionColumn, o.Earlier.SectionColumn}, sectionHeadings...)...)
	if len(sections) > 0 {
		h.section = sections[0]
	}
	for _, parts := range append([][]string{o.NameColumns, o.Earlier.NameColumns}, nameHeadings...) {
		found := h.columns(parts...)
		if len(parts) > 0 && len(found) == len(parts) {
			h.names = found
			return
		}
	}
}

// identity returns the columns that are stored, in the file's order.
func (h header) identity() []int {
	columns := slices.Concat(h.ids, h.names)
	if h.section >= 0 {
		columns = append(columns, h.section)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

func (h header) headings() []string {
	return slices.DeleteFunc(slices.Clone(h.cells), func(cell string) bool { return cell == "" })
}

// likelier reports whether h is more surely the header than another row. If no
// heading is known it is the widest row, which an error can then list.
func (h header) likelier(other header) bool {
	if len(h.identity()) != len(other.identity()) {
		return len(h.identity()) > len(other.identity())
	}
	return len(h.headings()) > len(other.headings())
}

// findHeader tries each of the first lines with each separator.
func findHeader(text string, o Options) header {
	best := header{section: -1}
	number, tried := 0, 0
	for line := range strings.Lines(text) {
		number++
		text = text[len(line):]
		if strings.Trim(line, ",; \t\r\n\"") == "" {
			continue
		}
		for _, separator := range separators {
			cells, err := newRowReader(line, separator, number-1).next()
			if err != nil {
				continue // a title need not be CSV
			}
			candidate := header{row: cells, separator: separator, below: text}
			candidate.recognise(o)
			if candidate.likelier(best) {
				best = candidate
			}
		}
		tried++
		if tried > maxTitleLines || len(best.ids) > 0 && len(best.names) > 0 {
			break
		}
	}
	best.gradebook = gradebookWith(best.cells)
	return best
}

// check refuses a header that leaves any doubt about who is who.
func (h header) check(o Options) error {
	if len(h.cells) == 0 {
		return fault.Hint(errors.New("the file has no header that can be read"), "export the class list again as CSV")
	}
	for _, heading := range o.named() {
		if h.column(heading) < 0 {
			return fault.Hint(fmt.Errorf("there is no column %.40q: %s", heading, h.list()),
				"give --id-column, --name-column and --section-column one of those each")
		}
	}
	onlyIdentity := len(h.identity()) == len(h.headings())
	if len(h.ids) == 0 && len(h.names) == 0 {
		return fault.Hint(fmt.Errorf("no column is known to hold names or ids, so name them with --name-column and --id-column: %s", h.list()),
			"give --name-column once for each part of the name; if the file is a list of names, add the line Name above them")
	}
	if len(h.ids) == 0 && !onlyIdentity {
		return fault.Hint(fmt.Errorf("no column is known to hold ids, so name one with --id-column: %s", h.list()),
			"also give --name-column for each part of the name, and --section-column if there are sections")
	}
	if len(h.names) == 0 && !onlyIdentity {
		return fault.Hint(fmt.Errorf("no column is known to hold names, so name one with --name-column: %s", h.list()),
			"give it twice for a first name and a last name; it goes with --id-column and --section-column")
	}
	for _, column := range h.identity() {
		if slices.Contains(h.keys[column+1:], h.keys[column]) {
			return fault.Hint(fmt.Errorf("line %d has two columns named %.40q", h.line, h.cells[column]), "delete or rename one of them")
		}
	}
	return nil
}

func (h header) list() string {
	const most = 20
	var quoted []string
	for _, heading := range h.headings() {
		if len(quoted) == most {
			quoted = append(quoted, "...")
			break
		}
		quoted = append(quoted, fmt.Sprintf("%.40q", heading))
	}
	return fmt.Sprintf("the columns on line %d are %s", h.line, strings.Join(quoted, ", "))
}
