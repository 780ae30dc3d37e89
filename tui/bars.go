package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A titleBar is all that the top row shows.
type titleBar struct {
	look         *look
	width        int
	title, name  string
	tab          tab // the open one, where tabs stand in place of a title
	guest        bool
	watchers     int
	announcement string // stands in place of the rest
}

func titleBarOf(p *page, status *play.Status, announcement string) titleBar {
	return titleBar{
		look: p.look, width: p.width, title: p.title, tab: p.tab, name: status.Player.Name,
		guest: status.Method == rules.AsGuest, watchers: status.Watchers, announcement: announcement,
	}
}

func (t titleBar) draw() string {
	line, _ := t.layOut()
	return line
}

// layOut returns the row, and the column at which each tab's space ends.
func (t titleBar) layOut() (line string, ends [len(allTabs)]int) {
	l := t.look
	if t.announcement != "" {
		return l.fit(" "+l.accent.on(t.announcement), t.width), ends
	}
	name := l.bold.on(l.name(t.name, 20))
	if t.guest {
		name += l.dim.on(" (guest)")
	}
	if t.watchers > 0 {
		name = l.accent.on(wording.Watchers(t.watchers)) + "  " + name
	}
	brand, room := l.brand.on(" GridMatch "), t.width-2-widthOf(name)
	finish := func(left string) string { return pad(left, room+1) + name }
	if t.tab != noTab {
		for _, try := range [...]struct {
			start string
			named bool
		}{{brand + " ", true}, {"", true}, {"", false}} {
			if line, ends = t.tabs(try.start, try.named); widthOf(line) <= room {
				return finish(line), ends
			}
		}
	}
	for _, left := range []string{brand + "  " + t.title, " " + t.title, brand} {
		if left = l.legible(left); widthOf(left) <= room {
			return finish(left), [len(allTabs)]int{}
		}
	}
	return l.fit(" "+name, t.width), [len(allTabs)]int{}
}

// tabs names only the open one, unless all are named.
func (t titleBar) tabs(line string, named bool) (_ string, ends [len(allTabs)]int) {
	ends[noTab] = widthOf(line)
	for each := playTab; each <= scoresTab; each++ {
		switch label := each.label(); {
		case each == t.tab:
			line += t.look.accent.on("[" + label + "]")
		case named:
			line += " " + t.look.dim.on(label[:1]) + label[1:] + " "
		default:
			line += " " + label[:1] + " "
		}
		ends[each] = widthOf(line)
	}
	return line, ends
}

func (t titleBar) tabAt(x int) tab {
	_, ends := t.layOut()
	for each, end := range ends {
		if x < end {
			return tab(each)
		}
	}
	return noTab
}

// mostKeys is more than fit on the help line of the widest window.
const mostKeys = 12

// A helpLine is all that the bottom row shows.
type helpLine struct {
	look  *look
	width int
	keys  [mostKeys]keyHelp
	count int
}

func helpLineOf(p *page) helpLine {
	h := helpLine{look: p.look, width: p.width}
	h.count = copy(h.keys[:], p.keys)
	return h
}

// shown leaves out the keys that do not fit. The way out and the way to more help get their room first.
func (h helpLine) shown() (keys []keyHelp) {
	gap := widthOf(h.look.gap)
	used, fits := -gap, [mostKeys]bool{}
	for _, first := range [...]bool{true, false} {
		for i, k := range h.keys[:h.count] {
			if width := gap + k.width(); first == (k.key == "Esc" || k.key == "?") && used+width <= h.width-2 {
				used, fits[i] = used+width, true
			}
		}
	}
	for i, k := range h.keys {
		if fits[i] {
			keys = append(keys, k)
		}
	}
	return keys
}

func (h helpLine) draw() string {
	var parts []string
	for _, k := range h.shown() {
		parts = append(parts, k.key+h.look.dim.on(" "+k.does))
	}
	return " " + strings.Join(parts, h.look.dim.on(h.look.gap))
}

// keyAt returns the key or the word under a column. Of a pair such as Left/Right, it is the first only on its name.
func (h helpLine) keyAt(x int) string {
	x--
	for _, k := range h.shown() {
		if x >= 0 && x < k.width() {
			first, second, pair := strings.Cut(k.key, "/")
			if pair && x > len(first) {
				return second
			}
			return first
		}
		x -= k.width() + widthOf(h.look.gap)
	}
	return ""
}

var namedKeys = map[string]rune{
	"Enter": tea.KeyEnter, "Esc": tea.KeyEscape, "Tab": tea.KeyTab, "Space": tea.KeySpace, "PgDn": tea.KeyPgDown,
	"Up": tea.KeyUp, "Down": tea.KeyDown, "Left": tea.KeyLeft, "Right": tea.KeyRight, "arrows": tea.KeyRight, "?": tea.KeyF1,
}
