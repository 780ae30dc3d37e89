package tui_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// colour matches a sequence that sets one.
var colour = regexp.MustCompile(`\x1b\[(\d+;)*([349][0-8]|10[0-7])[;:m]`)

func (p player) hasMouse() bool { return slices.Contains(p.Modes(), "?1002") }

func TestSettingsAreRemembered(t *testing.T) {
	t.Parallel()
	srv, otter := serve(t), rig.Key(t, "otter")
	srv.Deal(opening)
	p := srv.connect(otter...)
	p.Until("the mouse", p.hasMouse)
	p.enter("settings", "Settings")
	p.press(client.Left+client.Down+client.Right+client.Right+client.Down+" ", "[none]", "[unicode]", "[off]", "│")
	x, y := p.Find("[on] off")
	p.Click(x+len("[on] "), y)
	p.Until("the mouse to be let go", func() bool { return !p.hasMouse() })
	p.enter("qad\rx", "Goodbye")

	p = srv.connect(otter...)
	p.enter("aa", "3. Enter", "│")
	p.enter("settings", "[none]", "[unicode]", "animation    on [off]", "mouse        on [off]")
	if p.hasMouse() || colour.MatchString(p.Raw()) || strings.Contains(p.Raw(), "*") {
		t.Errorf("there is a mouse, a colour or an animation in %q", p.Raw())
	}
	if other := srv.join("heron"); !colour.MatchString(other.Raw()) {
		t.Error("another player has no colour")
	}
}

func TestMarksNeedNoColour(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for i, opt := range []client.Option{
		client.Env("NO_COLOR", "1"), client.Env("NO_COLOR", "yes"), client.Env("NO_COLOR", "0"), client.Env("NO_COLOR", "false"), client.Term("vt100"),
	} {
		p := srv.join(fmt.Sprint("otter", i), opt)
		p.enter("settings theme bold", "is bold")
		p.press(client.Tab+client.Tab, "ad is a group of 4")
		p.waitBoard(after())
		if screen := p.Screen(); strings.Count(screen, "[+]") != 1 || strings.Count(screen, "(+)") != 3 || colour.MatchString(p.Raw()) {
			t.Errorf("wanted a cursor, its group and no colour in:\n%s\n%q", screen, p.Raw())
		}
	}
}

func TestEveryThemeGivesEachSymbolItsOwnTile(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for _, term := range []string{"xterm-256color", "linux"} {
		p := srv.join(term, client.Term(term))
		for _, theme := range []string{"dark", "light", "bold", "auto"} {
			p.enter("settings theme "+theme, "is "+theme)
			symbols := map[string]rune{}
			for _, at := range slices.Concat(p.tiles()...) {
				style := p.Cell(at.x, at.y).Style
				tile := fmt.Sprint(style.Bg)
				if other, seen := symbols[tile]; style.Fg == nil || style.Bg == nil || seen && other != at.symbol {
					t.Fatalf("%s, %s: %c is %v on %v", term, theme, at.symbol, style.Fg, style.Bg)
				}
				symbols[tile] = at.symbol
			}
		}
		if uses256 := strings.Contains(p.Raw(), "8;5;"); uses256 != (term == "xterm-256color") {
			t.Errorf("%s: 256 colours is %t", term, uses256)
		}
	}
}

// GNU screen erases to its own background, which would leave holes in tiles.
func TestGNUScreenIsSentSpacesForTiles(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter", client.Term("screen-256color"), client.Window(104, 38))
	p.enter("ad", "2. Enter")
	p.waitBoard(after("ad"))
	if erase := regexp.MustCompile(`48;5;\d+m[^m]*\x1b\[\d*[XK]`).FindString(p.Raw()); erase != "" {
		t.Errorf("sent %q", erase)
	}
}

func TestOnlyATerminalWithUTF8IsSentAnyButASCII(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.rival("Дрозд", 30)
	for i, opt := range []client.Option{client.Env("LANG", ""), client.Env("LANG", "de_DE.ISO-8859-1"), client.Env("LC_ALL", "C")} {
		p := srv.join(fmt.Sprint("otter", i), utf8Locale, opt).settled()
		p.enter("é", "Error: ", "1 ?????")
		p.enter("top", "1  ?????")
		p.enter("", "Replay of ?????'s game")
		if strings.ContainsFunc(p.Raw(), func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("sent %q", p.Raw())
		}
	}
	srv.join("heron", utf8Locale).settled().see("1 Дрозд", "│")
}
