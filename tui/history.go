package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/wording"
)

// A historyScreen is the player's own games, and what they add up to.
type historyScreen struct {
	query.History
	loaded bool
	list   gameList
}

func (s *historyScreen) load(d display) read {
	if s.loaded {
		return s.list.load(s.heading(d))
	}
	queries, viewer := s.list.queries, s.list.viewer
	return reading(func(ctx context.Context) (query.History, error) { return queries.History(ctx, viewer) },
		func(h query.History) { s.History, s.loaded = h, true })
}

func (s *historyScreen) key(key tea.KeyPressMsg, _ display) request {
	if keyName(key) == "c" && s.resumable() {
		return action.Resume{Game: s.list.choice().ID}
	}
	return s.list.key(key)
}

func (s *historyScreen) resumable() bool { return s.list.choice().State == gamelog.Playing }

// heading returns the page down to its list.
func (s *historyScreen) heading(d display) page {
	l := d.look
	p := page{display: d, title: l.bold.on("Your games")}
	p.add("")
	if len(s.Sizes) > 0 && d.height >= 20 {
		const summaryWidth = 34
		summary := l.table(wording.Summaries(s.Sizes), summaryWidth-2)
		for i := range summary {
			summary[i] = "  " + summary[i]
		}
		summary[0] = l.dim.on(summary[0])
		p.add(beside(summary, summaryWidth, s.chart(l, d.width-2-summaryWidth))...)
		p.add("")
	}
	remarks := strings.Join(wording.Remarks(s.History), " ")
	if remarks != "" {
		for _, line := range l.wrap("", remarks, d.width-4) {
			p.add("  " + line)
		}
		p.add("")
	}
	return p
}

func (s *historyScreen) draw(d display) page {
	p := s.heading(d)
	s.list.draw(&p)
	p.keys = []keyHelp{{"Up/Down", "choose"}, {"Enter", "replay"}, {"Esc", "back"}}
	if s.resumable() {
		p.keys = append([]keyHelp{{"c", "continue"}}, p.keys...)
	}
	return p
}

// chart shows recent scores as shares of their boards, since the sizes differ.
func (s *historyScreen) chart(l *look, width int) []string {
	const height, axis = 5, 6
	if width < 30 {
		return nil
	}
	var shares []float64
	recent := s.Recent[max(len(s.Recent)-(width-axis), 0):]
	for _, score := range recent {
		shares = append(shares, score.OfBoard())
		if 2*len(recent) <= width-axis {
			shares = append(shares, -1) // a gap
		}
	}
	lines := l.bars(shares, height, func(int) bool { return false })
	for i, label := range [height]string{0: "100%", height - 1: "0%"} {
		lines[i] = l.dim.on(spaces(axis-2-len(label))+label+" "+l.down) + lines[i]
	}
	return append([]string{l.dim.on("Recent scores, of the board")}, lines...)
}
