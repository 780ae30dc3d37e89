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
	basic           // has colour, and never 24 bits of it
	xtermLike       // has 24-bit colour if it says so
	trueColour      // an xtermLike that always has 24-bit colour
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
	case has("direct", "kitty", "ghostty", "alacritty", "wezterm", "foot", "contour", "rio"):
		return trueColour
	case has("linux", "putty"):
		return basic
	case has("xterm", "tmux", "screen", "rxvt", "st", "vte", "gnome", "konsole", "mintty"):
		return xtermLike
	}
	return basic
}

func traitsOf(hasScreen bool, env []string) Traits {
	locale := strings.ToLower(cmp.Or(lookup(env, "LC_ALL"), lookup(env, "LC_CTYPE"), lookup(env, "LANG")))
	t := Traits{
		UTF8:    strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8"),
		NoColor: lookup(env, "NO_COLOR") != "",
	}
	name, depth := lookup(env, "TERM"), strings.ToLower(lookup(env, "COLORTERM"))
	// GNU screen hands on the COLORTERM of a terminal that it cannot match.
	saysTrueColour := (depth == "truecolor" || depth == "24bit") && !strings.HasPrefix(name, "screen")
	switch kind := kindOf(name); {
	case !hasScreen:
		t.Profile = colorprofile.NoTTY
	case t.NoColor, kind == monochrome:
		t.Profile = colorprofile.ASCII
	case kind == trueColour, kind == xtermLike && saysTrueColour:
		t.Profile = colorprofile.TrueColor
	case strings.Contains(name, "256col"):
		t.Profile = colorprofile.ANSI256
	default:
		t.Profile = colorprofile.ANSI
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
