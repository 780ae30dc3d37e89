package term

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

func TestNewlinesBecomeCRLFOnce(t *testing.T) {
	for terminal, want := range map[bool]string{true: "a\r\n\r\nb\r\nc\r\nd\r\n", false: "a\n\nb\r\nc\r\nd\n"} {
		var out strings.Builder
		c := reading(nil, &out, terminal)
		for _, text := range []string{"a\n\nb\r\nc\r", "\n"} {
			if n, err := fmt.Fprint(c, text); n != len(text) || err != nil {
				t.Errorf("wrote %d of %q: %v", n, text, err)
			}
		}
		fmt.Fprintln(c.Stderr(), "d")
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}

func TestTraits(t *testing.T) {
	for env, want := range map[string]Traits{
		"":                                     {Profile: colorprofile.NoTTY},
		"TERM=dumb COLORTERM=truecolor":        {Profile: colorprofile.NoTTY},
		"TERM=vt100":                           {Profile: colorprofile.ASCII},
		"TERM=vt220 COLORTERM=truecolor":       {Profile: colorprofile.ASCII},
		"TERM=xterm-mono":                      {Profile: colorprofile.ASCII},
		"TERM=xterm":                           {Profile: colorprofile.ANSI},
		"TERM=linux":                           {Profile: colorprofile.ANSI},
		"TERM=../../etc/passwd":                {Profile: colorprofile.ANSI},
		"TERM=putty-256color":                  {Profile: colorprofile.ANSI256},
		"TERM=screen-256color COLORTERM=24bit": {Profile: colorprofile.ANSI256},
		"TERM=xterm COLORTERM=truecolor":       {Profile: colorprofile.TrueColor},
		"TERM=xterm-kitty":                     {Profile: colorprofile.TrueColor},
		"TERM=xterm-kitty NO_COLOR=0":          {Profile: colorprofile.ASCII, NoColor: true},
		"TERM=xterm LANG=en_GB.UTF-8":          {Profile: colorprofile.ANSI, UTF8: true},
		"TERM=xterm LANG=C LC_CTYPE=C.utf8":    {Profile: colorprofile.ANSI, UTF8: true},
		"TERM=xterm LANG=C.UTF-8 LC_ALL=C":     {Profile: colorprofile.ANSI},
	} {
		c := New(t.Context(), Client{Terminal: true, Env: strings.Fields(env)})
		if got := c.Traits(); got != want || c.HasScreen() != (want.Profile != colorprofile.NoTTY) {
			t.Errorf("%s: got %+v", env, got)
		}
	}
}
