package roster

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.org/gridmatch/internal/fault"
)

// The limits on a workbook.
const (
	maxUnpacked = 12 << 20
	// maxRecords bounds the strings, styles and the like, which the library holds all at once.
	maxRecords = 100_000
	maxDepth   = 64
	maxSheets  = 5 // that are looked at
)

var (
	errLargeWorkbook = fault.Hint(fmt.Errorf("the workbook is too large: the limits are %d MiB unpacked, and %d MiB as CSV",
		maxUnpacked>>20, MaxBytes>>20), "delete its grades and other sheets, or save it as CSV")
	errDamagedWorkbook = notText("a damaged workbook or zip archive")
)

// firstSheet returns a workbook's first sheet as CSV, with each cell as it is shown.
func firstSheet(data []byte, o Options) (string, error) {
	survey, err := surveyWorkbook(data)
	if err != nil {
		return "", err
	}
	// With equal limits, the library puts no part in a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil || len(book.GetSheetList()) == 0 {
		return "", errDamagedWorkbook
	}
	defer book.Close()
	names := book.GetSheetList()
	text, err := survey.sheet(book, names[0])
	if err != nil || len(findHeader(text, o).identity()) > 0 {
		return text, err
	}
	// A cover sheet would pass for a list of names.
	for _, name := range names[1:min(len(names), maxSheets)] {
		later, _ := survey.sheet(book, name) // a chart is no roster
		if len(findHeader(later, o).identity()) > 1 {
			return "", fault.Hint(fmt.Errorf("only the first sheet is read, and %.40q has no header, though %.40q has", names[0], name),
				"move the roster's sheet to the front; if the first is a list of names, add the line Name above them")
		}
	}
	return text, nil
}

func (s survey) sheet(book *excelize.File, name string) (string, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return "", errDamagedWorkbook
	}
	var text strings.Builder
	out := csv.NewWriter(&text)
	width := 0
	for rows.Next() {
		cells, err := rows.Columns()
		if err != nil {
			return "", errDamagedWorkbook
		}
		if len(cells) > 0 { // the library leaves off a row's last empty cells
			width = max(width, len(cells))
			cells = append(cells, make([]string, width-len(cells))...)
		}
		for i, cell := range cells {
			cells[i] = s.shown(cell)
		}
		_ = out.Write(cells) // to memory
		if text.Len() > MaxBytes {
			return "", errLargeWorkbook
		}
	}
	out.Flush()
	if rows.Close() != nil {
		return "", errDamagedWorkbook
	}
	return text.String(), nil
}

// A survey is what a first pass over a workbook finds. The library would read a
// damaged sheet in part without a word, and has no limit on its own memory.
type survey struct {
	// Every cell of a row can ask for its own copy of the longest string or number format.
	records, widestRow, longestText int
	// rounded says that some number has more than the 15 digits that a spreadsheet keeps.
	rounded bool
}

func surveyWorkbook(data []byte) (s survey, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return s, errDamagedWorkbook
	}
	if err := checkIsWorkbook(archive); err != nil {
		return s, err
	}
	var unpacked uint64
	for _, part := range archive.File {
		unpacked += min(part.UncompressedSize64, maxUnpacked+1) // which zip holds each part to
	}
	if unpacked > maxUnpacked {
		return s, errLargeWorkbook
	}
	for _, part := range archive.File {
		if strings.HasPrefix(part.Name, "xl/") && path.Ext(part.Name) == ".xml" {
			if err := s.add(part); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

func (s *survey) add(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return errDamagedWorkbook
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	var starts []int64 // of the elements that are open
	var latest string  // to open
	for cells := 0; ; {
		offset := decoder.InputOffset()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return errDamagedWorkbook
		}
		switch token := token.(type) {
		case xml.StartElement:
			starts, latest = append(starts, offset), token.Name.Local
			switch latest {
			case "row":
				cells = 0
			case "c":
				cells++
				s.widestRow = max(s.widestRow, cells)
			case "v", "f", "is", "t":
			default:
				s.records++
			}
		case xml.CharData:
			if latest == "v" {
				number, _ := strconv.ParseFloat(string(token), 64)
				s.rounded = s.rounded || number >= 1e15
			}
		case xml.EndElement:
			if token.Name.Local == "si" || token.Name.Local == "numFmt" {
				s.longestText = max(s.longestText, int(offset-starts[len(starts)-1]))
			}
			starts = starts[:len(starts)-1]
		}
		if len(starts) > maxDepth || s.records+s.widestRow > maxRecords || s.widestRow*s.longestText > maxUnpacked {
			return errLargeWorkbook
		}
	}
}

var longNumber = regexp.MustCompile(`^\d{16,}$`)

// shown keeps a cell to one line, so that a line's number is its row's. A number
// that has lost digits is written as a spreadsheet shows it, and so is no id.
func (s survey) shown(cell string) string {
	if s.rounded && longNumber.MatchString(cell) {
		number, _ := strconv.ParseFloat(cell, 64)
		return fmt.Sprintf("%.5E", number)
	}
	return strings.ReplaceAll(cell, "\n", " ")
}
