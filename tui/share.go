package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A shareScreen has nothing around its text, so that it can be copied by hand
// from a terminal that keeps its clipboard to itself.
type shareScreen struct{ lines []string }

func (*shareScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	if key.String() == "enter" {
		key = tea.KeyPressMsg{Code: tea.KeyEscape}
	}
	return m.leaveOn(key)
}

func (s *shareScreen) draw(m *model) page {
	l := m.look
	p := page{title: l.bold.on("Share"), body: []string{"", ""}, keys: []keyHelp{{"Esc", "back"}}, selectable: true, public: true}
	for _, line := range s.lines {
		p.body = append(p.body, strings.Split(ansi.Hardwrap(l.legible(line), m.width, true), "\n")...)
	}
	p.message = l.wrap(l.dim, "Sent to your clipboard. If your terminal does not allow that, select the text.", m.width-2)
	return p
}
