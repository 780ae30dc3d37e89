package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// openMatch shows one of a match's screens, in place of whatever else is open,
// since a match does not wait.
func (m *model) openMatch(what event.Event) {
	if m.leaving() {
		return
	}
	m.popAll()
	m.game.ending, m.game.next = nil, nil
	switch what := what.(type) {
	case event.Entered:
		m.game.input = editor{}
	case event.Lobby:
		m.stack = append(m.stack, newLobbyScreen(m, match.Listed{Match: what.Results.Match, Now: what.Results.Now}))
	case event.Standings:
		m.stack = append(m.stack, newStandingsScreen(m, what.Results))
	case event.ProjectorScreen:
		m.stack = append(m.stack, newProjectorScreen(m, what.Match))
	}
}

func followMatch(m *model, listed match.Listed) *match.Follower {
	return m.visit.Hub().Matches.Follow(m.ctx, listed, match.Everything, m.visit.Presence().WakeUp)
}

// A wordLine is the prompt, on a screen that has no board.
type wordLine struct{ input editor }

func (w *wordLine) typed() *editor { return &w.input }

// edit takes the keys that belong to the prompt, and reports whether this was one.
func (w *wordLine) edit(m *model, key tea.KeyPressMsg) (tea.Cmd, bool) {
	name, asked, empty := key.String(), m.visit.Asking().IsQuestion(), len(w.input.text) == 0
	switch {
	case name == "esc" && (asked || !empty):
		m.visit.Do(action.None{})
		w.input = editor{}
	case name == "enter" && (asked || !empty):
		line, err := w.input.take()
		if err != nil {
			m.fail(err)
			return nil, true
		}
		return m.backToGame(m.parse(line)), true
	case !asked && (name == "f1" || name == "?" && empty):
		return m.do(action.Show{What: event.HelpScreen{}}), true
	case !asked && name == "tab":
		w.input.set(prompt.Complete(w.input.String()))
	default:
		return nil, w.input.key(key)
	}
	return nil, true
}

func (w *wordLine) drawPrompt(m *model, p *page, usual string) {
	ask := m.visit.Asking()
	if !ask.IsQuestion() {
		p.input = w.input.draw(m.look, usual, false, m.width)
		return
	}
	p.input = w.input.draw(m.look, prompt.Text(ask), ask.IsSecret(), m.width)
	p.keys = []keyHelp{{"Enter", "answer"}, {"Esc", "cancel"}}
}

// matchTitle is the title bar's part for a match, with its clock.
func (l *look) matchTitle(r rules.Results, width int) string {
	const leftForOthers, shortestTitle = 48, 16 // the others are the brand, the player's name and the clock
	title := l.bold.on(l.fit(wording.MatchTitle(r.Match), max(width-leftForOthers, shortestTitle)))
	left := match.TimeLeft(r.Match, r.Now)
	switch {
	case r.State() == rules.MatchClosed:
		return title + l.dim.on(l.gap+"closed")
	case r.State() == rules.MatchWaiting:
		return title
	}
	style := l.accent
	if left <= 30*time.Second {
		style = l.bad
	}
	clock := style.on(wording.TimeLeft(left) + " left")
	if width < leftForOthers+shortestTitle {
		return clock
	}
	return title + l.dim.on(l.gap) + clock
}

// A matchesScreen lists matches to join or look back on.
type matchesScreen struct {
	event.MatchesScreen
	pagedList
}

func (s *matchesScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd { return s.steer(m, s, key) }

func (s *matchesScreen) count() int { return len(s.Matches) }

func (s *matchesScreen) table(_ *model, from, to int) wording.Table {
	return wording.Matches(s.Matches[from:to], s.Now)
}

func (s *matchesScreen) open(m *model) tea.Cmd {
	return m.backToGame(action.Join{Code: s.Matches[s.chosen].Code})
}

func (s *matchesScreen) draw(m *model) page {
	p := page{title: m.look.bold.on("Matches"), keys: []keyHelp{{"Up/Down", "choose"}, {"Enter", "join, or see the results"}, {"Esc", "back"}}}
	s.drawPage(m, &p, s, wording.NoMatches)
	return p
}
