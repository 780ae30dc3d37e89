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
	puzzles     bool // in place of that leaderboard
	revision    *live.Subscription[int64]

	loaded    topQuery
	standings []rules.Standing
	ratings   []rules.RatedPlayer
	chosen    int
}

// A topQuery is everything that the rows depend on.
type topQuery struct {
	leaderboard query.Leaderboard
	puzzles     bool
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
	wanted := topQuery{leaderboard: s.leaderboard, puzzles: s.puzzles, rows: max(d.bodyRows()-len(s.heading(d).body)-2, 5)}
	wanted.revision, _ = s.revision.Latest()
	if wanted == s.loaded {
		return nil
	}
	if s.puzzles {
		return reading(func(ctx context.Context) ([]rules.RatedPlayer, error) {
			return queries.RatingsAround(ctx, player, wanted.rows)
		}, func(ratings []rules.RatedPlayer) {
			s.ratings, s.standings, s.chosen, s.loaded = ratings, nil, 0, wanted
		})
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
		s.choose(step(tables, s.table(), 1))
	case "left":
		s.choose(step(tables, s.table(), -1))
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

const puzzlesTable = "puzzles"

var tables = append(rules.LadderSizeNames(), puzzlesTable)

func (s *topScreen) table() string {
	if s.puzzles {
		return puzzlesTable
	}
	return s.leaderboard.Size.String()
}

func (s *topScreen) choose(table string) request {
	size, err := engine.ParseSize(table)
	if s.puzzles = err != nil; !s.puzzles {
		s.leaderboard.Size = size
	}
	return nil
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

// heading returns the page down to its table. A small window gets it without the blank rows.
func (s *topScreen) heading(d display) page {
	l, choice := d.look, &s.leaderboard
	p := page{display: d, tab: scoresTab, title: l.bold.on("Leaderboard"), keys: []keyHelp{
		{"Left/Right", "size"}, {"Tab", "period"}, {"b", "order"}, {"Enter", "replay"}, {"?", "keys"}, {"Esc", "back"},
	}}
	roomy := d.height >= 18
	if roomy {
		p.add("")
	}
	p.add("")
	choices(&p, l.brand, tables, s.table(), s.choose)
	p.add("")
	if s.puzzles {
		p.keys = []keyHelp{{"Left/Right", "size"}, {"Esc", "back"}}
		return p
	}
	period := choice.Period
	if choice.By == rules.ByForm {
		period = ""
	}
	choices(&p, l.accent, query.Periods(), period, func(period query.Period) request { s.choosePeriod(period); return nil })
	if d.width < 68 {
		p.add("")
	} else {
		p.body[len(p.body)-1] += "    "
	}
	choices(&p, l.accent, rules.Orders(), choice.By, func(order rules.Order) request { choice.By = order; return nil })
	if roomy && choice.By == rules.ByForm {
		p.add(l.dim.on("  Cleared as a share of the best possible, " + wording.FormPeriod))
	} else if roomy {
		p.add("")
	}
	return p
}

func (s *topScreen) draw(d display) page {
	p, player := s.heading(d), s.player
	if s.puzzles {
		p.list(picker{
			table: wording.Ratings(s.ratings), chosen: -1, empty: wording.NoRatings, loading: !s.loaded.puzzles,
			own:       func(row int) bool { return s.ratings[row].Player == player },
			gapBefore: func(row int) bool { return row > 0 && s.ratings[row].Rank > s.ratings[row-1].Rank+1 },
			choose:    func(int) {},
		})
		return p
	}
	p.list(picker{
		table: wording.Standings(s.standings, s.zone), chosen: s.chosen, empty: wording.NobodyBy(s.leaderboard.By), loading: s.loaded.puzzles || s.loaded.leaderboard != s.leaderboard,
		own:       func(row int) bool { return s.standings[row].Player == player },
		gapBefore: func(row int) bool { return row > 0 && s.standings[row].Rank > s.standings[row-1].Rank+1 },
		choose:    func(row int) { s.chosen = row }, open: s.open,
	})
	for _, advice := range wording.FormAdvice(s.loaded.leaderboard.By, s.standings, player) {
		p.message = d.wrap(d.dim, advice, d.width-2)
	}
	return p
}
