package tui

import (
	"time"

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
