package tui

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/wording"
)

// A codeScreen has a sign-in code and nothing else, so that the code is on no screen that others are shown.
type codeScreen struct {
	code account.Code
	name string
	last bool // the player is on their way out
}

// takes reports whether a key only means to go on.
func (codeScreen) takes(key tea.KeyPressMsg) bool {
	return key.Code == tea.KeyEnter || key.Code == tea.KeyEscape || key.Code == tea.KeySpace
}

func (s codeScreen) key(tea.KeyPressMsg, display) request {
	if s.last {
		return quit{}
	}
	return back{}
}

func (s codeScreen) draw(d display) page {
	l := d.look
	title, advice, then := "For your eyes only", "Write it down. To see it again in this visit, type whoami.", keyHelp{"Enter", "go on"}
	if s.last {
		title, advice, then = "Before you go", "Write it down. It will not be left on this terminal.", keyHelp{"Enter", "or any key: leave"}
	}
	p := page{display: d, title: l.bold.on(title), body: make([]string, max(d.height/2-6, 0)), keys: []keyHelp{then}}
	p.centre(l.brand, " "+wording.Code(s.code)+" ")
	p.add("")
	p.centre("", advice)
	p.centre("", "Type login and this code to be "+s.name+" again, on any machine.")
	if !s.last {
		p.targets = []target{{0, d.height, 0, d.width, func(int, int) request { return back{} }}}
	}
	return p
}
