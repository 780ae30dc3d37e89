package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/wording"
)

type helpScreen struct{ first int }

func (s *helpScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	by, _ := scroll(key, m.bodyRows()-1)
	if key.String() == "space" {
		by = m.bodyRows() - 1
	}
	lines, _ := helpLines(m)
	s.first = clamp(s.first+by, 0, max(len(lines)-m.bodyRows(), s.first)) // it may have opened further down
	return m.leaveOn(key)
}

func (s *helpScreen) draw(m *model) page {
	lines, _ := helpLines(m)
	if s.first >= len(lines) { // the window has grown
		s.first = max(len(lines)-m.bodyRows(), 0)
	}
	last := min(s.first+m.bodyRows(), len(lines))
	p := page{title: m.look.bold.on("Help"), keys: []keyHelp{{"Space", "next page"}, {"Up/Down", "scroll"}, {"Esc", "back"}}}
	p.add(m, lines[s.first:last]...)
	if last < len(lines) {
		p.message = []string{m.look.dim.on(fmt.Sprintf("%s more below", wording.Count(len(lines)-last, "line")))}
	}
	return p
}

// helpLines returns the whole help, and where each topic of keys starts in it.
func helpLines(m *model) (lines []string, starts map[*keyTopic]int) {
	const column = 23
	l, width := m.look, m.width-2
	lines, starts = append([]string{""}, l.bullets(wording.Rules(), width)...), map[*keyTopic]int{}
	entry := func(name, does string) {
		if width < column+30 {
			lines = append(append(lines, l.accent.on(name)), l.wrap("", does, width)...)
			return
		}
		lines = append(lines, beside([]string{pad("  "+l.accent.on(name), column+2)}, column+2, l.wrap("", does, width-column-2))...)
	}
	keys := func(topics ...*keyTopic) {
		for _, topic := range topics {
			starts[topic], lines = len(lines), append(lines, "", l.bold.on(topic.title))
			for _, k := range topic.keys {
				entry(k.key, k.does)
			}
		}
	}
	keys(&gameKeys)
	topic := ""
	for _, word := range play.Words() {
		if word.Topic != topic {
			topic = word.Topic
			lines = append(lines, "", l.bold.on(topic))
		}
		entry(word.Usage(), word.Help)
	}
	keys(&typingKeys, &listKeys, &topKeys, &browseKeys, &historyKeys, &undoListKeys, &replayKeys)
	return lines, starts
}
