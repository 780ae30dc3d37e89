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
	table(m *model, from, to int) wording.Table
	open(m *model) tea.Cmd // the chosen row
}

func (l *pagedList) steer(m *model, rows listRows, key tea.KeyPressMsg) tea.Cmd {
	if key.String() == "enter" && rows.count() > 0 {
		return rows.open(m)
	}
	by, _ := scroll(key, m.bodyRows())
	l.chosen = clamp(l.chosen+by, 0, rows.count()-1)
	return m.leaveOn(key)
}

// drawPage adds the page that has the chosen row.
func (l *pagedList) drawPage(m *model, p *page, rows listRows, empty string) {
	p.add(m, "")
	perPage := max(m.bodyRows()-2, 1)
	first := l.chosen / perPage * perPage
	p.list(m, picker{
		table:  rows.table(m, first, min(first+perPage, rows.count())),
		chosen: l.chosen - first, empty: empty,
		choose: func(row int) { l.chosen = first + row }, open: func() tea.Cmd { return rows.open(m) },
	})
	if rows.count() > perPage {
		p.message = []string{m.look.dim.on(fmt.Sprintf("%d of %d", l.chosen+1, rows.count()))}
	}
}
