package tui

import (
	"strconv"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
)

// A tab is one part of the game. Its number is its key. As a request, it opens that part.
type tab int

const (
	noTab tab = iota
	playTab
	dailyTab
	puzzlesTab
	raceTab
	scoresTab
)

var allTabs = [...]struct {
	name, about string
	opens       action.Action
}{
	playTab:    {"Play", "each board that you finish leads to a larger one", action.Ladder{}},
	dailyTab:   {"Daily", "one board a day, the same for everybody", action.Daily{}},
	puzzlesTab: {"Puzzles", "small boards to clear in one try, with a rating", action.Puzzle{}},
	raceTab:    {"Race", "a duel now, or a race with friends", action.Matches{}},
	scoresTab:  {"Scores", "the leaderboards", action.Top{}},
}

func (t tab) label() string { return strconv.Itoa(int(t)) + " " + allTabs[t].name }

func tabOf(mode gamelog.Mode) tab {
	switch mode {
	case gamelog.Daily:
		return dailyTab
	case gamelog.Puzzle:
		return puzzlesTab
	case gamelog.Match:
		return raceTab
	}
	return playTab
}

func tabFor(key tea.KeyPressMsg) tab {
	if len(key.Text) == 1 && key.Text >= "1" && key.Text <= "5" {
		return tab(key.Text[0] - '0')
	}
	return noTab
}

// openTab leaves whatever covers the board. If the tab's game is there already, that is all.
func (m *model) openTab(t tab) {
	m.popAll()
	status := m.visit.Status()
	switch mode := status.Game.Mode; {
	case t == scoresTab && mode == gamelog.Puzzle:
		m.open(event.RatingsScreen{})
	case t == playTab && mode == gamelog.Ladder, t == puzzlesTab && mode == gamelog.Puzzle && !m.game.paused():
		m.serve(m.game.goOn())
	default:
		m.serve(allTabs[t].opens)
	}
}
