package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/play"
)

var gameKeys = []keyHelp{
	{"arrows, click", "select a group"},
	{"Tab, Shift+Tab", "select the next or last group that can be cleared"},
	{"Enter, Space, click", "play the selected group"},
	{"Tab, while typing", "complete a word"},
	{"Ctrl+Z, Ctrl+Y", "undo and redo at once"},
	{"Ctrl+U, Ctrl+W", "erase the line, or a word"},
	{"Esc", "clear the prompt, or leave a screen"},
	{"F1", "show this help"},
	{"Ctrl+C, Ctrl+D", "leave; your game waits for you"},
}

type helpScreen struct{ first int }

func (s *helpScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	by, _ := scroll(key, m.bodyRows()-1)
	if key.String() == "space" {
		by = m.bodyRows() - 1
	}
	s.first = clamp(s.first+by, 0, len(helpLines(m))-m.bodyRows())
	return m.leaveOn(key)
}

func (s *helpScreen) draw(m *model) page {
	lines := helpLines(m)
	first := clamp(s.first, 0, len(lines)-m.bodyRows())
	last := min(first+max(m.bodyRows(), 0), len(lines))
	p := page{title: m.look.bold.on("Help"), keys: []keyHelp{{"Space", "next page"}, {"Up/Down", "scroll"}, {"Esc", "back"}}}
	p.add(m, lines[first:last]...)
	if last < len(lines) {
		p.message = []string{m.look.dim.on(fmt.Sprintf("%s more below", play.Count(len(lines)-last, "line")))}
	}
	return p
}

func helpLines(m *model) []string {
	const column = 23
	l, width := m.look, m.width-2
	lines := []string{""}
	entry := func(name, does string) {
		if width < column+30 {
			lines = append(append(lines, l.accent.on(name)), l.wrap("", does, width)...)
			return
		}
		lines = append(lines, beside([]string{pad("  "+l.accent.on(name), column+2)}, column+2, l.wrap("", does, width-column-2))...)
	}
	for _, rule := range play.Rules() {
		lines = append(lines, l.wrap("", rule, width)...)
	}
	topic := ""
	for _, word := range play.Words() {
		if word.Topic != topic {
			topic = word.Topic
			lines = append(lines, "", l.bold.on(topic))
		}
		entry(word.Usage(), word.Help)
	}
	lines = append(lines, "", l.bold.on("Keys"))
	for _, k := range gameKeys {
		entry(k.key, k.does)
	}
	return lines
}
