package tui

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A topScreen is the leaderboards, kept up to date as games finish.
type topScreen struct {
	queries     *query.Queries
	zone        *time.Location
	player      rules.PlayerID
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

func newTopScreen(from source, player rules.PlayerID, choice query.Leaderboard) *topScreen {
	return &topScreen{queries: from.Queries, zone: from.Clock.Zone, player: player, leaderboard: choice, revision: from.Queries.FollowRevision(from.ctx, from.wake)}
}

func (s *topScreen) close() { s.revision.Close() }

func (s *topScreen) load(d display) read {
	queries, player := s.queries, s.player
	// The other rows are the titles, and the mark at a gap in the ranks.
	wanted := topQuery{leaderboard: s.leaderboard, rows: max(d.bodyRows()-len(s.tabs(d).body)-2, 5)}
	wanted.revision, _ = s.revision.Latest()
	if wanted == s.loaded {
		return nil
	}
	return reading(func(ctx context.Context) ([]rules.Standing, error) {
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

func (s *topScreen) key(key tea.KeyPressMsg, _ display) request {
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
		return s.open()
	}
	by, _ := scroll(key, len(s.standings))
	s.chosen = clamp(s.chosen+by, 0, len(s.standings)-1)
	return backOn(key)
}

// choosePeriod leaves the table by form, which has none.
func (s *topScreen) choosePeriod(period query.Period) {
	s.leaderboard.Period = period
	if s.leaderboard.By == rules.ByForm {
		s.leaderboard.By = rules.ByBest
	}
}

func (s *topScreen) open() request {
	if len(s.standings) == 0 || s.standings[s.chosen].Game == 0 {
		return nil
	}
	return action.Replay{Game: s.standings[s.chosen].Game}
}

// tabs returns the page down to its table. A small window gets it without the blank rows.
func (s *topScreen) tabs(d display) page {
	l, choice := d.look, &s.leaderboard
	p := page{display: d, title: l.bold.on("Leaderboard"), keys: []keyHelp{
		{"Left/Right", "size"}, {"Tab", "period"}, {"b", "order"}, {"Enter", "replay"}, {"?", "keys"}, {"Esc", "back"},
	}}
	roomy := d.height >= 18
	if roomy {
		p.add("")
	}
	p.add("")
	tabs(&p, l.brand, engine.Ladder(), choice.Size, func(size engine.Size) request { choice.Size = size; return nil })
	p.add("")
	period := choice.Period
	if choice.By == rules.ByForm {
		period = ""
	}
	tabs(&p, l.accent, query.Periods(), period, func(period query.Period) request { s.choosePeriod(period); return nil })
	if d.width < 68 {
		p.add("")
	} else {
		p.body[len(p.body)-1] += "    "
	}
	tabs(&p, l.accent, rules.Orders(), choice.By, func(order rules.Order) request { choice.By = order; return nil })
	if roomy && choice.By == rules.ByForm {
		p.add(l.dim.on("  Cleared as a share of par, " + wording.FormPeriod))
	} else if roomy {
		p.add("")
	}
	return p
}

func (s *topScreen) draw(d display) page {
	p, player := s.tabs(d), s.player
	p.list(picker{
		table: wording.Standings(s.standings, s.zone), chosen: s.chosen, empty: wording.NobodyBy(s.leaderboard.By), loading: s.loaded.leaderboard != s.leaderboard,
		own:       func(row int) bool { return s.standings[row].Player == player },
		gapBefore: func(row int) bool { return row > 0 && s.standings[row].Rank > s.standings[row-1].Rank+1 },
		choose:    func(row int) { s.chosen = row }, open: s.open,
	})
	for _, advice := range wording.FormAdvice(s.loaded.leaderboard.By, s.standings, player) {
		p.message = d.look.wrap(d.look.dim, advice, d.width-2)
	}
	return p
}
