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
type projectorScreen struct {
	address  wording.Address
	follower *match.Follower
}

func newProjectorScreen(from source, listed match.Listed) *projectorScreen {
	return &projectorScreen{from.Address, from.followMatch(listed)}
}

func (s *projectorScreen) close() { s.follower.Close() }

func (*projectorScreen) watching() rules.PlayerID { return 0 }

func (*projectorScreen) key(key tea.KeyPressMsg, _ display) request { return backOn(key) }

func (s *projectorScreen) draw(d display) page {
	l, rows := d.look, d.bodyRows()
	r, gone := s.follower.Results()
	p := page{display: d, title: l.matchTitle(r, d.width), keys: []keyHelp{{"Esc", "stop watching"}}}
	switch {
	case gone:
		p.add("")
		p.centre(l.bad, wording.Error(s.follower.Err()))
	case r.Match.CountingDown(r.Now):
		p.countdown(r, rows)
	case r.State() == rules.MatchWaiting:
		p.invitation(s.address, r, rows/2)
		if r.Match.Class != 0 {
			p.centre(l.accent, "If it asks you to, type login and the code on your slip.")
		}
		p.centre("", terms(r))
		p.add("")
		p.waiters(r, 0, rows-len(p.body))
	case r.State() == rules.MatchOpen:
		p.codeAndClock(s.address, r, max(rows/4, largeHeight))
		p.leaderboard(r, rows-len(p.body))
	default:
		p.winner(r, max(rows/4, largeHeight))
		p.leaderboard(r, rows-len(p.body))
	}
	return p
}

// codeAndClock puts the two side by side, with what each is underneath.
func (p *page) codeAndClock(address wording.Address, r rules.Results, rows int) {
	const gap = 4
	l := p.look
	left := wording.TimeLeft(match.TimeLeft(r.Match, r.Now))
	code, clock := enlarge(r.Match.Code.String()), enlarge(left)
	// The code keeps its size as the clock's digits change.
	clockRoom := max(enlarge("00:00").dots()*2, clock.dots())
	codeDot, clockDot := fitting(code.dots(), p.width-2-gap-clockRoom, rows), fitting(clock.dots(), clockRoom, rows)
	p.add("")
	if codeDot == (dot{}) || clockDot == (dot{}) || p.bodyRows() < 2*largeHeight+2 {
		p.add(l.apart(l.brand.on(" "+r.Match.Code.String()+" "), l.brand.on(" "+left+" "), p.width-2))
	} else {
		codeLines, clockLines := code.draw(l, l.faintBar, codeDot), clock.draw(l, l.bar, clockDot)
		indent := p.width - 2 - clock.dots()*clockDot.wide
		for i := range codeLines {
			codeLines[i] = pad(codeLines[i], indent)
		}
		p.add(beside(codeLines, indent, clockLines)...)
	}
	p.add("", l.apart(l.bold.on(address.Join(r.Match.Code)), progress(r), p.width-2))
	if address.Play != "" {
		p.add(l.bold.on(address.JoinLink(r.Match.Code)))
	}
	p.add("")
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

func (p *page) winner(r rules.Results, rows int) {
	text := "Closed"
	winners := r.Winners()
	if len(winners) > 1 {
		text = "A tie"
	} else if len(winners) == 1 {
		text = "Winner"
		if fitting(enlarge(winners[0].Name).dots(), p.width-2, rows) != (dot{}) {
			text = winners[0].Name
		}
	}
	p.add("")
	p.headline(text, rows)
	p.add("")
	p.centre(p.good, wording.MatchVerdict(r, 0))
	p.add("")
}

// In a window of at least this size, ordinary text is too small for a room, and
// the leaders' names fit in large type.
const largeRowsWidth, largeRowsHeight = 96, 32

// leaderboard fills so many rows with the best entries.
func (p *page) leaderboard(r rules.Results, rows int) {
	entries := r.Entries
	if p.width >= largeRowsWidth && p.height >= largeRowsHeight {
		for len(entries) > 0 && rows > largeHeight {
			p.largeEntry(entries[0])
			entries, rows = entries[1:], rows-largeHeight-1
		}
	}
	entries = entries[:clamp(rows, 0, len(entries))]
	spaced := 2*len(entries) <= rows
	for _, e := range entries {
		p.add(p.entryBar(e, r.Match.Par, p.width-2))
		if spaced {
			p.add("")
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
func (p *page) largeEntry(e rules.Entry) {
	l, wide := p.look, dot{2, 1}
	score := enlarge(strconv.Itoa(e.Cleared))
	room := p.width - 2 - score.dots()*wide.wide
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
	p.add(beside(lines, room, score.draw(l, l.bar, wide))...)
	p.add("")
}
