// Package keys decodes what a terminal sends: keys, mouse reports, and replies
// that must not be taken for typing.
package keys

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

const (
	esc = 0x1b
	bel = 0x07

	// Longest is far more than any key that we use.
	Longest = 256

	// These have no shape, but are part of the spelling in Persian and Indic scripts.
	nonJoiner = "\u200c"
	joiner    = "\u200d"
)

// Length returns the length of the key or reply that b starts with, or
// 0 if the rest is yet to come. Ultraviolet's decoder cannot tell, and would
// read half a sequence as text. A control character breaks off any sequence, so
// nothing can swallow Enter or Ctrl+C.
func Length(b []byte) int {
	switch {
	case len(b) == 0, !utf8.FullRune(b):
		return 0
	case b[0] != esc:
		_, n := utf8.DecodeRune(b)
		return n
	case len(b) == 1:
		return 0
	case strings.IndexByte("[O]P_", b[1]) < 0:
		return 1
	case len(b) == 2:
		return 0
	case b[1] == '[' && b[2] == 'M': // an X10 mouse report
		return fixedLength(b, 6)
	case b[1] == '[' && b[2] == '[': // F1 to F5 on the Linux console
		return fixedLength(b, 4)
	case b[1] == '[', b[1] == 'O':
		return controlLength(b)
	case b[1] == ']' && unicode.IsDigit(rune(b[2])),
		b[1] == 'P' && strings.IndexByte("01>!", b[2]) >= 0,
		b[1] == '_' && b[2] == 'G':
		return stringLength(b)
	}
	return 1
}

func fixedLength(b []byte, n int) int {
	for i := 3; i < min(n, len(b)); i++ {
		// An X10 report has NUL for a place too far right or down.
		if b[i] < ' ' && b[i] != 0 {
			return i
		}
	}
	if len(b) < n {
		return 0
	}
	return n
}

// controlLength measures a CSI or SS3 sequence: parameters, then a letter.
func controlLength(b []byte) int {
	for i := 2; i < len(b); i++ {
		switch c := b[i]; {
		case c < ' ' || c > '~':
			return i
		case c >= '@', c == '$' && i <= 4 && !bytes.ContainsAny(b[:i], "?;"): // rxvt ends shifted keys with $
			return i + 1
		}
	}
	return 0
}

// stringLength measures an OSC, DCS or APC sequence: text, then BEL or ST.
func stringLength(b []byte) int {
	for i := 2; i < len(b); i++ {
		switch c := b[i]; {
		case c == bel:
			return i + 1
		case c == esc && i+1 == len(b):
			return 0
		case c == esc && b[i+1] == '\\':
			return i + 2
		case c < ' ':
			return i
		}
	}
	return 0
}

// Stub returns a short stand-in for a sequence that has gone on too long. It
// ends as the original would, and means nothing.
func Stub(b []byte) []byte {
	switch {
	case b[1] == '[' || b[1] == 'O':
		return []byte("\x1b[= ")
	case b[len(b)-1] == esc:
		return []byte("\x1b]0;\x1b")
	}
	return []byte("\x1b]0;")
}

// Decode returns the message for one whole sequence, or nil for anything that
// a model has no use for or must not trust, such as a window size.
func Decode(seq []byte) tea.Msg {
	msg, known := commonKeys[string(seq)]
	if known {
		return msg
	}
	return decode(seq)
}

// commonKeys are ASCII and the arrows, which are nearly all that is typed.
var commonKeys = func() map[string]tea.Msg {
	sequences := []string{"\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"}
	for c := range rune(utf8.RuneSelf) {
		sequences = append(sequences, string(c))
	}
	decoded := map[string]tea.Msg{}
	for _, seq := range sequences {
		decoded[seq] = decode([]byte(seq))
	}
	return decoded
}()

func decode(seq []byte) tea.Msg {
	switch text := string(seq); {
	case text == "\n":
		return tea.KeyPressMsg{Code: tea.KeyEnter}
	case text == "\b":
		return tea.KeyPressMsg{Code: tea.KeyBackspace}
	case len(text) == 4 && text >= "\x1b[[A" && text <= "\x1b[[E":
		return tea.KeyPressMsg{Code: tea.KeyF1 + rune(text[3]-'A')}
	case seq[0] >= utf8.RuneSelf && !utf8.Valid(seq):
		// The game can then say what is wrong, where a lost byte would go unnoticed.
		return tea.KeyPressMsg{Code: utf8.RuneError, Text: string(utf8.RuneError)}
	case text == string(utf8.RuneError), text == nonJoiner, text == joiner:
		code, _ := utf8.DecodeRune(seq)
		return tea.KeyPressMsg{Code: code, Text: text}
	case text == "\x00", len(text) > Longest,
		seq[0] == esc && len(seq) == 2: // a sequence that was broken off
		return nil
	}
	var decoder uv.EventDecoder
	n, event := decoder.Decode(seq)
	if n != len(seq) {
		return nil
	}
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return ordinaryKey(tea.KeyPressMsg(event))
	case uv.MouseClickEvent:
		return onScreen(tea.MouseClickMsg(event))
	case uv.MouseWheelEvent:
		return onScreen(tea.MouseWheelMsg(event))
	}
	return nil
}

func onScreen(msg tea.MouseMsg) tea.Msg {
	at := msg.Mouse()
	if at.X < 0 || at.Y < 0 {
		return nil
	}
	return msg
}

// keypad maps the keypad's own codes to the keys printed on it.
var keypad = map[rune]rune{
	tea.KeyKpEnter: tea.KeyEnter, tea.KeyKpEqual: '=', tea.KeyKpMultiply: '*', tea.KeyKpPlus: '+',
	tea.KeyKpComma: ',', tea.KeyKpMinus: '-', tea.KeyKpDecimal: '.', tea.KeyKpDivide: '/',
	tea.KeyKp0: '0', tea.KeyKp1: '1', tea.KeyKp2: '2', tea.KeyKp3: '3', tea.KeyKp4: '4',
	tea.KeyKp5: '5', tea.KeyKp6: '6', tea.KeyKp7: '7', tea.KeyKp8: '8', tea.KeyKp9: '9',
	tea.KeyKpUp: tea.KeyUp, tea.KeyKpDown: tea.KeyDown, tea.KeyKpLeft: tea.KeyLeft, tea.KeyKpRight: tea.KeyRight,
}

// ordinaryKey returns key as the main keyboard would send it, or nil if its
// text is not fit to echo.
func ordinaryKey(key tea.KeyPressMsg) tea.Msg {
	code, onKeypad := keypad[key.Code]
	if onKeypad {
		key = tea.KeyPressMsg{Code: code}
		if unicode.IsGraphic(code) {
			key.Text = string(code)
		}
	}
	if strings.ContainsFunc(key.Text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return nil
	}
	return key
}
