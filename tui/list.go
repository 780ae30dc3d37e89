package tui

import "example.org/gridmatch/internal/wording"

// A picker is a table with one row chosen.
type picker struct {
	table   wording.Table
	chosen  int
	empty   string
	loading bool // so it is not yet known to be empty
	// These two are optional.
	own, gapBefore func(row int) bool
	choose         func(row int)
	open           func() request
}

// list adds a table to a page. A click chooses a row, and a second opens it.
func (p *page) list(k picker) {
	l := p.look
	if len(k.table.Rows) == 0 && k.loading {
		return
	}
	if len(k.table.Rows) == 0 {
		p.add("")
		p.add(l.wrap(l.dim, k.empty, p.width-2)...)
		return
	}
	lines := l.table(k.table, p.width-4)
	p.add(l.dim.on("  " + lines[0]))
	for i, line := range lines[1:] {
		if k.gapBefore != nil && k.gapBefore(i) {
			p.add(l.dim.on("   ..."))
		}
		p.targets = append(p.targets, target{len(p.body), 1, 0, p.width, func(int, int) request {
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
		p.add(style.on(mark + line))
	}
}
