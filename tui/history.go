package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

// A historyScreen is the player's own games, and what they add up to.
type historyScreen struct {
	play.History
	list gameList
}

func newHistoryScreen(m *model) *historyScreen {
	history, err := m.visit.History(m.ctx)
	m.fail(err)
	return &historyScreen{history, gameList{filter: rules.GameFilter{Player: m.visit.Player()}}}
}

func (s *historyScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	if keyName(key) == "c" && s.resumable() {
		return m.backToGame(m.visit.Do(m.ctx, "resume "+s.list.games[s.list.chosen].ID.String()))
	}
	return s.list.key(m, key)
}

func (s *historyScreen) resumable() bool {
	return len(s.list.games) > 0 && s.list.games[s.list.chosen].State == gamelog.Playing
}

func (s *historyScreen) draw(m *model) page {
	l := m.look
	p := page{title: l.bold.on("Your games")}
	p.add(m, "")
	if len(s.Sizes) > 0 && m.height >= 20 {
		const summaryWidth = 34
		summary := l.table(s.Table(), summaryWidth-2)
		for i := range summary {
			summary[i] = "  " + summary[i]
		}
		summary[0] = l.dim.on(summary[0])
		p.add(m, beside(summary, summaryWidth, s.chart(l, m.width-2-summaryWidth))...)
		p.add(m, "")
	}
	if remarks := strings.Join(s.Remarks(), " "); remarks != "" {
		for _, line := range l.wrap("", remarks, m.width-4) {
			p.add(m, "  "+line)
		}
		p.add(m, "")
	}
	s.list.draw(m, &p)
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
		if shares = append(shares, score.OfBoard()); 2*len(recent) <= width-axis {
			shares = append(shares, -1) // a gap
		}
	}
	lines := l.bars(shares, height, func(int) bool { return false })
	for i, label := range [height]string{0: "100%", height - 1: "0%"} {
		lines[i] = l.dim.on(spaces(axis-2-len(label))+label+" "+l.down) + lines[i]
	}
	return append([]string{l.dim.on("Recent scores, of the board")}, lines...)
}
