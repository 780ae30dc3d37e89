package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func (s source) followMatch(listed match.Listed) *match.Follower {
	return s.Matches.Follow(s.ctx, listed, match.Everything, s.wake)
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

func (s *matchesScreen) key(key tea.KeyPressMsg, d display) request { return s.steer(s, key, d) }

func (s *matchesScreen) count() int { return len(s.Matches) }

func (s *matchesScreen) table(from, to int) wording.Table {
	return wording.Matches(s.Matches[from:to], s.Now)
}

func (s *matchesScreen) open() request {
	return action.Join{Code: s.Matches[s.chosen].Code}
}

func (s *matchesScreen) draw(d display) page {
	p := page{display: d, title: d.look.bold.on("Matches"), keys: []keyHelp{{"Up/Down", "choose"}, {"Enter", "join, or see the results"}, {"Esc", "back"}}}
	s.drawPage(&p, s, wording.NoMatches)
	return p
}
