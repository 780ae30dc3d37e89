// Package fault gives errors a way out, and makes other people's text safe to
// print.
package fault

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime/debug"
	"strings"
	"unicode"
)

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// Hint attaches the fix for err, which Print shows on a line of its own.
func Hint(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

// HintOf returns the outermost hint that err carries, or "".
func HintOf(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.hint
}

// urlPassword also matches a URL that was cut short for quoting.
var urlPassword = regexp.MustCompile(`(://[^:@/\s]*:|[?&]password=)[^@&\s"]+`)

// Print writes an error as a command reports it: the cause, then any hint. A
// cause may quote a misplaced argument, so any URL's password is left out.
func Print(w io.Writer, err error) {
	text := "gridmatch: " + urlPassword.ReplaceAllString(Printable(err.Error()), "${1}...") + "\n"
	hint := HintOf(err)
	if hint != "" {
		text += "hint: " + Printable(hint) + "\n"
	}
	_, _ = io.WriteString(w, text) // there is nowhere left to report a failure
}

// PanicReport escapes a recovered value, which may quote a client, and adds the stack.
func PanicReport(value any) string {
	return Printable(fmt.Sprint(value)) + "\n" + string(debug.Stack())
}

// Printable returns text as one line with nothing that a terminal would obey.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsGraphic(r):
			return r
		}
		return '?'
	}, text)
}
