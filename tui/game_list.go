package tui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A gameList pages through games. It holds one page, and where each earlier one
// began, so a million games cost no more than a screenful.
type gameList struct {
	viewer rules.Viewer
	filter rules.GameFilter
	starts []*rules.Game
	rows   int // that were asked for, or 0 if the page is out of date
	query.Page
	chosen int
}

// show starts again from the newest game.
func (g *gameList) show(filter rules.GameFilter) {
	filter.After = nil
	*g = gameList{viewer: g.viewer, filter: filter}
}

// load reads as many games as fit below the part of a page that is there already.
func (g *gameList) load(m *model, above page) {
	rows := max(m.bodyRows()-len(above.body)-1, 1)
	if rows == g.rows {
		return
	}
	queries, viewer, filter := m.visit.Hub().Queries, g.viewer, g.filter
	read(m, func(ctx context.Context) (query.Page, error) { return queries.Games(ctx, viewer, filter, rows) }, func(p query.Page) {
		g.Page, g.rows, g.chosen = p, rows, clamp(g.chosen, 0, len(p.Games)-1)
	})
}

func (g *gameList) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	by, _ := scroll(key, g.rows)
	to := g.chosen + by
	switch {
	case key.String() == "enter":
		return g.open(m)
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
	return m.leaveOn(key)
}

// choice returns the chosen game, or the zero Game if there is none.
func (g *gameList) choice() rules.Game {
	if g.chosen < 0 || g.chosen >= len(g.Games) {
		return rules.Game{}
	}
	return g.Games[g.chosen]
}

func (g *gameList) open(m *model) tea.Cmd {
	if g.choice().ID == 0 {
		return nil
	}
	return m.openReplay(g.choice().ID)
}

// draw fills the rest of a page.
func (g *gameList) draw(m *model, p *page) {
	p.list(m, picker{
		table: wording.Games(g.Games, m.visit.Hub().Clock.Zone), chosen: g.chosen, empty: wording.NoGames,
		choose: func(row int) { g.chosen = row }, open: func() tea.Cmd { return g.open(m) },
	})
	if g.Next == nil && len(g.starts) == 0 {
		return
	}
	position := fmt.Sprint("Page ", len(g.starts)+1)
	if g.Next != nil {
		position += ", and more below"
	}
	p.message = []string{m.look.dim.on(position)}
}
