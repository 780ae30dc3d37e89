package tui

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A projectorScreen shows a match to a room, and so never a real name. Its type
// grows with the window.
type projectorScreen struct{ follower *match.Follower }

func newProjectorScreen(m *model, listed match.Listed) *projectorScreen {
	m.console.SetWatching(true)
	return &projectorScreen{followMatch(m, listed)}
}

func (s *projectorScreen) close(m *model) {
	s.follower.Close()
	m.console.SetWatching(false)
}

func (*projectorScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd { return m.leaveOn(key) }

func (s *projectorScreen) draw(m *model) page {
	l, rows := m.look, m.bodyRows()
	r, gone := s.follower.Results()
	p := page{title: l.matchTitle(r, m.width), keys: []keyHelp{{"Esc", "stop watching"}}}
	switch {
	case gone:
		p.add(m, "")
		p.centre(m, l.bad, wording.Error(s.follower.Err()))
	case r.Match.CountingDown(r.Now):
		p.countdown(m, r, rows)
	case r.State() == rules.MatchWaiting:
		p.invitation(m, r, rows/2)
		if r.Match.Class != 0 {
			p.centre(m, l.accent, "If it asks you to, type login and the code on your slip.")
		}
		p.centre(m, "", terms(r))
		p.add(m, "")
		p.waiters(m, r, 0, rows-len(p.body))
	case r.State() == rules.MatchOpen:
		p.codeAndClock(m, r, max(rows/4, largeHeight))
		p.leaderboard(m, r, rows-len(p.body))
	default:
		p.winner(m, r, max(rows/4, largeHeight))
		p.leaderboard(m, r, rows-len(p.body))
	}
	return p
}

// codeAndClock puts the two side by side, with what each is underneath.
func (p *page) codeAndClock(m *model, r rules.Results, rows int) {
	const gap = 4
	l := m.look
	left := wording.TimeLeft(match.TimeLeft(r.Match, r.Now))
	code, clock := enlarge(r.Match.Code.String()), enlarge(left)
	// The code keeps its size as the clock's digits change.
	clockRoom := max(enlarge("00:00").dots()*2, clock.dots())
	codeDot, clockDot := fitting(code.dots(), m.width-2-gap-clockRoom, rows), fitting(clock.dots(), clockRoom, rows)
	p.add(m, "")
	if codeDot == (dot{}) || clockDot == (dot{}) || m.bodyRows() < 2*largeHeight+2 {
		p.add(m, l.apart(l.brand.on(" "+r.Match.Code.String()+" "), l.brand.on(" "+left+" "), m.width-2))
	} else {
		codeLines, clockLines := code.draw(l, l.faintBar, codeDot), clock.draw(l, l.bar, clockDot)
		indent := m.width - 2 - clock.dots()*clockDot.wide
		for i := range codeLines {
			codeLines[i] = pad(codeLines[i], indent)
		}
		p.add(m, beside(codeLines, indent, clockLines)...)
	}
	p.add(m, "", l.apart(l.bold.on(m.visit.Hub().Address.Join(r.Match.Code)), progress(r), m.width-2), "")
}

func progress(r rules.Results) string {
	finished := 0
	for _, e := range r.Entries {
		if e.Status != rules.EntryPlaying {
			finished++
		}
	}
	return fmt.Sprintf("%d of %d finished", finished, len(r.Entries))
}

func (p *page) winner(m *model, r rules.Results, rows int) {
	text := "Closed"
	winners := r.Winners()
	if len(winners) > 1 {
		text = "A tie"
	} else if len(winners) == 1 {
		text = "Winner"
		if fitting(enlarge(winners[0].Name).dots(), m.width-2, rows) != (dot{}) {
			text = winners[0].Name
		}
	}
	p.add(m, "")
	p.headline(m, text, rows)
	p.add(m, "")
	p.centre(m, m.look.good, wording.MatchVerdict(r, 0))
	p.add(m, "")
}

// In a window of at least this size, ordinary text is too small for a room, and
// the leaders' names fit in large type.
const largeRowsWidth, largeRowsHeight = 96, 32

// leaderboard fills so many rows with the best entries.
func (p *page) leaderboard(m *model, r rules.Results, rows int) {
	entries := r.Entries
	if m.width >= largeRowsWidth && m.height >= largeRowsHeight {
		for len(entries) > 0 && rows > largeHeight {
			p.largeEntry(m, entries[0])
			entries, rows = entries[1:], rows-largeHeight-1
		}
	}
	entries = entries[:clamp(rows, 0, len(entries))]
	spaced := 2*len(entries) <= rows
	for _, e := range entries {
		p.add(m, m.look.entryBar(e, r.Match.Par, m.width-2))
		if spaced {
			p.add(m, "")
		}
	}
}

func (l *look) entryBar(e rules.Entry, par, width int) string {
	nameWidth := min(width/3, 20)
	took := ""
	if width >= 60 {
		took = fmt.Sprintf(" %7s", wording.Elapsed(e.Took))
	}
	barWidth := width - nameWidth - 9 - len(took)
	filled := clamp(e.Cleared*barWidth/max(par, 1), 0, barWidth)
	bar := l.bar.on(strings.Repeat(l.eighths[8], filled)) + l.dim.on(strings.Repeat(l.empty, barWidth-filled))
	return l.bold.on(fmt.Sprintf("%3s ", wording.EntryRank(e))+pad(l.name(e.Name, nameWidth), nameWidth)) + " " + bar +
		l.bold.on(fmt.Sprintf(" %3d", e.Cleared)) + l.dim.on(took)
}

// largeEntry writes a name in large type if it has one, cut to leave room for the score.
func (p *page) largeEntry(m *model, e rules.Entry) {
	l, wide := m.look, dot{2, 1}
	score := enlarge(strconv.Itoa(e.Cleared))
	room := m.width - 2 - score.dots()*wide.wide
	text := wording.EntryRank(e) + ". " + e.Name
	name := enlarge(text)
	for name.dots() > room-2 {
		text = text[:len(text)-1] // which is ASCII, or it would have no large form
		name = enlarge(text)
	}
	lines := name.draw(l, l.faintBar, dot{1, 1})
	if name == nil {
		lines = []string{"", "", l.bold.on(l.name(text, room-2)), "", ""}
	}
	for i := range lines {
		lines[i] = pad(lines[i], room)
	}
	p.add(m, beside(lines, room, score.draw(l, l.bar, wide))...)
	p.add(m, "")
}
