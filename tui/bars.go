package tui

import (
	"strings"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A titleBar is all that the top row shows.
type titleBar struct {
	look         *look
	width        int
	title, name  string
	guest        bool
	watchers     int
	announcement string // stands in place of the rest
}

func titleBarOf(p *page, status *play.Status, announcement string) titleBar {
	return titleBar{
		look: p.look, width: p.width, title: p.title, name: status.Player.Name,
		guest: status.Method == rules.AsGuest, watchers: status.Watchers, announcement: announcement,
	}
}

func (t titleBar) draw() string {
	l := t.look
	if t.announcement != "" {
		return l.fit(" "+l.accent.on(t.announcement), t.width)
	}
	name := l.bold.on(l.name(t.name, 20))
	if t.guest {
		name += l.dim.on(" (guest)")
	}
	if t.watchers > 0 {
		name = l.accent.on(wording.Watchers(t.watchers)) + "  " + name
	}
	brand, room := l.brand.on(" GridMatch "), t.width-2-widthOf(name)
	for _, left := range []string{brand + "  " + t.title, " " + t.title, brand} {
		left = l.legible(left)
		spare := room - widthOf(left)
		if spare >= 0 {
			return left + spaces(spare+1) + name
		}
	}
	return l.fit(" "+name, t.width)
}

// mostKeys is more than fit on the help line of the widest window.
const mostKeys = 12

// A helpLine is all that the bottom row shows.
type helpLine struct {
	look  *look
	width int
	keys  [mostKeys]keyHelp
	count int
	code  account.Code
}

func helpLineOf(p *page, code account.Code) helpLine {
	h := helpLine{look: p.look, width: p.width, code: code}
	h.count = copy(h.keys[:], p.keys)
	return h
}

// draw leaves out the keys that do not fit. A sign-in code always fits.
func (h helpLine) draw() string {
	l, keys, code := h.look, h.keys[:h.count], ""
	room, gap := h.width-2, widthOf(l.gap)
	if h.code != "" {
		code = wording.Code(h.code)
		room -= len(code) + 2
	}
	// The way out and the way to more help get their room first.
	used, shown := -gap, make([]bool, len(keys))
	for _, first := range [...]bool{true, false} {
		for i, k := range keys {
			width := gap + len(k.key) + 1 + len(k.does)
			if first == (k.key == "Esc" || k.key == "?") && used+width <= room {
				used, shown[i] = used+width, true
			}
		}
	}
	var parts []string
	for i, k := range keys {
		if shown[i] {
			parts = append(parts, k.key+l.dim.on(" "+k.does))
		}
	}
	line := " " + strings.Join(parts, l.dim.on(l.gap))
	if code == "" {
		return line
	}
	return line + spaces(h.width-2-max(used, 0)-len(code)) + l.accent.on(code)
}
