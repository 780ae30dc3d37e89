package fault_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/fault"
)

func TestPrintShowsTheCauseAndTheHintAsPlainLines(t *testing.T) {
	cause := errors.New("no \x1b[2J\u009b\u202efile\nhere")
	err := fmt.Errorf("start: %w", fault.Hint(cause, "run %s", "serve"))
	var out strings.Builder
	fault.Print(&out, err)
	if want := "gridmatch: start: no ?[2J??file here\nhint: run serve\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	if !errors.Is(err, cause) {
		t.Error("the hint hides the cause")
	}
}

func TestPrintLeavesOutPasswords(t *testing.T) {
	for cause, want := range map[string]string{
		`"postgres://ada:hunter2@db/games" is wrong`: `"postgres://ada:...@db/games" is wrong`,
		`"postgres://ada:hun" is wrong`:              `"postgres://ada:..." is wrong`,
		`postgres://db/x?password=hunter2&user=ada`:  `postgres://db/x?password=...&user=ada`,
		`postgres://ada@db/games`:                    `postgres://ada@db/games`,
	} {
		var out strings.Builder
		if fault.Print(&out, errors.New(cause)); out.String() != "gridmatch: "+want+"\n" {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func TestClose(t *testing.T) {
	names := []string{"who", "log", "top", "help"}
	for typed, want := range map[string]string{"tpo": "top", "hlep": "help", "lg": "log", "whoo": "who", "xyz": ""} {
		if got := fault.Close(typed, names); got != want {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}
