package render

import (
	"image/color"
	"strconv"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// A colour holds its kind in the top byte, and its number or its red, green and
// blue below that. The zero colour is the terminal's own.
type colour uint32

const (
	basic   colour = 1 << 24 // one of 16
	indexed colour = 2 << 24 // one of 256
	direct  colour = 3 << 24

	kindBits colour = 0xff << 24
)

// attributes has bit n set for the attribute that SGR n turns on.
type attributes uint32

const (
	bold attributes = 1 << (iota + 1)
	faint
	italic
	underline
	blink
	rapidBlink
	reverse
	concealed
	struck
)

// turnedOff is what SGR 22 to 29 each end.
var turnedOff = [...]attributes{bold | faint, italic, underline, blink | rapidBlink, 0, reverse, concealed, struck}

// A pen is the style that text is written in. The zero pen is plain.
type pen struct {
	ink, paper colour
	attributes attributes
}

// apply changes the pen as the parameters of an SGR sequence would.
func (p *pen) apply(params string) {
	for more := true; more; {
		var n int
		n, params, more = nextParam(params)
		switch {
		case n == 0:
			*p = pen{}
		case n <= 9:
			p.attributes |= 1 << n
		case n >= 22 && n <= 29:
			p.attributes &^= turnedOff[n-22]
		case n >= 30 && n <= 37:
			p.ink = basic | colour(n-30)
		case n >= 40 && n <= 47:
			p.paper = basic | colour(n-40)
		case n >= 90 && n <= 97:
			p.ink = basic | colour(n-90+8)
		case n >= 100 && n <= 107:
			p.paper = basic | colour(n-100+8)
		case n == 38:
			p.ink, params, more = nextColour(params)
		case n == 48:
			p.paper, params, more = nextColour(params)
		case n == 58: // an underline's colour, which few terminals have
			_, params, more = nextColour(params)
		case n == 39:
			p.ink = 0
		case n == 49:
			p.paper = 0
		}
	}
}

// nextParam reads a number, and passes over any variant of it after a colon.
func nextParam(params string) (n int, rest string, more bool) {
	variant := false
	for i := range len(params) {
		switch c := params[i]; {
		case c == ';':
			return n, params[i+1:], true
		case c < '0' || c > '9':
			variant = true
		case !variant:
			n = min(10*n+int(c-'0'), 255)
		}
	}
	return n, "", false
}

// nextColour reads 5;NUMBER or 2;RED;GREEN;BLUE.
func nextColour(params string) (c colour, rest string, more bool) {
	model, rest, more := nextParam(params)
	kind, parts := indexed, 1
	if model == 2 {
		kind, parts = direct, 3
	}
	for range parts {
		var n int
		n, rest, more = nextParam(rest)
		c = c<<8 | colour(n)
	}
	return kind | c, rest, more
}

// within returns the nearest pen that a terminal with this profile has.
func (p pen) within(profile colorprofile.Profile) pen {
	p.ink = p.ink.within(profile)
	p.paper = p.paper.within(profile)
	return p
}

func (c colour) within(profile colorprofile.Profile) colour {
	var exact color.Color
	switch kind := c & kindBits; {
	case profile < colorprofile.ANSI:
		return 0
	case kind == indexed && profile == colorprofile.ANSI:
		exact = ansi.IndexedColor(c)
	case kind == direct && profile < colorprofile.TrueColor:
		exact = color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}
	default:
		return c
	}
	if profile == colorprofile.ANSI {
		return basic | colour(ansi.Convert16(exact))
	}
	return indexed | colour(ansi.Convert256(exact))
}

// appendChange appends the SGR sequence that turns one pen into another.
func appendChange(out []byte, from, to pen) []byte {
	if from == to {
		return out
	}
	if to == (pen{}) {
		return append(out, ansi.ResetStyle...)
	}
	out = append(out, "\x1b["...)
	// A VT100 cannot turn off one attribute by itself.
	if from.attributes&^to.attributes != 0 {
		out = appendParam(out, 0)
		from = pen{}
	}
	added := to.attributes &^ from.attributes
	for n := 1; added>>n != 0; n++ {
		if added&(1<<n) != 0 {
			out = appendParam(out, n)
		}
	}
	if to.ink != from.ink {
		out = appendColour(out, to.ink, 30)
	}
	if to.paper != from.paper {
		out = appendColour(out, to.paper, 40)
	}
	out[len(out)-1] = 'm' // in place of the last semicolon
	return out
}

// appendColour takes the parameter for black: 30 for ink and 40 for paper.
func appendColour(out []byte, c colour, black int) []byte {
	n := int(c & 0xff)
	switch kind := c & kindBits; {
	case kind == basic && n < 8:
		return appendParam(out, black+n)
	case kind == basic:
		return appendParam(out, black+60+n-8)
	case kind == indexed:
		out = append(appendParam(out, black+8), "5;"...)
		return appendParam(out, n)
	case kind == direct:
		out = append(appendParam(out, black+8), "2;"...)
		out = appendParam(out, int(c>>16&0xff))
		out = appendParam(out, int(c>>8&0xff))
		return appendParam(out, n)
	}
	return appendParam(out, black+9)
}

func appendParam(out []byte, n int) []byte {
	return append(strconv.AppendInt(out, int64(n), 10), ';')
}
