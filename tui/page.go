package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/wording"
)

// A page is a screen's part of the frame. Every screen has the same frame: a
// title, the body, the message, a line for typing if it has one, and help.
type page struct {
	title      string
	body       []string // each no wider than the window
	message    []string // in place of the note
	input      string
	keys       []keyHelp
	targets    []target // by row of the body
	selectable bool     // the mouse is left to the terminal, for copying text
	public     bool     // people will photograph it, so it shows no sign-in code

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
	rows     []string
	targets  []target
	tooSmall bool // it is only a notice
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
	m.width = max(window.Width, leastWidth)
	m.height = max(window.Height, leastHeight)
}

// bodyRows is how many rows a page without an input line has for its body,
// beside one row of message.
func (m *model) bodyRows() int { return m.height - 3 }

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
	p := m.top().draw(m)
	m.compose(&p)
	m.frame.current = true
}

func (m *model) takePreferences() {
	chosen := m.visit.Status().Player.Preferences
	m.look = m.lookFor(chosen)
	m.frame.mouse = !chosen.NoMouse
}

// compose puts a page in the frame.
func (m *model) compose(p *page) {
	status, f := m.visit.Status(), &m.frame
	f.mouse = f.mouse && !p.selectable
	needWidth, needHeight := max(p.needWidth, leastWidth), max(p.needHeight, leastHeight)
	f.tooSmall = m.window.Width < needWidth || m.window.Height < needHeight
	if f.tooSmall {
		f.rows, f.targets = m.tooSmall(needWidth, needHeight), nil
		return
	}
	rows := make([]string, m.height)
	rows[0] = f.title.get(m.titleBar(p.title, &status), titleBar.draw)
	copy(rows[1:], p.body)
	code := status.Code
	if p.public || code != "" && !m.leaving() && m.placeCode(rows, code) {
		code = ""
	}
	bottom := m.height - 1
	rows[bottom] = f.help.get(m.helpLine(p.keys, code), helpLine.draw)
	if p.input != "" {
		bottom--
		rows[bottom] = p.input
	}
	// A long message covers the foot of the body, and the next key uncovers it.
	message := m.message(p.message, bottom-1-len(p.body))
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
	m.canvas.share(rows[min(f.boardRow, len(rows)):])
	f.rows, f.targets = rows, p.targets
}

// placeCode puts a sign-in code under the player's name, if there is room. If
// not it goes on the help line, and takes the place of some of the keys.
func (m *model) placeCode(rows []string, code account.Code) bool {
	text := wording.Code(code)
	gap := m.width - 1 - ansi.StringWidth(rows[1]) - len(text)
	if gap < 1 {
		return false
	}
	rows[1] = joined(m.frame.row(1), rows[1], spaces(gap), m.look.accent.on(text))
	return true
}

func (m *model) tooSmall(needWidth, needHeight int) []string {
	w := m.window
	notice := fmt.Sprintf("Too small: this needs %dx%d (columns x rows), and the window is %dx%d. "+
		"Make it larger, or type x and Enter, and connect again with the word plain for line mode.", needWidth, needHeight, w.Width, w.Height)
	lines := m.look.wrap("", notice, w.Width)
	return lines[:min(len(lines), w.Height)]
}

func (m *model) click(msg tea.MouseClickMsg) tea.Cmd {
	for _, t := range m.frame.targets {
		x, y := msg.X-t.from, msg.Y-1-t.row
		if msg.Button == tea.MouseLeft && x >= 0 && msg.X < t.to && y >= 0 && y < t.rows {
			if len(m.stack) > 0 {
				m.note = note{}
			}
			return t.click(x, y)
		}
	}
	return nil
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
