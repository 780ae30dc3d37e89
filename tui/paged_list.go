package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/wording"
)

// A pagedList is the choice in a list that is held whole, and shown a page at a time.
type pagedList struct{ chosen int }

// listRows is the rows that a screen gives its pagedList.
type listRows interface {
	count() int
	table(from, to int) wording.Table
	open() request // the chosen row
}

func (l *pagedList) steer(rows listRows, key tea.KeyPressMsg, d display) request {
	if key.String() == "enter" && rows.count() > 0 {
		return rows.open()
	}
	by, _ := scroll(key, d.bodyRows())
	l.chosen = clamp(l.chosen+by, 0, rows.count()-1)
	return backOn(key)
}

// drawPage adds the page that has the chosen row.
func (l *pagedList) drawPage(p *page, rows listRows, empty string) {
	p.add("")
	perPage := max(p.bodyRows()-2, 1)
	first := l.chosen / perPage * perPage
	p.list(picker{
		table:  rows.table(first, min(first+perPage, rows.count())),
		chosen: l.chosen - first, empty: empty,
		choose: func(row int) { l.chosen = first + row }, open: rows.open,
	})
	if rows.count() > perPage {
		p.message = []string{p.look.dim.on(fmt.Sprintf("%d of %d", l.chosen+1, rows.count()))}
	}
}
