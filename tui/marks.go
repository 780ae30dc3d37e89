package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/term"
)

// movesOnlyMarks reports whether a message can change nothing on the screen but
// the board and the line about its selection. Most messages are like that: the
// cursor's keys, and the steps of an animation.
func (m *model) movesOnlyMarks(msg tea.Msg) bool {
	g := m.game
	if !m.frame.current || m.frame.tooSmall || !m.atBoard() || m.wait != nil {
		return false
	}
	switch msg := msg.(type) {
	case term.AlarmMsg:
		return len(g.motion) > 1 || len(g.motion) == 1 && g.ending == nil && g.verdict == nil && m.notes.last.empty()
	case tea.KeyPressMsg:
		steers := slices.Contains([]rune{tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyTab}, msg.Code)
		return steers && g.selected && g.idle() && len(g.motion) == 0 && m.notes.idle == "" && m.notes.last.empty()
	}
	return false
}

// renderMarks draws the board and its message into the last frame. It reports
// false if that will not do, because the message is not the size that it was.
func (m *model) renderMarks() bool {
	f, c := &m.frame, m.display.canvas
	status := m.visit.Status()
	pic, message := m.game.picture(m.display, &status)
	if len(m.game.motion) == 0 && len(message) != f.messageRows || f.boardRow+len(c.lines) > f.messageRow {
		return false
	}
	rows := slices.Clone(f.rows)
	c.redraw(&pic, rows[f.boardRow:])
	for i, line := range message {
		rows[f.messageRow+i] = " " + line
	}
	f.rows, f.current = rows, true
	return true
}
