package roster_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/need"
)

// enrolled gives a file's students the players 1, 2, 3 and so on.
func enrolled(file roster.File) []rules.Student {
	var students []rules.Student
	for i, row := range file.Rows {
		row.Player = rules.PlayerID(i + 1)
		students = append(students, row.Student)
	}
	return students
}

func TestMarksKeepTheRostersShape(t *testing.T) {
	t.Parallel()
	assignments := []roster.Assignment{{Title: "=Lab 1", Percent: map[rules.PlayerID]float64{1: 87.5, 2: 0, 4: 104}}}
	for name, want := range map[string]string{
		"canvas-semicolon.csv": `Student;ID;SIS User ID;SIS Login ID;Section;'=Lab 1
"    Points Possible";;;;;100
Example, Ada;7001;00123;aexample2;Lab A;87.5
Núñez-Sample, Zoë;7002;00124;znunezsample;Lab A;0
O'Sample, Sam;7003;00125;sosample;Lab B;
O'Sample, Sam;7004;00126;sosample7;Lab B;100
`,
		"blackboard.xls": "Last Name\tFirst Name\tUsername\tStudent ID\t'=Lab 1\nExample\tAda\taexample2\t00123\t87.5\n" +
			"Núñez-Sample\tZoë\tznunezsample\t00124\t0\nO'Sample\tSam\tsosample\t00125\t\nO'Sample\tSam\tsosample7\t00126\t100\n",
		"names.txt": "Name,'=Lab 1\nAda Example,87.5\nZoë Núñez-Sample,0\n\"O'Sample, Sam\",\n",
	} {
		file := read(t, sample(t, name), roster.Options{})
		var got strings.Builder
		if err := roster.WriteMarks(&got, file.Layout, enrolled(file), assignments); err != nil {
			t.Fatal(err)
		}
		if got.String() != want {
			t.Errorf("%s: got\n%s", name, &got)
		}
	}
}

func TestLateAdditionsChangeNobodyElse(t *testing.T) {
	t.Parallel()
	first := read(t, sample(t, "canvas.csv"), roster.Options{})
	late := read(t, "SIS Login ID;Student\nnew1;Aaron, Al\nAExample2;Married, Ada\n", roster.Options{Earlier: first.Layout})
	changes, err := late.Compare(first.Layout, enrolled(first))
	if err != nil {
		t.Fatal(err)
	}
	if len(changes.Added) != 1 || len(changes.Updated) != 1 || len(changes.Missing) != 3 || !reflect.DeepEqual(changes.Layout, first.Layout) {
		t.Fatalf("got %+v", changes)
	}
	ada := changes.Updated[0]
	if ada.Player != 1 || ada.RealName != "Married, Ada" || ada.Section != "Lab A" || ada.Cells["id"] != "7001" {
		t.Errorf("got %+v", ada)
	}
}

func TestLostLeadingZerosAreRefused(t *testing.T) {
	t.Parallel()
	text := sample(t, "moodle-german.csv")
	first := read(t, text, german)
	_, err := read(t, strings.ReplaceAll(text, ",00", ","), german).Compare(first.Layout, enrolled(first))
	wantError(t, err, "line 2", `"00123"`, "leading zeros")
}

func TestSlipsShowNamesAsText(t *testing.T) {
	t.Parallel()
	slips := []roster.Slip{
		{Player: "calm-owl-12", Code: "AAAA-BBBB-CCCC", RealName: `=<script>alert("hi")</script>`, Section: "A & B", ID: "private"},
		{Player: "calm-owl-13", Code: "AAAA-BBBB-DDDD", RealName: "Sam", ID: "sam1"},
		{Player: "calm-owl-14", Code: "AAAA-BBBB-EEEE", RealName: "Sam", ID: "sam2"},
	}
	var codes, page bytes.Buffer
	if err := roster.WriteCodes(&codes, slips); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(codes.String(), `"'=<script>`) {
		t.Errorf("a formula is not guarded:\n%s", &codes)
	}
	again, err := roster.ReadCodes(&codes, nil)
	if err != nil || !reflect.DeepEqual(again, slips) {
		t.Fatalf("got %+v, %v", again, err)
	}
	if err := roster.WriteSlips(&page, "ssh lab.example", again); err != nil {
		t.Fatal(err)
	}
	for text, wanted := range map[string]bool{"<script": false, "=&lt;script&gt;": true, "private": false, "sam1": true, "login AAAA-BBBB-EEEE": true} {
		if strings.Contains(page.String(), text) != wanted {
			t.Errorf("%q should be on the page: %v", text, wanted)
		}
	}
}

func TestNoSlipIsCutByAPageBreak(t *testing.T) {
	t.Parallel()
	chromium, pdftotext := need.Program(t, "chromium"), need.Program(t, "pdftotext")
	var slips []roster.Slip
	for i := range 40 {
		name := "Student " + strings.Repeat("Longname ", i*i%13) // so that slips differ in height
		slips = append(slips, roster.Slip{Player: "calm-owl-12", Code: fmt.Sprintf("AAAA-BBBB-%04d", i), RealName: name})
	}
	var page bytes.Buffer
	dir := t.TempDir()
	html, pdf := filepath.Join(dir, "slips.html"), filepath.Join(dir, "slips.pdf")
	if err := roster.WriteSlips(&page, "ssh -p 23234 lab.example", slips); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(html, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	said, err := exec.CommandContext(t.Context(), chromium, "--headless", "--no-sandbox", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+dir, "--no-pdf-header-footer", "--print-to-pdf="+pdf, html).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	text, err := exec.CommandContext(t.Context(), pdftotext, pdf, "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	pages, printed := strings.Split(strings.TrimSuffix(string(text), "\f"), "\f"), 0
	for i, page := range pages {
		tops, codes, bottoms := strings.Count(page, "Student"), strings.Count(page, "AAAA-BBBB-"), strings.Count(page, "secret")
		if tops != codes || tops != bottoms {
			t.Errorf("page %d has %d names, %d codes and %d last lines", i+1, tops, codes, bottoms)
		}
		printed += codes
	}
	if printed != len(slips) || len(pages) < 4 {
		t.Errorf("%d slips on %d pages", printed, len(pages))
	}
}
