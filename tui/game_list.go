package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A gameList pages through games. It holds one page, and where each earlier one
// began, so a million games cost no more than a screenful.
type gameList struct {
	queries *query.Queries
	clock   rules.Clock
	viewer  rules.Viewer

	filter rules.GameFilter
	starts []*rules.Game
	rows   int // that were asked for, or 0 if the page is out of date
	query.Page
	chosen int
}

func newGameList(queries *query.Queries, clock rules.Clock, viewer rules.Viewer, filter rules.GameFilter) gameList {
	return gameList{queries: queries, clock: clock, viewer: viewer, filter: filter}
}

// show starts again from the newest game.
func (g *gameList) show(filter rules.GameFilter) {
	filter.After = nil
	*g = newGameList(g.queries, g.clock, g.viewer, filter)
}

// load reads as many games as fit below the part of a page that is there already.
func (g *gameList) load(above page) read {
	rows := max(above.bodyRows()-len(above.body)-1, 1)
	if rows == g.rows {
		return nil
	}
	queries, viewer, filter := g.queries, g.viewer, g.filter
	return reading(func(ctx context.Context) (query.Page, error) { return queries.Games(ctx, viewer, filter, rows) }, func(p query.Page) {
		g.Page, g.rows, g.chosen = p, rows, clamp(g.chosen, 0, len(p.Games)-1)
	})
}

func (g *gameList) key(key tea.KeyPressMsg) request {
	by, _ := scroll(key, g.rows)
	to := g.chosen + by
	switch {
	case key.String() == "enter":
		return g.open()
	case key.String() == "home":
		g.show(g.filter)
	case to >= len(g.Games) && g.Next != nil && key.String() != "end":
		g.starts = append(g.starts, g.filter.After)
		g.filter, g.chosen, g.rows = *g.Next, to-len(g.Games), 0
	case to < 0 && len(g.starts) > 0:
		last := len(g.starts) - 1
		g.filter.After, g.starts = g.starts[last], g.starts[:last]
		g.chosen, g.rows = to+g.rows, 0
	default:
		g.chosen = clamp(to, 0, len(g.Games)-1)
	}
	return backOn(key)
}

// choice returns the chosen game, or the zero Game if there is none.
func (g *gameList) choice() rules.Game {
	if g.chosen < 0 || g.chosen >= len(g.Games) {
		return rules.Game{}
	}
	return g.Games[g.chosen]
}

func (g *gameList) open() request {
	if g.choice().ID == 0 {
		return nil
	}
	return action.Replay{Game: g.choice().ID}
}

// draw fills the rest of a page.
func (g *gameList) draw(p *page) {
	p.list(picker{
		table: wording.Games(g.Games, g.clock.Zone), chosen: g.chosen, empty: wording.NoGames, loading: g.rows == 0,
		choose: func(row int) { g.chosen = row }, open: g.open,
	})
	if g.Next == nil && len(g.starts) == 0 {
		return
	}
	position := fmt.Sprint("Page ", len(g.starts)+1)
	if g.Next != nil {
		position += ", and more below"
	}
	p.message = []string{p.dim.on(position)}
}
