package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A page is a screen's part of the frame. Every screen has the same frame: a
// title, the body, the message, a line for typing if it has one, and help.
type page struct {
	title   string
	body    []string // each no wider than the window
	message []string // in place of the note
	input   string
	keys    []keyHelp
	targets []target // by row of the body

	boardRow              int      // where in the body a board starts
	panel                 []string // beside the body from there, after a gap
	panelGap              int
	needWidth, needHeight int
}

type keyHelp struct{ key, does string }

// A target is a stretch of a row that answers to a click.
type target struct {
	row, rows, from, to int
	click               func(x, y int) tea.Cmd // from the target's own corner
}

// A frame is what is on the screen.
type frame struct {
	text     string
	targets  []target
	tooSmall bool // it is only a notice
}

// Every page needs at least this much.
const leastWidth, leastHeight = 32, 12

func (m *model) resize(window tea.WindowSizeMsg) {
	m.window, m.width, m.height = window, max(window.Width, leastWidth), max(window.Height, leastHeight)
}

// bodyRows is how many rows a page without an input line has for its body,
// beside one row of message.
func (m *model) bodyRows() int { return m.height - 3 }

func (m *model) render() {
	m.look = m.currentLook()
	p := m.top().draw(m)
	if w, needW, needH := m.window, max(p.needWidth, leastWidth), max(p.needHeight, leastHeight); w.Width < needW || w.Height < needH {
		notice := fmt.Sprintf("Too small: this needs %dx%d (columns x rows), and the window is %dx%d. "+
			"Make it larger, or type x and Enter, and connect again with the word plain for line mode.", needW, needH, w.Width, w.Height)
		lines := m.look.wrap("", notice, w.Width)
		m.frame = frame{text: strings.Join(lines[:min(len(lines), w.Height)], "\n"), tooSmall: true}
		return
	}
	lines := make([]string, m.height)
	lines[0] = m.titleBar(p.title)
	copy(lines[1:], p.body)
	bottom := m.height - 1
	lines[bottom] = m.helpLine(p.keys)
	if p.input != "" {
		bottom--
		lines[bottom] = p.input
	}
	// A long message covers the foot of the body, and the next key uncovers it.
	message := m.message(p.message, bottom-1-len(p.body))
	message = message[:min(len(message), bottom-1)]
	for i, line := range message {
		lines[bottom-len(message)+i] = " " + line
	}
	panelRow := 1 + p.boardRow
	p.panel = p.panel[:clamp(bottom-len(message)-panelRow, 0, len(p.panel))]
	m.frame = frame{text: joined(lines, panelRow, p.panelGap, p.panel), targets: p.targets}
}

// joined adds a panel to lines as it joins them, so that they are copied only once.
func joined(lines []string, from, gap int, panel []string) string {
	size := len(lines) + gap*len(panel)
	for _, part := range [][]string{lines, panel} {
		for _, line := range part {
			size += len(line)
		}
	}
	var text strings.Builder
	text.Grow(size)
	for i, line := range lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		if text.WriteString(line); i >= from && i-from < len(panel) {
			text.WriteString(spaces(gap))
			text.WriteString(panel[i-from])
		}
	}
	return text.String()
}

func (m *model) click(msg tea.MouseClickMsg) tea.Cmd {
	for _, t := range m.frame.targets {
		if x, y := msg.X-t.from, msg.Y-1-t.row; msg.Button == tea.MouseLeft && x >= 0 && msg.X < t.to && y >= 0 && y < t.rows {
			if len(m.stack) > 0 {
				m.note = note{}
			}
			return t.click(x, y)
		}
	}
	return nil
}

func (m *model) titleBar(title string) string {
	l, status := m.look, m.visit.Status()
	name := l.bold.on(l.name(status.Player.Name, 20))
	if status.Method == rules.AsGuest {
		name += l.dim.on(" (guest)")
	}
	if status.Watchers > 0 {
		name = l.accent.on(wording.Watchers(status.Watchers)) + "  " + name
	}
	brand, room := l.brand.on(" GridMatch "), m.width-2-ansi.StringWidth(name)
	for _, left := range []string{brand + "  " + title, " " + title, brand} {
		if width := ansi.StringWidth(l.legible(left)); width <= room {
			return l.legible(left) + spaces(room-width+1) + name
		}
	}
	return l.fit(" "+name, m.width)
}

// helpLine leaves out the keys that do not fit. A sign-in code always fits.
func (m *model) helpLine(keys []keyHelp) string {
	l, code := m.look, ""
	room, gap := m.width-2, ansi.StringWidth(l.gap)
	if secret := m.visit.Status().Code; secret != "" && !m.leaving() {
		code = wording.Code(secret)
		room -= len(code) + 2
	}
	// The way out and the way to more help get their room first.
	used, shown := -gap, make([]bool, len(keys))
	for _, first := range [...]bool{true, false} {
		for i, k := range keys {
			if width := gap + len(k.key) + 1 + len(k.does); first == (k.key == "Esc" || k.key == "?") && used+width <= room {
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
	return line + spaces(m.width-2-max(used, 0)-len(code)) + l.accent.on(code)
}

// tabs adds a row of choices to a page, with the chosen one marked by more than
// its style. pick is called for a click.
func tabs[T comparable](m *model, p *page, style paint, choices []T, chosen T, pick func(T)) {
	if len(p.body) == 0 {
		p.body = []string{""}
	}
	row := len(p.body) - 1
	line := p.body[row] + " "
	for _, choice := range choices {
		label, from := fmt.Sprint(choice), ansi.StringWidth(line)
		if from+len(label)+2 > m.width { // a narrow window gets the rest on another row
			p.body[row] = m.look.fit(line, m.width)
			p.body = append(p.body, "")
			row, line, from = row+1, "  ", 2
		}
		if choice == chosen {
			line += style.on("[" + label + "]")
		} else {
			line += " " + label + " "
		}
		p.targets = append(p.targets, target{row, 1, from, from + len(label) + 2, func(int, int) tea.Cmd {
			pick(choice)
			return nil
		}})
	}
	p.body[row] = m.look.fit(line, m.width)
}

// add appends lines to the body, with a margin.
func (p *page) add(m *model, lines ...string) {
	for _, line := range lines {
		p.body = append(p.body, m.look.fit(" "+line, m.width))
	}
}
