package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

// A topScreen is the leaderboards, kept up to date as games finish.
type topScreen struct {
	chart     play.Chart
	standings []rules.Standing
	chosen    int
	loaded    topQuery
}

// A topQuery is everything that the rows depend on.
type topQuery struct {
	chart    play.Chart
	rows     int
	revision int64
}

func newTopScreen(m *model, chart play.Chart) *topScreen {
	m.visit.FollowCharts(true)
	return &topScreen{chart: chart}
}

func (*topScreen) close(m *model) { m.visit.FollowCharts(false) }

func (s *topScreen) load(m *model, rows int) {
	query := topQuery{s.chart, rows, m.visit.Hub().ChartRevision()}
	if query == s.loaded {
		return
	}
	standings, err := m.visit.Standings(m.ctx, s.chart, rows)
	m.fail(err)
	// The choice stays with its player as others overtake them.
	player := m.visit.Player()
	if s.chart != s.loaded.chart {
		s.chosen = 0
	} else if len(s.standings) > 0 {
		player = s.standings[s.chosen].Player
	}
	if row := slices.IndexFunc(standings, func(row rules.Standing) bool { return row.Player == player }); row >= 0 {
		s.chosen = row
	}
	s.standings, s.loaded, s.chosen = standings, query, clamp(s.chosen, 0, len(standings)-1)
}

func (s *topScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	switch keyName(key) {
	case "right":
		s.chart.Size = step(engine.Ladder(), s.chart.Size, 1)
	case "left":
		s.chart.Size = step(engine.Ladder(), s.chart.Size, -1)
	case "tab":
		s.chart.Period = step(play.Periods(), s.chart.Period, 1)
	case "shift+tab":
		s.chart.Period = step(play.Periods(), s.chart.Period, -1)
	case "b":
		s.chart.ByTotal = !s.chart.ByTotal
	case "enter":
		return s.open(m)
	}
	by, _ := scroll(key, len(s.standings))
	s.chosen = clamp(s.chosen+by, 0, len(s.standings)-1)
	return m.leaveOn(key)
}

func (s *topScreen) open(m *model) tea.Cmd {
	if len(s.standings) == 0 {
		return nil
	}
	return m.apply(m.visit.Replay(m.ctx, s.standings[s.chosen].Game))
}

func (s *topScreen) draw(m *model) page {
	p := page{title: m.look.bold.on("Leaderboard"), needWidth: 44, needHeight: 14, keys: []keyHelp{
		{"Left/Right", "size"}, {"Tab", "period"}, {"b", "best/total"}, {"Enter", "replay"}, {"?", "keys"}, {"Esc", "back"},
	}}
	p.add(m, "", "")
	tabs(m, &p, m.look.brand, engine.Ladder(), s.chart.Size, func(size engine.Size) { s.chart.Size = size })
	p.add(m, "")
	tabs(m, &p, m.look.accent, play.Periods(), s.chart.Period, func(period play.Period) { s.chart.Period = period })
	orders := map[bool]string{false: "best", true: "total"}
	if p.body[len(p.body)-1] += "    "; m.width < 60 {
		p.add(m, "")
	}
	tabs(m, &p, m.look.accent, []string{orders[false], orders[true]}, orders[s.chart.ByTotal], func(order string) { s.chart.ByTotal = order == orders[true] })
	p.add(m, "")
	s.load(m, max(m.bodyRows()-len(p.body)-1, 5))
	p.list(m, picker{
		table: m.visit.Hub().StandingsTable(s.standings), chosen: s.chosen, empty: play.NoStandings,
		own:    func(row int) bool { return s.standings[row].Player == m.visit.Player() },
		choose: func(row int) { s.chosen = row }, open: func() tea.Cmd { return s.open(m) },
	})
	return p
}
