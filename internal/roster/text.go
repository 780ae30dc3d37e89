package roster

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"example.org/gridmatch/internal/fault"
)

// The limits on a file.
const (
	MaxStudents = 2000
	MaxBytes    = 4 << 20
	// maxLines leaves room for a spreadsheet's empty rows. Over SSH, more lines than
	// this are slowed, and a file that is too large would wait long for its refusal.
	maxLines = 250_000
	// maxRowBytes keeps a row of millions of empty cells from filling the memory.
	maxRowBytes = 128 << 10
	maxCell     = 255 // characters in a name, an id or a section
)

// ParseEncoding returns the encoding with a name, such as windows-1252.
func ParseEncoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not an encoding: try windows-1252, macintosh, shift_jis or utf-16le", name)
	}
	return found, nil
}

// A limitedFile fails as soon as it has read past a limit.
type limitedFile struct {
	r            io.Reader
	bytes, lines int
}

func (f *limitedFile) Read(p []byte) (int, error) {
	n, err := f.r.Read(p[:min(len(p), 32<<10)])
	f.bytes += n
	f.lines += bytes.Count(p[:n], []byte("\n"))
	if f.bytes > MaxBytes || f.lines > maxLines {
		return n, fault.Hint(fmt.Errorf("the file is too large: the limits are %d MiB, %d lines and %d students", MaxBytes>>20, maxLines, MaxStudents),
			"export it again without the grades, or delete its empty rows")
	}
	return n, err
}

// readText returns a whole file, or a workbook's first sheet as CSV.
func readText(r io.Reader, o Options) (string, error) {
	data, err := io.ReadAll(&limitedFile{r: r})
	if err != nil {
		return "", err
	}
	if bytes.HasPrefix(data, []byte(zipSignature)) {
		return firstSheet(data, o)
	}
	return decode(data, o.Encoding)
}

// decode lets a byte-order mark decide the encoding. Without one it is the one given, or else UTF-8.
func decode(data []byte, given encoding.Encoding) (string, error) {
	if err := checkText(data); err != nil {
		return "", err
	}
	text, _, err := transform.String(xunicode.BOMOverride(cmp.Or(given, xunicode.UTF8).NewDecoder()), string(data))
	if err != nil {
		return "", err
	}
	text = lineEnds.Replace(text)
	if bad := strings.IndexAny(text, "\x00\ufffd"); bad >= 0 {
		return "", fault.Hint(fmt.Errorf("line %d has bytes that are not UTF-8 text, or a character already lost: name the file's encoding with --encoding", 1+strings.Count(text[:bad], "\n")),
			"Excel's plain CSV is usually --encoding windows-1252; if the file is binary, save it as CSV")
	}
	return text, nil
}

// lineEnds is for Excel's CSV (Macintosh), whose carriage returns encoding/csv does not take.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// A row is one record of a file, with the line that it starts on.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) empty() bool { return strings.Join(r.cells, "") == "" }

// A rowReader splits text into rows of trimmed cells.
type rowReader struct {
	csv     *csv.Reader
	budget  *io.LimitedReader
	skipped int // lines of the file before the text
}

func newRowReader(text string, separator rune, skipped int) rowReader {
	budget := &io.LimitedReader{R: strings.NewReader(text)}
	reader := csv.NewReader(budget)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // or it would swallow empty cells
	return rowReader{reader, budget, skipped}
}

// next returns io.EOF after the last row.
func (r rowReader) next() (row, error) {
	r.budget.N = maxRowBytes
	cells, err := r.csv.Read()
	if r.budget.N == 0 {
		return row{}, fault.Hint(fmt.Errorf("a row is longer than the limit of %d KiB", maxRowBytes>>10), `look for a " that is never closed`)
	}
	broken, isBroken := errors.AsType[*csv.ParseError](err)
	if isBroken {
		return row{}, fault.Hint(fmt.Errorf("line %d has a quotation mark out of place", r.skipped+broken.StartLine),
			`put the whole cell in quotation marks, and double any inside it: "Robert ""Bob"" Smith"`)
	}
	if err != nil {
		return row{}, err
	}
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	line, _ := r.csv.FieldPos(0)
	return row{r.skipped + line, cells}, nil
}

// trim also takes off the invisible characters that come with pasted text.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// obeyed reports whether a terminal would act on a character, not show it.
func obeyed(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// tidy returns a name as one line that is safe to print.
func tidy(name string) string {
	name = strings.Join(strings.Fields(norm.NFC.String(name)), " ")
	return strings.Map(func(r rune) rune {
		if obeyed(r) {
			return '?'
		}
		return r
	}, name)
}

// Key is the same for ids or names that differ only in letter case, spacing or
// Unicode form.
func Key(text string) string { return cases.Fold().String(tidy(text)) }

func runsAsFormula(cell string) bool { return strings.IndexAny(cell, "=+-@\t\r") == 0 }

// Guard keeps a spreadsheet from running a cell.
func Guard(cell string) string {
	if runsAsFormula(cell) {
		return "'" + cell
	}
	return cell
}

// unguard undoes Guard, for a file of ours that comes back.
func unguard(cell string) string {
	rest, quoted := strings.CutPrefix(cell, "'")
	if quoted && runsAsFormula(rest) {
		return rest
	}
	return cell
}
