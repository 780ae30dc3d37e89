package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/wording"
)

type helpScreen struct {
	first   int  // the line at the top
	allKeys bool // of the other screens too, which a newcomer at the board is spared
}

// A heading is a topic of the help, and the empty line that comes before it.
type heading struct {
	title string
	line  int
}

func (s *helpScreen) key(key tea.KeyPressMsg, d display) request {
	by, _ := scroll(key, d.bodyRows())
	if key.String() == "space" {
		by = d.bodyRows()
	}
	lines, _ := s.lines(d)
	s.first = clamp(s.first+by, 0, max(len(lines)-d.bodyRows(), s.first)) // it may have opened further down
	return backOn(key)
}

func (s *helpScreen) draw(d display) page {
	lines, headings := s.lines(d)
	if s.first >= len(lines) { // the window has grown
		s.first = max(len(lines)-d.bodyRows(), 0)
	}
	last := min(s.first+d.bodyRows(), len(lines))
	p := page{display: d, title: d.bold.on("Help"), keys: []keyHelp{{"Space", "next page"}, {"Up/Down", "scroll"}, {"Esc", "back"}}}
	p.add(lines[s.first:last]...)
	if last < len(lines) {
		p.message = []string{d.dim.on(topicsBelow(headings, last, d.width-2))}
	}
	return p
}

// topicsBelow names as many of the topics that start at a line or after it as fit in a width.
func topicsBelow(headings []heading, line, width int) string {
	text, separator := "More below", ": "
	for _, h := range headings {
		if h.line+1 < line {
			continue
		}
		if len(text+separator+h.title) > width {
			break
		}
		text, separator = text+separator+h.title, ", "
	}
	return text
}

// lines returns the whole help, and where each topic starts in it.
func (s *helpScreen) lines(d display) (lines []string, headings []heading) {
	const column = 23
	l, width := d.look, d.width-2
	lines = append([]string{""}, l.bullets(wording.Rules(), width)...)
	begin := func(title string) {
		headings = append(headings, heading{title, len(lines)})
		lines = append(lines, "", l.bold.on(title))
	}
	entry := func(name, does string) {
		if width < column+30 {
			lines = append(append(lines, l.accent.on(name)), l.wrap("", does, width)...)
			return
		}
		lines = append(lines, beside([]string{pad("  "+l.accent.on(name), column+2)}, column+2, l.wrap("", does, width-column-2))...)
	}
	keys := func(topics ...*keyTopic) {
		for _, topic := range topics {
			begin(topic.title)
			for _, k := range topic.keys {
				entry(k.key, k.does)
			}
		}
	}
	keys(&gameKeys)
	begin("Tabs")
	for t := playTab; t <= scoresTab; t++ {
		entry(t.label(), allTabs[t].about)
	}
	lines = append(append(lines, ""), l.wrap(l.dim, "That is all you need. At the prompt, help explains any word or term: help form", width)...)
	lines = append(lines, make([]string, max(d.bodyRows()-len(lines), 0))...) // the words are a page further
	topic := ""
	for _, word := range prompt.Words() {
		if word.Topic != topic {
			topic = word.Topic
			begin(topic)
		}
		entry(word.Usage(), word.Help)
	}
	keys(&moreKeys, &typingKeys)
	if !s.allKeys {
		return slices.Concat(lines, []string{""}, l.wrap("", "On a leaderboard, a list or a replay, ? shows that screen's keys.", width)), headings
	}
	keys(&listKeys, &raceKeys, &topKeys, &browseKeys, &historyKeys, &undoListKeys, &replayKeys)
	return lines, headings
}
