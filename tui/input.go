package tui

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/prompt"
)

var wheelKeys = map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}

// input acts on a key, a click or a turn of the wheel.
func (m *model) input(msg tea.Msg) {
	m.notes.idle = ""
	if m.wait != nil {
		m.hold(msg)
		return
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.serve(m.key(msg))
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft && !m.frame.tooSmall {
			m.click(msg)
		}
	case tea.MouseWheelMsg:
		if code, turns := wheelKeys[msg.Button]; turns && !m.atBoard() && !m.showsCode() {
			m.serve(m.key(tea.KeyPressMsg{Code: code}))
		}
	}
}

func (m *model) click(at tea.MouseClickMsg) {
	f := &m.frame
	switch target := f.targetAt(at); {
	case at.Y == 0:
		if t := f.title.from.tabAt(at.X); t != noTab {
			m.notes.last = note{}
			m.serve(t)
		}
	case at.Y == len(f.rows)-1:
		m.press(f.help.from.keyAt(at.X))
	case target != nil:
		m.notes.last = note{}
		m.serve(target())
	}
}

// press does what the help line names: a key, or a word at the prompt.
func (m *model) press(name string) {
	code, isKey := namedKeys[name]
	switch input := m.typed(); {
	case name == "":
	case isKey:
		m.serve(m.key(tea.KeyPressMsg{Code: code}))
	case input != nil && !m.visit.Asking().IsQuestion():
		input.set(name)
		m.press("Enter")
	default:
		m.serve(m.key(tea.KeyPressMsg{Code: rune(name[0]), Text: name}))
	}
}

func (m *model) key(key tea.KeyPressMsg) request {
	if code, is := m.top().(codeScreen); is && !code.last && !m.frame.tooSmall && !code.takes(key) {
		m.pop() // so that a move that was typed ahead is not lost
	}
	input, name := m.typed(), key.String()
	if name == "esc" || !m.visit.Asking().IsQuestion() { // whose note is part of it
		m.notes.last = note{}
	}
	switch {
	case name == "ctrl+c", name == "ctrl+d" && (input == nil || len(input.text) == 0):
		return quit{}
	case m.frame.tooSmall:
		return m.keyUnseen(key)
	case m.frame.tabs && tabFor(key) != noTab && (input == nil || len(input.text) == 0) && !m.visit.Asking().IsQuestion():
		return tabFor(key)
	case input == nil && (name == "?" || name == "f1"):
		if help := helpFor(m.top(), m.display); help != nil {
			m.push(help)
			return nil
		}
	}
	return m.top().key(key, m.display)
}

// keyUnseen is for a window that is too small to show what a key would do. Only
// leaving works.
func (m *model) keyUnseen(key tea.KeyPressMsg) request {
	switch {
	case m.showsCode():
		return m.top().key(key, m.display)
	case len(m.stack) > 0:
		return backOn(key)
	case m.lobby != nil && isWayOut(key):
		return action.Leave{}
	case key.String() != "enter":
		// The letters are kept until Enter, so that a pasted move with an x in it does not leave.
		m.unseen.key(key)
		return nil
	}
	if line, _ := m.unseen.take(); prompt.IsExit(line) {
		return action.Exit{}
	}
	return nil
}

func isWayOut(key tea.KeyPressMsg) bool {
	name := keyName(key)
	return name == "esc" || name == "q" || name == "x"
}

// backOn leaves the screen if key is one of the ways out.
func backOn(key tea.KeyPressMsg) request {
	if isWayOut(key) {
		return back{}
	}
	return nil
}

// keyName ignores Caps Lock.
func keyName(key tea.KeyPressMsg) string {
	if len(key.Text) == 1 && key.Text >= "A" && key.Text <= "Z" {
		return string(key.Text[0] - 'A' + 'a')
	}
	return key.String()
}

// step returns the choice that is by places from now, round the ends.
func step[T comparable](choices []T, now T, by int) T {
	for i, choice := range choices {
		if choice == now {
			return choices[(i+by+len(choices))%len(choices)]
		}
	}
	return choices[0]
}

// scroll returns how far a key moves in a list that shows so many rows.
func scroll(key tea.KeyPressMsg, rows int) (by int, ok bool) {
	const far = 1 << 20
	by, ok = map[string]int{"up": -1, "down": 1, "pgup": -rows, "pgdown": rows, "home": -far, "end": far}[key.String()]
	return by, ok
}

func clamp(n, least, most int) int { return max(min(n, most), least) }
