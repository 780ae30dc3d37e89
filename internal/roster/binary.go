package roster

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"strings"

	"example.org/gridmatch/internal/fault"
)

func notText(kind string) error {
	return fault.Hint(fmt.Errorf("the file is %s: save it as CSV", kind), "in a spreadsheet, choose Save As and then CSV UTF-8")
}

const zipSignature = "PK\x03\x04"

// signatures are how the files start that get sent in place of a roster.
var signatures = map[string]string{
	"\xd0\xcf\x11\xe0": "an old Excel or Word file (.xls, .doc), or a workbook with a password",
	zipSignature:       "a workbook or a zip archive",
	"%PDF-":            "a PDF document",
	`{\rtf`:            "a rich text document",
	"<?xml":            "an XML document",
}

// checkText names a file that is not text for what it is.
func checkText(data []byte) error {
	for start, kind := range signatures {
		if bytes.HasPrefix(data, []byte(start)) {
			return notText(kind)
		}
	}
	kind, _, _ := strings.Cut(http.DetectContentType(data), ";")
	switch {
	case kind == "text/html":
		return notText("a web page")
	case kind == "text/plain", kind == "application/octet-stream", !bytes.Contains(data, []byte{0}):
		return nil
	}
	return notText("of the type " + kind)
}

// archives are the other zipped files, by a part that each has.
var archives = map[string]string{
	"content.xml":        "an OpenDocument file (.ods, .odt)",
	"word/document.xml":  "a Word document",
	"xl/workbook.bin":    "a binary workbook (.xlsb)",
	"Index/Document.iwa": "a Numbers or Pages document",
}

// checkIsWorkbook names any other archive for what it is.
func checkIsWorkbook(archive *zip.Reader) error {
	kind := "a zip archive"
	for _, part := range archive.File {
		if part.Name == "xl/workbook.xml" {
			return nil
		}
		if archives[part.Name] != "" {
			kind = archives[part.Name]
		}
	}
	return notText(kind)
}
