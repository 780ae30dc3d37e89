package roster_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"example.org/gridmatch/internal/roster"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workbook makes a workbook with a second sheet. Column B has a number format, unless that is empty.
func workbook(t testing.TB, format string, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	if format != "" {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", "B1", fmt.Sprint("B", len(rows)), style))
	}
	other, err := book.NewSheet("Notes")
	must(t, err)
	book.SetActiveSheet(other)
	data, err := book.WriteToBuffer()
	must(t, err)
	return data.String()
}

func TestWorkbookIDsAreAsShown(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		format string
		id     any
		want   string
	}{
		{"00000", 123, "00123"}, {"", "00123", "00123"}, {"", 7001, "7001"}, {"", 7001.0, "7001"}, {"@", "007", "007"},
		{"", 20270104123, "20270104123"}, {"0", 202701041234567, "202701041234567"}, {"", 202701041234, "202701041234"},
		{"", "2027010412345670", "2027010412345670"}, {"000-00-0000", 1234567, "001-23-4567"}, {`"S"0000`, 42, "S0042"},
	} {
		file := read(t, workbook(t, c.format, []any{"CS 102"}, nil, []any{"Name", "Student\nID", "Email"}, []any{"Lee, Bo", c.id}), roster.Options{})
		if summary(file) != c.want+"|Lee, Bo|" || file.Rows[0].Line != 4 {
			t.Errorf("%v as %q: got %s, on line %d", c.id, c.format, summary(file), file.Rows[0].Line)
		}
	}
	for format, id := range map[string]any{"0.00E+00": 202701041234, "": 2.0270104123456789e19, "0": 2027010412345678} {
		_, err := roster.Read(strings.NewReader(workbook(t, format, []any{"Name", "ID"}, []any{"Bo", id})), roster.Options{})
		wantError(t, err, "line 2", "rounded")
	}
}

func TestACoverSheetIsNoListOfNames(t *testing.T) {
	t.Parallel()
	names := workbook(t, "", []any{"Exported on Monday"})
	equal(t, summary(read(t, names, roster.Options{})), "Exported on Monday|Exported on Monday|")
	book, err := excelize.OpenReader(strings.NewReader(names))
	must(t, err)
	must(t, book.SetSheetRow("Notes", "A1", &[]any{"Name", "Email"}))
	data, err := book.WriteToBuffer()
	must(t, err)
	_, err = roster.Read(data, roster.Options{})
	wantError(t, err, `"Sheet1" has no header, though "Notes" has`)
}

// zipped returns an archive with some parts, and those of another that they do not replace.
func zipped(t testing.TB, base string, parts map[string]string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	if base != "" {
		old, err := zip.NewReader(strings.NewReader(base), int64(len(base)))
		must(t, err)
		for _, part := range old.File {
			if parts[part.Name] == "" {
				must(t, archive.Copy(part))
			}
		}
	}
	for name, content := range parts {
		w, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(w, content)
		must(t, err)
	}
	must(t, archive.Close())
	return data.String()
}

const sheet = "xl/worksheets/sheet1.xml"

func TestOtherFilesAreNamed(t *testing.T) {
	t.Parallel()
	book := sample(t, "moodle.xlsx")
	cutShort := `<worksheet><sheetData><row><c t="str"><v>Ada</v></c></row><row><c t="str"><v>Bo`
	for _, c := range [][2]string{
		{"%PDF-1.7\n1 0 obj\n", "PDF"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00", "old Excel"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "image/png"},
		{"\x1f\x8b\x08\x00\x00", "gzip"},
		{"<html><table><tr><td>Ada</td></tr></table></html>", "web page"},
		{"\x7fELF\x02\x01\x00\x00", "binary"},
		{zipped(t, "", map[string]string{"content.xml": "<a/>"}), "OpenDocument"},
		{zipped(t, "", map[string]string{"word/document.xml": "<a/>"}), "Word"},
		{zipped(t, "", map[string]string{"roster.csv": "Ada"}), "zip archive"},
		{book[:len(book)/2], "damaged"},
		{zipped(t, book, map[string]string{sheet: cutShort}), "damaged"},
	} {
		_, err := roster.Read(strings.NewReader(c[0]), roster.Options{})
		wantError(t, err, c[1], "save it as CSV")
	}
}

// It is not parallel, since it counts what the process allocates.
func TestLargeWorkbooksAreRefusedInBoundedMemory(t *testing.T) {
	book := workbook(t, "", []any{"Name"})
	for name, parts := range map[string]map[string]string{
		"a large sheet": {sheet: strings.Repeat(" ", 32<<20)},
		"many styles":   {"xl/styles.xml": "<styleSheet><cellXfs>" + strings.Repeat("<xf/>", 1<<20) + "</cellXfs></styleSheet>"},
		"deep nesting":  {sheet: strings.Repeat("<v>", 1<<20)},
		"one long string in many cells": {
			"xl/sharedStrings.xml": "<sst><si><t>" + strings.Repeat("a", 1<<20) + "</t></si></sst>",
			sheet:                  "<worksheet><sheetData><row>" + strings.Repeat(`<c t="s"><v>0</v></c>`, 1000) + "</row></sheetData></worksheet>",
		},
	} {
		data := zipped(t, book, parts)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := roster.Read(strings.NewReader(data), roster.Options{})
		runtime.ReadMemStats(&after)
		wantError(t, err, "too large", "12 MiB unpacked")
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 30 {
			t.Errorf("%s took %d MiB", name, used)
		}
	}
}

func workbooks(b *testing.B) map[int]string {
	files := map[int]string{}
	for _, students := range []int{200, 2000} {
		rows := [][]any{{"Name", "ID", "Email", "Section", "Quiz 1", "Quiz 2"}}
		for i := range students {
			rows = append(rows, []any{fmt.Sprint("Pupil ", i), i, fmt.Sprintf("p%d@example.org", i), "Lab A", 8.5, 7})
		}
		files[students] = workbook(b, "00000", rows...)
	}
	return files
}

// BenchmarkRead reports what 2,000 students cost as a multiple of what 200 do,
// to be read and then matched to a class that has them all.
func BenchmarkRead(b *testing.B) {
	for kind, files := range map[string]map[int]string{"csv": {200: many(200), 2000: many(2000)}, "xlsx": workbooks(b)} {
		b.Run(kind, func(b *testing.B) {
			took := map[int]time.Duration{}
			for b.Loop() {
				for students, data := range files {
					began := time.Now()
					for range 2000 / students {
						file := read(b, data, roster.Options{})
						_, err := file.Compare(file.Layout, enrolled(file))
						must(b, err)
					}
					took[students] += time.Since(began)
				}
			}
			b.ReportMetric(took[2000].Seconds()*1000/float64(b.N), "ms/2000")
			b.ReportMetric(10*float64(took[2000])/float64(took[200]), "x-200")
		})
	}
}

// BenchmarkRefusal is a small file that would unpack to 1 GiB.
func BenchmarkRefusal(b *testing.B) {
	parts := map[string]string{}
	padding := strings.Repeat(" ", 16<<20)
	for i := range 64 {
		parts[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = padding
	}
	data := zipped(b, sample(b, "moodle.xlsx"), parts)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := roster.Read(strings.NewReader(data), roster.Options{}); err == nil || !strings.Contains(err.Error(), "unpacked") {
			b.Fatal(err)
		}
	}
}
