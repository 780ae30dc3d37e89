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
	g := &m.game
	if !m.frame.current || m.frame.tooSmall || len(m.stack) > 0 || m.wait != nil {
		return false
	}
	switch msg := msg.(type) {
	case term.AlarmMsg:
		return len(g.motion) > 1 || len(g.motion) == 1 && g.ending == nil && m.note.empty()
	case tea.KeyPressMsg:
		steers := slices.Contains([]rune{tea.KeyUp, tea.KeyDown, tea.KeyLeft, tea.KeyRight, tea.KeyTab}, msg.Code)
		selecting := g.selected && len(g.input.text) == 0 && !m.visit.Asking().IsQuestion()
		return steers && selecting && len(g.motion) == 0 && m.idleWarning == "" && m.note.empty()
	}
	return false
}

func (n *note) empty() bool {
	return n.err == nil && n.text == nil && n.code == "" && !n.working
}

// renderMarks draws the board and its message into the last frame. It reports
// false if that will not do, because the message is not the size that it was.
func (m *model) renderMarks() bool {
	f, c := &m.frame, &m.canvas
	status := m.visit.Status()
	pic, message := m.game.picture(m, &status)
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
