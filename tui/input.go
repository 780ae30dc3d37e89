package tui

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/prompt"
)

// input acts on a key, a click or a turn of the wheel.
func (m *model) input(msg tea.Msg) tea.Cmd {
	m.idleWarning = ""
	if m.wait != nil {
		return m.hold(msg)
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.key(msg)
	case tea.MouseClickMsg:
		return m.click(msg)
	case tea.MouseWheelMsg:
		return m.wheel(msg)
	}
	return nil
}

// typed returns the top screen's prompt, or nil if it takes single keys.
func (m *model) typed() *editor {
	s, types := m.top().(typist)
	if !types {
		return nil
	}
	return s.typed()
}

func (m *model) key(key tea.KeyPressMsg) tea.Cmd {
	input := m.typed()
	if len(m.stack) > 0 {
		m.note = note{}
	}
	name := key.String()
	switch {
	case name == "ctrl+c", name == "ctrl+d" && (input == nil || len(input.text) == 0):
		return m.quit()
	case m.frame.tooSmall:
		return m.keyUnseen(key)
	case input == nil && (name == "?" || name == "f1") && m.explain():
		return nil
	}
	return m.top().key(m, key)
}

// keyUnseen is for a window that is too small to show what a key would do. Only
// leaving works.
func (m *model) keyUnseen(key tea.KeyPressMsg) tea.Cmd {
	if _, waiting := m.top().(*lobbyScreen); waiting && isWayOut(key) {
		return m.backToGame(action.Leave{})
	}
	if len(m.stack) > 0 {
		return m.leaveOn(key)
	}
	// The letters are kept until Enter, so that a pasted move with an x in it does not leave.
	if key.String() != "enter" {
		m.game.unseen.key(key)
		return nil
	}
	line, _ := m.game.unseen.take()
	if prompt.IsExit(line) {
		return m.do(action.Exit{})
	}
	return nil
}

var wheelKeys = map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}

func (m *model) wheel(msg tea.MouseWheelMsg) tea.Cmd {
	code, turns := wheelKeys[msg.Button]
	if turns && len(m.stack) > 0 && !m.leaving() {
		return m.key(tea.KeyPressMsg{Code: code})
	}
	return nil
}
