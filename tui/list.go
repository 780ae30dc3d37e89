package tui

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/wording"
)

// A picker is a table with one row chosen.
type picker struct {
	table  wording.Table
	chosen int
	empty  string
	// These two are optional.
	own, gapBefore func(row int) bool
	choose         func(row int)
	open           func() tea.Cmd
}

// list adds a table to a page. A click chooses a row, and a second opens it.
func (p *page) list(m *model, k picker) {
	l := m.look
	if len(k.table.Rows) == 0 && m.wait != nil {
		return
	}
	if len(k.table.Rows) == 0 {
		p.add(m, "")
		p.add(m, l.wrap(l.dim, k.empty, m.width-2)...)
		return
	}
	lines := l.table(k.table, m.width-4)
	p.add(m, l.dim.on("  "+lines[0]))
	for i, line := range lines[1:] {
		if k.gapBefore != nil && k.gapBefore(i) {
			p.add(m, l.dim.on("   ..."))
		}
		p.targets = append(p.targets, target{len(p.body), 1, 0, m.width, func(int, int) tea.Cmd {
			if i == k.chosen {
				return k.open()
			}
			k.choose(i)
			return nil
		}})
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
