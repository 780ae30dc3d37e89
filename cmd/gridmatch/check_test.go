//go:build unix

package main

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"example.org/gridmatch/internal/pty"

	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/process"
)

func TestOurOwnLineModeGetsFullMarks(t *testing.T) {
	t.Parallel()
	// Each start resumes the game that the last one left, which check must take in its stride.
	program := shellquote.Join("gridmatch", "--data", t.TempDir(), "play")
	got := process.Run(t, "check", program)
	if got.Status != 0 || !strings.HasPrefix(got.Stdout, program+": 55 out of 55\n") {
		t.Errorf("got status %d:\n%s%s", got.Status, got.Stdout, got.Stderr)
	}
}

// students compiles the checker's own test program into a new folder, and returns that.
func students(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	compile := exec.Command(need.Program(t, "cc"), "-o", filepath.Join(dir, "student"), "../../internal/check/testdata/student.c")
	if got := process.Collect(t, compile); got.Status != 0 {
		t.Fatal(got.Stderr)
	}
	return dir
}

func TestCheckAClass(t *testing.T) {
	t.Parallel()
	dir := students(t)
	check := func(args ...string) (stdout, stderr string, status int) {
		cmd := process.Command(append([]string{"check"}, args...)...)
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "GRIDMATCH_DATA="+filepath.Join(dir, "data"))
		got := process.Collect(t, cmd)
		return got.Stdout, got.Stderr, got.Status
	}

	stdout, stderr, status := check("--json", "student", "./student no-fall", "./student crash")
	want := `[
{"program":"student","score":55,"moves":35,"undo_limit":10,"finish":10,"problem":null},
{"program":"./student no-fall","score":35,"moves":15,"undo_limit":10,"finish":10,"problem":"Squares did not fall all the way down."},
{"program":"./student crash","score":0,"moves":null,"undo_limit":null,"finish":null,"problem":"The program crashed (segmentation fault), before anything was typed."}
]
`
	if stdout != want || stderr != "" || status != 0 {
		t.Errorf("got status %d:\n%s%s", status, stdout, stderr)
	}

	stdout, stderr, status = check("--csv", "./student escapes", "=missing\x1b[2J")
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	must(t, err)
	if len(rows) != 3 || status != 1 || !strings.Contains(stderr, "was not marked") || strings.ContainsAny(stdout+stderr, "\x1b\a\u009b\u202e") ||
		strings.Join(rows[0], " ") != "program score moves undo_limit finish problem" || !strings.Contains(rows[1][5], `=cmd|"x",`) ||
		!slices.Equal(rows[2], []string{"'=missing?[2J", "", "", "", "", "there is no such file or command"}) {
		t.Errorf("got status %d:\n%s%s", status, stdout, stderr)
	}

	if _, _, status := check(); status != 2 {
		t.Errorf("with no program, got status %d", status)
	}
	if _, err := os.Stat(filepath.Join(dir, "data")); err == nil {
		t.Error("check made a data folder")
	}
}

func TestCheckKeepsProgramsOffTheCallersTerminal(t *testing.T) {
	t.Parallel()
	cmd := process.Command("check", "./student escapes", "./student flood")
	cmd.Dir = students(t)
	terminal, err := pty.Start(cmd, 80, 24)
	must(t, err)
	defer terminal.Close()
	var screen strings.Builder
	_, _ = terminal.WriteTo(&screen) // on Linux a terminal ends with an error
	must(t, cmd.Wait())
	got := screen.String()
	if strings.ContainsAny(got, "\x1b\a\u009b\u202e") || len(got) > 2000 || !strings.Contains(got, "] 1 of 2 programs") ||
		!strings.HasSuffix(got, "    0  ./student flood\r\n") {
		t.Errorf("the terminal got %q", got)
	}
}
