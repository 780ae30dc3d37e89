package tui

import (
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
)

// A paint is the escape sequence that starts a style, or "" for none. Styling
// each piece afresh for every frame would cost more than all the rest of a key.
type paint string

func (p paint) on(text string) string {
	if p == "" || text == "" {
		return text
	}
	return string(p) + text + ansi.ResetStyle
}

// A palette's tiles carry both of their colours, so they read on any background.
// They differ in lightness as well as hue, for any colour vision.
type palette struct {
	tile, symbol                [5]ansi.Color // by engine.Symbol
	accent, dim, good, bad, ink ansi.Color    // ink is for text on the accent
}

func shades(tile, symbol [4]uint8, accent, dim, good, bad, ink uint8) *palette {
	colour := func(n uint8) ansi.Color {
		if n < 16 {
			return ansi.BasicColor(n)
		}
		return ansi.IndexedColor(n)
	}
	p := &palette{accent: colour(accent), dim: colour(dim), good: colour(good), bad: colour(bad), ink: colour(ink)}
	for i := range tile {
		p.tile[i+1], p.symbol[i+1] = colour(tile[i]), colour(symbol[i])
	}
	return p
}

var palettes = map[rules.Theme]*palette{
	// Mid-tones for text, so that the background need not be asked for.
	"":               shades([4]uint8{167, 25, 221, 116}, [4]uint8{231, 231, 16, 16}, 99, 243, 29, 167, 231),
	rules.DarkTheme:  shades([4]uint8{131, 24, 186, 73}, [4]uint8{231, 231, 16, 16}, 141, 246, 114, 210, 16),
	rules.LightTheme: shades([4]uint8{210, 69, 222, 116}, [4]uint8{16, 16, 16, 16}, 56, 241, 22, 124, 231),
	rules.BoldTheme:  shades([4]uint8{1, 4, 3, 6}, [4]uint8{15, 15, 0, 0}, 5, 0, 0, 9, 15),
}

// glyphs are the characters that draw lines and bars.
type glyphs struct {
	across, down, corners string
	full, empty, mark     string
	next, gap, more       string
	eighths               []string // of a bar's height, from none to all
}

var (
	asciiGlyphs   = glyphs{"-", "|", "    ", "=", ".", "*", " > ", "  ", "~", strings.Split(" ____####", "")}
	unicodeGlyphs = glyphs{"─", "│", "╭╮╰╯", "━", "─", "•", " › ", " · ", "…", strings.Split(" ▁▂▃▄▅▆▇█", "")}
)

// A look is every style of a session. Sessions with the same one share it.
type look struct {
	lookKey
	glyphs
	tile, behind                  [5]paint    // behind is a tile's background alone
	seam                          [5][5]paint // the lower half of one tile over the upper half of the next
	lit, bold                     paint
	bar, faintBar                 paint // fill a chart's cells
	brand, accent, dim, good, bad paint
}

type lookKey struct {
	theme   rules.Theme
	unicode bool
}

var looks sync.Map // lookKey to *look

// lookFor returns last if that is still the right one, as it nearly always is.
func lookFor(chosen rules.Preferences, traits term.Traits, last *look) *look {
	key := lookKey{chosen.Theme, chosen.Charset == rules.Unicode || chosen.Charset != rules.ASCII && traits.UTF8}
	switch {
	case traits.NoColor || traits.Profile < colorprofile.ANSI:
		key.theme = rules.NoTheme
	case traits.Profile == colorprofile.ANSI && key.theme != rules.NoTheme:
		key.theme = rules.BoldTheme
	}
	if last != nil && last.lookKey == key {
		return last
	}
	shared, known := looks.Load(key)
	if !known {
		shared, _ = looks.LoadOrStore(key, newLook(key))
	}
	return shared.(*look)
}

func newLook(key lookKey) *look {
	var style ansi.Style
	l := &look{lookKey: key, glyphs: asciiGlyphs}
	if key.unicode {
		l.glyphs = unicodeGlyphs
	}
	// Reverse video stands out on any background, and needs no colour.
	l.lit, l.bold = paint(style.Bold().Reverse(true).String()), paint(style.Bold().String())
	l.brand, l.accent, l.good, l.bad, l.bar = l.lit, l.bold, l.bold, l.bold, l.bold
	if key.theme == rules.NoTheme {
		return l
	}
	p := palettes[key.theme]
	if p == nil { // a theme from a later version
		p = palettes[""]
	}
	strong := func(c ansi.Color) paint { return paint(style.Bold().ForegroundColor(c).String()) }
	l.brand, l.bad = paint(style.Bold().ForegroundColor(p.ink).BackgroundColor(p.accent).String()), strong(p.bad)
	if key.theme != rules.BoldTheme { // of the 16 colours, only red is legible as text on any background
		l.accent, l.good, l.dim = strong(p.accent), strong(p.good), paint(style.ForegroundColor(p.dim).String())
		solid := func(c ansi.Color) paint { return paint(style.ForegroundColor(c).BackgroundColor(c).String()) }
		l.bar, l.faintBar = solid(p.accent), solid(p.dim)
	}
	for s := engine.Hash; s <= engine.At; s++ {
		l.tile[s] = paint(style.ForegroundColor(p.symbol[s]).BackgroundColor(p.tile[s]).String())
		l.behind[s] = paint(style.BackgroundColor(p.tile[s]).String())
		l.seam[s][engine.Empty] = paint(style.ForegroundColor(p.tile[s]).String())
		l.seam[engine.Empty][s] = l.seam[s][engine.Empty]
		for below := engine.Hash; below <= engine.At; below++ {
			l.seam[s][below] = paint(style.ForegroundColor(p.tile[s]).BackgroundColor(p.tile[below]).String())
		}
	}
	return l
}

// legible replaces what a terminal without UTF-8 would garble, such as a name
// in another script.
func (l *look) legible(text string) string {
	if l.unicode || isASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, text)
}
