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

var door = roster.Door{Command: "ssh -p 23234 guest@lab.example", Link: func(code string) string { return "https://lab.example/play#code=" + code }}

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
	if err := roster.WriteSlips(&page, door, again, nil); err != nil {
		t.Fatal(err)
	}
	for text, wanted := range map[string]bool{
		"<script": false, "=&lt;script&gt;": true, "private": false, "sam1": true, "login AAAA-BBBB-EEEE": true,
		"play#code=AAAA-BBBB-EEEE": true, `<svg class="qr"`: true,
	} {
		if strings.Contains(page.String(), text) != wanted {
			t.Errorf("%q should be on the page: %v", text, wanted)
		}
	}
}

func TestNoSlipIsCutByAPageBreak(t *testing.T) {
	t.Parallel()
	chromium, pdftotext := need.Program(t, "chromium-headless-shell"), need.Program(t, "pdftotext")
	var slips []roster.Slip
	for i := range 40 {
		name := "Student " + strings.Repeat("Longname ", i*i%13) // so that slips differ in height
		slips = append(slips, roster.Slip{Player: "calm-owl-12", Code: fmt.Sprintf("AAAA-BBBB-%04d", i), RealName: name})
	}
	var page bytes.Buffer
	dir := t.TempDir()
	html, pdf := filepath.Join(dir, "slips.html"), filepath.Join(dir, "slips.pdf")
	if err := roster.WriteSlips(&page, door, slips, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(html, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	said, err := exec.CommandContext(t.Context(), chromium, "--no-sandbox", "--disable-background-networking",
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
		tops, codes, bottoms := strings.Count(page, "Student"), strings.Count(page, "login AAAA-BBBB-"), strings.Count(page, "secret")
		if tops != codes || tops != bottoms {
			t.Errorf("page %d has %d names, %d codes and %d last lines", i+1, tops, codes, bottoms)
		}
		printed += codes
	}
	if printed != len(slips) || len(pages) < 4 {
		t.Errorf("%d slips on %d pages", printed, len(pages))
	}
}
