package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A topScreen is the leaderboards, kept up to date as games finish.
type topScreen struct {
	leaderboard query.Leaderboard
	revision    *live.Subscription[int64]

	loaded    topQuery
	standings []rules.Standing
	chosen    int
}

// A topQuery is everything that the rows depend on.
type topQuery struct {
	leaderboard query.Leaderboard
	rows        int
	revision    int64
}

func (s *topScreen) close(*model) {
	if s.revision != nil {
		s.revision.Close()
	}
}

func (s *topScreen) load(m *model) {
	queries, player := m.visit.Hub().Queries, m.visit.Status().Player.ID
	if s.revision == nil {
		s.revision = queries.FollowRevision(m.ctx, m.visit.Presence().WakeUp)
	}
	// The other rows are the titles, and the mark at a gap in the ranks.
	wanted := topQuery{leaderboard: s.leaderboard, rows: max(m.bodyRows()-len(s.tabs(m).body)-2, 5)}
	wanted.revision, _ = s.revision.Latest()
	if wanted == s.loaded {
		return
	}
	read(m, func(ctx context.Context) ([]rules.Standing, error) {
		return queries.Standings(ctx, wanted.leaderboard, player, wanted.rows)
	}, func(standings []rules.Standing) { s.adopt(wanted, standings, player) })
}

// adopt keeps the choice with its player as others overtake them.
func (s *topScreen) adopt(loaded topQuery, standings []rules.Standing, player rules.PlayerID) {
	if loaded.leaderboard != s.loaded.leaderboard {
		s.chosen = 0
	} else if len(s.standings) > 0 {
		player = s.standings[s.chosen].Player
	}
	row := slices.IndexFunc(standings, func(row rules.Standing) bool { return row.Player == player })
	if row >= 0 {
		s.chosen = row
	}
	s.standings, s.loaded, s.chosen = standings, loaded, clamp(s.chosen, 0, len(standings)-1)
}

func (s *topScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	choice := &s.leaderboard
	switch keyName(key) {
	case "right":
		choice.Size = step(engine.Ladder(), choice.Size, 1)
	case "left":
		choice.Size = step(engine.Ladder(), choice.Size, -1)
	case "tab":
		s.choosePeriod(step(query.Periods(), choice.Period, 1))
	case "shift+tab":
		s.choosePeriod(step(query.Periods(), choice.Period, -1))
	case "b":
		choice.By = step(rules.Orders(), choice.By, 1)
	case "enter":
		return s.open(m)
	}
	by, _ := scroll(key, len(s.standings))
	s.chosen = clamp(s.chosen+by, 0, len(s.standings)-1)
	return m.leaveOn(key)
}

// choosePeriod leaves the table by form, which has none.
func (s *topScreen) choosePeriod(period query.Period) {
	s.leaderboard.Period = period
	if s.leaderboard.By == rules.ByForm {
		s.leaderboard.By = rules.ByBest
	}
}

func (s *topScreen) open(m *model) tea.Cmd {
	if len(s.standings) == 0 || s.standings[s.chosen].Game == 0 {
		return nil
	}
	return m.openReplay(s.standings[s.chosen].Game)
}

// tabs returns the page down to its table. A small window gets it without the blank rows.
func (s *topScreen) tabs(m *model) page {
	l, choice := m.look, &s.leaderboard
	p := page{title: l.bold.on("Leaderboard"), keys: []keyHelp{
		{"Left/Right", "size"}, {"Tab", "period"}, {"b", "order"}, {"Enter", "replay"}, {"?", "keys"}, {"Esc", "back"},
	}}
	roomy := m.height >= 18
	if roomy {
		p.add(m, "")
	}
	p.add(m, "")
	tabs(m, &p, l.brand, engine.Ladder(), choice.Size, func(size engine.Size) { choice.Size = size })
	p.add(m, "")
	period := choice.Period
	if choice.By == rules.ByForm {
		period = ""
	}
	tabs(m, &p, l.accent, query.Periods(), period, s.choosePeriod)
	if m.width < 68 {
		p.add(m, "")
	} else {
		p.body[len(p.body)-1] += "    "
	}
	tabs(m, &p, l.accent, rules.Orders(), choice.By, func(order rules.Order) { choice.By = order })
	if roomy && choice.By == rules.ByForm {
		p.add(m, l.dim.on("  Cleared as a share of par, "+wording.FormPeriod))
	} else if roomy {
		p.add(m, "")
	}
	return p
}

func (s *topScreen) draw(m *model) page {
	p, player := s.tabs(m), m.visit.Status().Player.ID
	p.list(m, picker{
		table: wording.Standings(s.standings, m.visit.Hub().Clock.Zone), chosen: s.chosen, empty: wording.NobodyBy(s.leaderboard.By),
		own:       func(row int) bool { return s.standings[row].Player == player },
		gapBefore: func(row int) bool { return row > 0 && s.standings[row].Rank > s.standings[row-1].Rank+1 },
		choose:    func(row int) { s.chosen = row }, open: func() tea.Cmd { return s.open(m) },
	})
	for _, advice := range wording.FormAdvice(s.loaded.leaderboard.By, s.standings, player) {
		p.message = m.look.wrap(m.look.dim, advice, m.width-2)
	}
	return p
}
