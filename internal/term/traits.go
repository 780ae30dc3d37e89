package term

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
)

// Variables are the only environment variables that a Console reads.
var Variables = []string{"TERM", "COLORTERM", "NO_COLOR", "LC_ALL", "LC_CTYPE", "LANG"}

// Traits are what a terminal can show. They come from what the client says of
// itself, never from this machine's terminfo.
type Traits struct {
	Profile colorprofile.Profile // ASCII keeps bold and reverse; NoTTY is no screen at all
	UTF8    bool
	NoColor bool // the person asked for no colour
}

// A kind is a family of terminals.
type kind int

const (
	dumb       kind = iota
	monochrome      // moves the cursor, and has no colour
	coloured
)

func kindOf(name string) kind {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' })
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case len(words) == 0, has("dumb", "unknown"):
		return dumb
	case has("m", "mono"), strings.HasPrefix(name, "vt") && !has("vte"):
		return monochrome
	}
	return coloured
}

func traitsOf(hasScreen bool, env []string) Traits {
	locale := strings.ToLower(cmp.Or(lookup(env, "LC_ALL"), lookup(env, "LC_CTYPE"), lookup(env, "LANG")))
	t := Traits{
		UTF8:    strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8"),
		NoColor: lookup(env, "NO_COLOR") != "",
	}
	name := lookup(env, "TERM")
	// colorprofile would give colour to a VT100, and in spite of NO_COLOR=yes.
	switch {
	case !hasScreen:
		t.Profile = colorprofile.NoTTY
	case t.NoColor, kindOf(name) == monochrome:
		t.Profile = colorprofile.ASCII
	default:
		t.Profile = colorprofile.Env([]string{"TERM=" + name, "COLORTERM=" + lookup(env, "COLORTERM")})
	}
	return t
}

// lookup returns the last value that env gives a variable.
func lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name {
			return value
		}
	}
	return ""
}
