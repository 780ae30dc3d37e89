package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

// A picker is a table with one row chosen.
type picker struct {
	table  play.Table
	chosen int
	empty  string
	own    func(row int) bool // optional
	choose func(row int)
	open   func() tea.Cmd
}

// list adds a table to a page. A click chooses a row, and a second opens it.
func (p *page) list(m *model, k picker) {
	l := m.look
	if len(k.table.Rows) == 0 {
		p.add(m, "")
		p.add(m, l.wrap(l.dim, k.empty, m.width-2)...)
		return
	}
	lines := l.table(k.table, m.width-4)
	p.add(m, l.dim.on("  "+lines[0]))
	p.targets = append(p.targets, target{len(p.body), len(lines) - 1, 0, m.width, func(_, row int) tea.Cmd {
		if row == k.chosen {
			return k.open()
		}
		k.choose(row)
		return nil
	}})
	for i, line := range lines[1:] {
		style, mark := paint(""), "  "
		if k.own != nil && k.own(i) {
			style, mark = l.accent, "* "
		}
		if i == k.chosen {
			style, mark = l.brand, "> "
		}
		p.add(m, style.on(mark+line))
	}
}

// A gameList pages through games. It holds one page, and where each earlier one
// began, so a million games cost no more than a screenful.
type gameList struct {
	filter rules.GameFilter
	starts []*rules.Game
	games  []rules.Game
	more   bool
	rows   int
	chosen int
}

// show starts again from the newest game.
func (g *gameList) show(m *model, filter rules.GameFilter) {
	*g = gameList{filter: filter, rows: g.rows}
	g.load(m)
}

func (g *gameList) load(m *model) {
	if g.rows == 0 { // until the first frame says how many fit
		return
	}
	games, err := m.visit.Browse(m.ctx, g.filter, g.rows+1)
	m.fail(err)
	g.games, g.more = games[:min(len(games), g.rows)], len(games) > g.rows
	g.chosen = clamp(g.chosen, 0, len(g.games)-1)
}

func (g *gameList) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	by, _ := scroll(key, g.rows)
	switch to := g.chosen + by; {
	case key.String() == "enter":
		return g.open(m)
	case key.String() == "home":
		g.filter.After = nil
		g.show(m, g.filter)
	case to >= len(g.games) && g.more && key.String() != "end":
		g.starts, g.filter.After, g.chosen = append(g.starts, g.filter.After), &g.games[len(g.games)-1], to-len(g.games)
		g.load(m)
	case to < 0 && len(g.starts) > 0:
		last := len(g.starts) - 1
		g.starts, g.filter.After, g.chosen = g.starts[:last], g.starts[last], to+g.rows
		g.load(m)
	default:
		g.chosen = clamp(to, 0, len(g.games)-1)
	}
	return m.leaveOn(key)
}

func (g *gameList) open(m *model) tea.Cmd {
	if len(g.games) == 0 {
		return nil
	}
	return m.apply(m.visit.Replay(m.ctx, g.games[g.chosen].ID))
}

// draw fills the rest of a page.
func (g *gameList) draw(m *model, p *page) {
	if rows := max(m.bodyRows()-len(p.body)-1, 1); rows != g.rows {
		g.rows = rows
		g.load(m)
	}
	p.list(m, picker{
		table: m.visit.Hub().GamesTable(g.games), chosen: g.chosen, empty: play.NoGames,
		choose: func(row int) { g.chosen = row }, open: func() tea.Cmd { return g.open(m) },
	})
	if g.more || len(g.starts) > 0 {
		position := fmt.Sprint("Page ", len(g.starts)+1)
		if g.more {
			position += ", and more below"
		}
		p.message = []string{m.look.dim.on(position)}
	}
}
