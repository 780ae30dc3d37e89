package tui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/term"
)

// An editor is a line of input. Bubbles' own is not used, because its Ctrl+V
// would paste from the server's clipboard.
type editor struct {
	text       []rune
	at, bytes  int
	overflowed bool // so Enter must refuse the line
}

func (e *editor) String() string { return string(e.text) }

func (e *editor) set(text string) {
	*e = editor{text: []rune(text), at: utf8.RuneCountInString(text), bytes: len(text)}
}

// take empties the line.
func (e *editor) take() (string, error) {
	text, overflowed := e.String(), e.overflowed
	*e = editor{}
	if overflowed {
		return "", term.ErrLineTooLong
	}
	return text, nil
}

func (e *editor) remove(from, to int) {
	e.bytes -= len(string(e.text[from:to]))
	e.text, e.at = slices.Delete(e.text, from, to), from
	e.overflowed = e.overflowed && len(e.text) > 0
}

// key reports whether it had a use for the key.
func (e *editor) key(key tea.KeyPressMsg) bool {
	switch key.String() {
	case "left":
		e.at = max(e.at-1, 0)
	case "right":
		e.at = min(e.at+1, len(e.text))
	case "home", "ctrl+a":
		e.at = 0
	case "end", "ctrl+e":
		e.at = len(e.text)
	case "backspace":
		e.remove(max(e.at-1, 0), e.at)
	case "delete":
		e.remove(e.at, min(e.at+1, len(e.text)))
	case "ctrl+u":
		e.remove(0, e.at)
	case "ctrl+w":
		before := strings.TrimRight(string(e.text[:e.at]), " ")
		e.remove(utf8.RuneCountInString(before[:strings.LastIndex(before, " ")+1]), e.at)
	default:
		return e.insert(key.Text)
	}
	return true
}

func (e *editor) insert(text string) (used bool) {
	for _, r := range text {
		if !unicode.IsGraphic(r) {
			continue
		}
		used = true
		if e.bytes+utf8.RuneLen(r) > term.MaxLine {
			e.overflowed = true
			continue
		}
		e.text, e.at, e.bytes = slices.Insert(e.text, e.at, r), e.at+1, e.bytes+utf8.RuneLen(r)
	}
	return used
}

// draw puts the input after the prompt, or in its place once it is too long.
func (e *editor) draw(l *look, prompt string, secret bool, width int) string {
	before, under, after := l.legible(string(e.text[:e.at])), " ", ""
	if e.at < len(e.text) {
		under, after = l.legible(string(e.text[e.at])), l.legible(string(e.text[e.at+1:]))
	}
	if secret {
		before, under, after = "", " ", ""
	}
	prompt = shortened(prompt, ansi.StringWidth(before+under+after), width)
	room := width - 2 - len(prompt)
	excess := ansi.StringWidth(before+under) - room
	if excess > 0 {
		before = ansi.TruncateLeft(before, excess+1, l.more)
	}
	asks, found := strings.CutSuffix(prompt, "--> ")
	if found {
		prompt = asks + l.accent.on("-->") + " "
	}
	return l.fit(" "+prompt+before+l.lit.on(under)+after, width)
}

// shortened keeps the move number, the one part of the game's prompt that changes.
func shortened(prompt string, typed, width int) string {
	fits := func(prompt string, typed int) bool { return 1+len(prompt)+max(typed, 3) <= width }
	number, _, numbered := strings.Cut(prompt, ". ")
	switch narrow := number + ". Row and column --> "; {
	case fits(prompt, typed) || !numbered:
		return prompt
	case !fits(prompt, 0) && fits(narrow, typed):
		return narrow
	}
	return number + ". --> "
}

// A question is a line of input on a screen that otherwise takes single keys.
type question struct {
	prompt string
	advice string
	input  editor
	answer func(line string) request
}

// key returns nil once the question is over, with what its answer asks for.
func (q *question) key(key tea.KeyPressMsg) (*question, request) {
	switch key.String() {
	case "esc":
		return nil, nil
	case "enter":
		line, err := q.input.take()
		if err != nil {
			return nil, err
		}
		return nil, q.answer(strings.TrimSpace(line))
	}
	q.input.key(key)
	return q, nil
}

// typed returns the input, or nil if nothing is being asked.
func (q *question) typed() *editor {
	if q == nil {
		return nil
	}
	return &q.input
}

func (q *question) draw(p *page) {
	if q != nil {
		p.input, p.message = q.input.draw(p.look, q.prompt, false, p.width), p.wrap(p.dim, q.advice, p.width-2)
		p.keys = answerKeys
	}
}
