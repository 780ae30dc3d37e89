package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// A frame is what is on the screen.
type frame struct {
	rows     []string
	targets  []target
	tooSmall bool // it is only a notice
	tabs     bool // their keys work
	mouse    bool
	current  bool // nothing has happened since it was drawn

	boardRow, messageRow, messageRows int

	title memo[titleBar]
	help  memo[helpLine]
}

func (f *frame) text() string { return strings.Join(f.rows, "\n") }

// row returns a row of the frame, or "" if it has none there.
func (f *frame) row(y int) string {
	if y < len(f.rows) {
		return f.rows[y]
	}
	return ""
}

// Every page needs at least this much.
const leastWidth, leastHeight = 32, 12

func (m *model) resize(window tea.WindowSizeMsg) {
	m.window = window
	m.display.width, m.display.height = max(window.Width, leastWidth), max(window.Height, leastHeight)
}

// ViewRows is View, with the rows apart.
func (m *model) ViewRows() (tea.View, []string) {
	view := tea.View{AltScreen: true}
	if m.frame.mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view, m.frame.rows
}

func (m *model) View() tea.View {
	view, _ := m.ViewRows()
	view.Content = m.frame.text()
	return view
}

// render draws the top screen. Its parts are apart to keep the session's stack
// small, since a page and a status are both large.
func (m *model) render() {
	m.takePreferences()
	p := m.top().draw(m.display)
	m.compose(&p)
	m.frame.current = true
}

func (m *model) takePreferences() {
	chosen := m.visit.Status().Player.Preferences
	m.display.look = lookFor(chosen, m.console.Traits(), m.display.look)
	m.frame.mouse = !chosen.NoMouse
}

// compose puts a page in the frame.
func (m *model) compose(p *page) {
	status, f := m.visit.Status(), &m.frame
	f.mouse = f.mouse && !p.selectable
	needWidth, needHeight := max(p.needWidth, leastWidth), max(p.needHeight, leastHeight)
	f.tooSmall = m.window.Width < needWidth || m.window.Height < needHeight
	if f.tooSmall {
		f.rows, f.targets, f.tabs = m.tooSmall(needWidth, needHeight), nil, false
		return
	}
	rows := make([]string, p.height)
	rows[0] = f.title.get(titleBarOf(p, &status, m.notes.announcement()), titleBar.draw)
	copy(rows[1:], p.body)
	bottom := p.height - 1
	rows[bottom] = f.help.get(helpLineOf(p), helpLine.draw)
	if p.input != "" {
		bottom--
		rows[bottom] = p.input
	}
	// A long message covers the foot of the body, and the next key uncovers it.
	message := m.notes.message(p, m.wait != nil, bottom-1-len(p.body))
	message = message[:min(len(message), bottom-1)]
	bottom -= len(message)
	for i, line := range message {
		rows[bottom+i] = joined(f.row(bottom+i), " ", line)
	}
	f.boardRow, f.messageRow, f.messageRows = 1+p.boardRow, bottom, len(message)
	for i, line := range p.panel {
		y := f.boardRow + i
		if y < bottom {
			rows[y] = joined(f.row(y), rows[y], spaces(p.panelGap), line)
		}
	}
	p.canvas.share(rows[min(f.boardRow, len(rows)):])
	f.rows, f.targets, f.tabs = rows, p.targets, p.tab != noTab
}

func (m *model) tooSmall(needWidth, needHeight int) []string {
	w := m.window
	notice := fmt.Sprintf("Too small: this needs %dx%d (columns x rows), and the window is %dx%d. "+
		"Make it larger, or type x and Enter, and connect again with the word plain for line mode.", needWidth, needHeight, w.Width, w.Height)
	lines := m.display.wrap("", notice, w.Width)
	return lines[:min(len(lines), w.Height)]
}

// targetAt returns what a click on the body does, or nil if it is on nothing.
func (f *frame) targetAt(click tea.MouseClickMsg) func() request {
	for _, t := range f.targets {
		x, y := click.X-t.from, click.Y-1-t.row
		if x >= 0 && click.X < t.to && y >= 0 && y < t.rows {
			return func() request { return t.click(x, y) }
		}
	}
	return nil
}
