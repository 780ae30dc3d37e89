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
