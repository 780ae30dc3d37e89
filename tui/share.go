package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A shareScreen has nothing around its text, so that it can be copied by hand
// from a terminal that keeps its clipboard to itself.
type shareScreen struct{ lines []string }

func (s *shareScreen) text() string { return strings.Join(s.lines, "\n") }

func (*shareScreen) key(key tea.KeyPressMsg, _ display) request {
	if key.String() == "enter" {
		return back{}
	}
	return backOn(key)
}

func (s *shareScreen) draw(d display) page {
	l := d.look
	p := page{display: d, title: l.bold.on("Share"), body: []string{"", ""}, keys: []keyHelp{{"Esc", "back"}}, selectable: true}
	for _, line := range s.lines {
		p.body = append(p.body, strings.Split(ansi.Hardwrap(l.legible(line), d.width, true), "\n")...)
	}
	p.message = l.wrap(l.dim, "Sent to your clipboard. If your terminal does not allow that, select the text.", d.width-2)
	return p
}
