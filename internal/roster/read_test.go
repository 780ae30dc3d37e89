package roster_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func read(t testing.TB, text string, o roster.Options) roster.File {
	t.Helper()
	file, err := roster.Read(strings.NewReader(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// summary is each student as id|real name|section, with a / between students.
func summary(file roster.File) string {
	var all []string
	for _, row := range file.Rows {
		all = append(all, row.ID+"|"+row.RealName+"|"+row.Section)
	}
	return strings.Join(all, " / ")
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, and wanted one with %q", texts)
	}
	wantText(t, err.Error()+"\n"+fault.HintOf(err), texts...)
}

func wantText(t *testing.T, said string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(said, text) {
			t.Errorf("wanted %q in: %s", text, said)
		}
	}
}

const moodleStudents = "aexample2@example.org|Ada Example|Lab A / znunezsample@example.org|Zoë Núñez-Sample|Lab A / " +
	"sosample@example.org|Sam O'Sample|Lab B / sosample7@example.org|Sam O'Sample|Lab B"

const canvasStudents = "aexample2|Example, Ada|Lab A / znunezsample|Núñez-Sample, Zoë|Lab A / sosample|O'Sample, Sam|Lab B / sosample7|O'Sample, Sam|Lab B"

var german = roster.Options{IDColumn: "ID-Nummer", NameColumns: []string{"Vorname", "Nachname"}}

func TestGradebookExports(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options roster.Options
		want    string
	}{
		"canvas.csv":             {want: canvasStudents},
		"canvas-semicolon.csv":   {want: canvasStudents},
		"canvas-excel.csv":       {roster.Options{Encoding: charmap.Windows1252}, canvasStudents},
		"moodle.csv":             {want: moodleStudents},
		"moodle.xlsx":            {want: moodleStudents},
		"brightspace.csv":        {want: "aexample2|Ada Example| / sosample|Sam Sample|"},
		"google-classroom.csv":   {want: "aexample2@example.org|Ada Example| / sosample@example.org|Sam Sample|"},
		"name-email.csv":         {want: "aexample2@example.org|Ada Example| / sosample@example.org|Sam Sample|"},
		"section-name.csv":       {want: "aexample2@example.org|Ada Example|Lab A / sosample@example.org|Sam Sample|Lab B"},
		"blackboard-preview.csv": {want: "aexample2|Ada Example|"},
		"canvas-new-login.csv":   {want: "amarried|Married, Ada|Lab A"},
		"two-columns.csv":        {roster.Options{NameColumns: german.NameColumns}, "Ada Example|Ada Example| / Sam Sample|Sam Sample|"},
		"moodle-german.csv":      {german, "00123|Ada Example| / 00124|Zoë Núñez-Sample| / 00125|Sam O'Sample| / 00126|Sam O'Sample|"},
		"blackboard.xls":         {want: "aexample2|Ada Example| / znunezsample|Zoë Núñez-Sample| / sosample|Sam O'Sample| / sosample7|Sam O'Sample|"},
		"names.txt":              {want: "Ada Example|Ada Example| / Zoë Núñez-Sample|Zoë Núñez-Sample| / O'Sample, Sam|O'Sample, Sam|"},
	} {
		got := summary(read(t, sample(t, name), c.options))
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestSavedOtherwise(t *testing.T) {
	t.Parallel()
	clean := sample(t, "canvas.csv")
	head, body, _ := strings.Cut(clean, "\n")
	for name, text := range map[string]string{
		"CR LF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR CR LF":           strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"CR alone":           strings.ReplaceAll(clean, "\n", "\r"),
		"trailing spaces":    strings.ReplaceAll(clean, ",85.00\n", ",85.00  \n"),
		"no last newline":    strings.TrimSpace(clean),
		"a title":            "CS 102, \"Data Structures\"; spring\nName,CS102\n,,,\n\n" + clean,
		"Excel's sep line":   "sep=,\n" + clean,
		"upper case":         strings.ToUpper(head) + "\n" + body,
		"empty rows":         strings.ReplaceAll(clean, "\n", "\n,,,,,,\n\n"),
		"spare separators":   head + "\n" + strings.ReplaceAll(body, "\n", ",,\n"),
		"padded cells":       strings.ReplaceAll(clean, ",Lab", " ,\u00a0Lab"),
		"combining accents":  strings.ReplaceAll(clean, "ë", "e\u0308"),
		"two files joined":   strings.Replace(clean, "\"O'Sample", "\ufeff"+head+"\n\"O'Sample", 1),
		"grades left off":    strings.ReplaceAll(clean, ",8.50,85.00", ""),
		"a comment of lines": strings.Replace(clean, "8.50", "\"late,\nsee mail\"", 1),
	} {
		got := summary(read(t, text, roster.Options{}))
		if got != canvasStudents {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSmallFiles(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Name\nAda\nLee, Bo\n":                               "Ada|Ada| / Lee, Bo|Lee, Bo|",
		"Ada,\n\"Lee, Bo\"\n,\n\"Bud\" Smith\n":              `Ada|Ada| / Lee, Bo|Lee, Bo| / "Bud" Smith|"Bud" Smith|`,
		"First name,Surname\nAda,Example\n":                  "Ada Example|Ada Example|",
		"Lee, Bo\r\nOtto, Al\r\n":                            "Lee, Bo|Lee, Bo| / Otto, Al|Otto, Al|",
		"OTTO Example\n":                                     "OTTO Example|OTTO Example|",
		"ID,Name\n1,\n2,Bo\n":                                "1|1| / 2|Bo|",
		"Username\nada\n":                                    "ada|ada|",
		"Name;Username;ID\nAda;;007\nBo;bo;008\n":            "007|Ada| / 008|Bo|",
		"Name,ID\n=1+1,1\n\"A\x1b[2J\u202e\nB\",2\n":         "1|=1+1| / 2|A?[2J? B|",
		"Student,ID,SIS User ID\n\"Student, Test\",1,55\n":   "55|Student, Test|",
		"LastName,FirstName,ID,SIS Login ID\nLee,Bo,1,bo1\n": "bo1|Bo Lee|",
	} {
		got := summary(read(t, text, roster.Options{}))
		if got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	byUsername := roster.Options{Earlier: rules.RosterLayout{Columns: []string{"Name", "Username"}, IDColumn: "Username"}}
	for name, c := range map[string]struct {
		text    string
		options roster.Options
		want    []string
	}{
		"Windows-1252":        {text: sample(t, "canvas-excel.csv"), want: []string{"line 5", "--encoding"}},
		"UTF-16 with no mark": {text: "A\x00d\x00a\x00\n\x00", want: []string{"line 1", "--encoding"}},
		"two columns":         {text: sample(t, "two-columns.csv"), want: []string{"--name-column", `"Vorname", "Nachname"`}},
		"two quoted columns":  {text: "\"Vorname\",\"Nachname\"\r\n\"Ada\",\"Example\"\r\n", want: []string{"--name-column"}},
		"a row of totals":     {text: sample(t, "brightspace.csv") + "Total,,,,,7,\n", want: []string{`line 4 has no name, only "Total"`}},
		"German":              {text: sample(t, "moodle-german.csv"), want: []string{"--id-column", `"Vorname", "Nachname", "ID-Nummer"`}},
		"German with a title": {text: "Kurs 1\n" + sample(t, "moodle-german.csv"), want: []string{`line 2 are "Vorname"`}},
		"no names":            {sample(t, "moodle-german.csv"), roster.Options{IDColumn: "id-nummer"}, []string{"--name-column"}},
		"a mistyped flag":     {sample(t, "moodle.csv"), roster.Options{SectionColumn: "Lab"}, []string{`no column "Lab"`, `"Groups"`}},
		"empty":               {text: "\ufeff\n \n", want: []string{"no students"}},
		"only a header":       {text: "Name,ID\n", want: []string{"no students"}},
		"one id twice":        {text: "Name,Username\nAda,ada\n\nBo,ADA\n", want: []string{"line 2 and line 4"}},
		"one name twice":      {text: "Ada\nBo\nAda\n", want: []string{"line 1 and line 3"}},
		"no id":               {text: "Name,Username,ID\nAda,,1\nBo,bo,\n", want: []string{"line 3 has no id"}},
		"a formula":           {text: "Name,Username,ID\nAda,ada,=2+2\n", want: []string{"line 2", "formula"}},
		"a formula in a list": {text: "Ada\n@SUM(A1)\n", want: []string{"line 2", "formula"}},
		"an escape in an id":  {text: "Name,ID\nAda,1\x1b[2J\n", want: []string{"line 2", "control character"}},
		"a rounded id":        {text: "Name,ID\nAda,1.23457E+11\n", want: []string{"line 2", "rounded"}},
		"an unquoted comma":   {text: "Name,ID,Note\nAda,1,\nLee, Bo,2,\n", want: []string{"line 3 has 4 cells"}},
		"a footer":            {text: "Name,ID\nAda,1\n1 student\n", want: []string{"line 3 has 1 cell,"}},
		"an open quote":       {text: "Name,ID\nAda,1\n\"Bo,2\nCy,3\n", want: []string{"line 3", "quotation mark"}},
		"two stray quotes":    {text: "Name,ID,Group\n\"Bo,2,A\nCy\",3,A\n", want: []string{"line 2", "runs on"}},
		"a column twice":      {text: "Name,ID,id\nAda,1,2\n", want: []string{`two columns named "ID"`}},
		"a long name":         {text: strings.Repeat("a", 256), want: []string{"line 1", "255 characters"}},
		"a wide row":          {text: "Name,ID\nAda,1" + strings.Repeat(",", 1<<20), want: []string{"128 KiB"}},
		"a later gap":         {"Name,Username,ID\nAda,ada,1\nBo,,2\n", byUsername, []string{`line 3 has no id in the column "Username"`}},
		"a later layout":      {"Name,ID\nAda,1\n", byUsername, []string{`"Username", which this file lacks`}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := roster.Read(strings.NewReader(c.text), c.options)
			wantError(t, err, c.want...)
		})
	}
}

func TestLaterImportsNeedNoFlags(t *testing.T) {
	t.Parallel()
	text := sample(t, "moodle-german.csv")
	first := read(t, text, german)
	again := read(t, text, roster.Options{Earlier: first.Layout})
	if summary(again) != summary(first) {
		t.Errorf("got %s", summary(again))
	}
}

func many(students int) string {
	var text strings.Builder
	text.WriteString("Student,ID,SIS Login ID,Section\n")
	for i := range students {
		fmt.Fprintf(&text, "\"Example, No. %d\",%[1]d,login%[1]d,Lab A\n", i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	t.Parallel()
	full := read(t, many(roster.MaxStudents), roster.Options{})
	if len(full.Rows) != roster.MaxStudents {
		t.Errorf("got %d students", len(full.Rows))
	}
	_, err := roster.Read(strings.NewReader(many(roster.MaxStudents+1)), roster.Options{})
	wantError(t, err, "at most 2000 students")

	for _, oversized := range []string{strings.Repeat("a", roster.MaxBytes+1), strings.Repeat("\n", 250_001)} {
		endless := io.MultiReader(strings.NewReader(oversized), iotest.ErrReader(errors.New("read on past the limit")))
		_, err = roster.Read(endless, roster.Options{})
		wantError(t, err, "4 MiB, 250000 lines")
	}
}

// FuzzRead checks that whatever is accepted is safe to print, and goes back to
// the gradebook whole.
func FuzzRead(f *testing.F) {
	for _, name := range []string{"canvas.csv", "canvas-semicolon.csv", "moodle.csv", "blackboard.xls", "names.txt", "brightspace.csv", "moodle.xlsx"} {
		f.Add(sample(f, name))
	}
	f.Add("Name\tID\tGroup\n=A\x1b\t1\t-B\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := roster.Read(strings.NewReader(text), roster.Options{})
		if err != nil {
			return
		}
		ids := map[string]bool{}
		for _, row := range file.Rows {
			shown := row.ID + row.RealName + row.Section
			if row.ID == "" || row.RealName == "" || ids[row.ID] || !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
				t.Fatalf("accepted %+v", row)
			}
			ids[row.ID] = true
		}
		var marks bytes.Buffer
		file.Layout.Separator = ','
		upload, err := roster.NewUpload(roster.WithPoints(file.Layout, "Lab", 10), []roster.Assignment{{Title: "Lab"}})
		must(t, err)
		must(t, upload.Write(&marks, enrolled(file)))
		reader := csv.NewReader(&marks)
		rows, err := reader.ReadAll()
		if err != nil || len(rows) <= len(file.Rows) {
			t.Fatalf("marks of %d rows: %v", len(rows), err)
		}
		for _, row := range rows {
			for _, cell := range row {
				if strings.IndexAny(cell, "=+-@\t\r") == 0 {
					t.Fatalf("%q could run as a formula", cell)
				}
			}
		}
	})
}
