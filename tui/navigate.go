package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func (m *model) open(what event.Screen) (cmd tea.Cmd) {
	var s screen
	switch what := what.(type) {
	case event.MatchesScreen:
		m.game.ending = nil
		s = &matchesScreen{MatchesScreen: what}
	case event.MoreScreen:
		m.fail(wording.ErrNoMore)
		return nil
	case event.HelpScreen:
		s = &helpScreen{}
	case event.SettingsScreen:
		s = &settingsScreen{}
	case event.HistoryScreen:
		s = &historyScreen{list: gameList{viewer: what.Viewer, filter: rules.GameFilter{Player: what.Viewer.Player}}}
	case event.TopScreen:
		s = &topScreen{leaderboard: what.Leaderboard}
	case event.BrowseScreen:
		s = &browseScreen{list: gameList{viewer: what.Viewer, filter: what.Filter}}
	case event.LiveScreen:
		s = newLiveScreen(m, what.Viewer)
	case event.WatchScreen:
		s = newWatchScreen(m, what)
	case event.ReplayScreen:
		// A review takes the place of the replay that asked for it.
		old, ok := m.top().(*replayScreen)
		if ok && old.Log.Game == what.Record.Log.Game {
			m.pop()
		}
		s = newReplayScreen(what)
	case event.BetterScreen:
		better := newBetterScreen(what)
		better.schedule(m)
		s = better
	case event.ListScreen:
		m.game.ending = nil // the list is the next game's
		s = &listScreen{}
	case event.ShareScreen:
		lines := m.visit.Hub().Share(what.Result, wording.ASCII)
		s, cmd = &shareScreen{lines}, tea.SetClipboard(strings.Join(lines, "\n"))
	default:
		m.fail(fmt.Errorf("the full screen cannot show a %T", what))
		return nil
	}
	m.game.motion = nil
	m.stack = append(m.stack, s)
	return cmd
}

func (m *model) pop() {
	s, ok := m.top().(closer)
	if ok {
		s.close(m)
	}
	m.stack[len(m.stack)-1] = nil
	m.stack = m.stack[:len(m.stack)-1]
}

func (m *model) popAll() {
	for len(m.stack) > 0 {
		m.pop()
	}
}

func (m *model) openReplay(game gamelog.ID) tea.Cmd {
	return m.do(action.Replay{Game: game})
}

func isWayOut(key tea.KeyPressMsg) bool {
	name := keyName(key)
	return name == "esc" || name == "q" || name == "x"
}

// leaveOn leaves the top screen if key is one of the ways out.
func (m *model) leaveOn(key tea.KeyPressMsg) tea.Cmd {
	if !isWayOut(key) {
		return nil
	}
	if len(m.stack) == 1 && m.visit.Status().Game.ID == 0 {
		return m.quit()
	}
	m.pop()
	return nil
}

// backToGame is for an action that may put another game on the board.
func (m *model) backToGame(a action.Action) tea.Cmd {
	events := m.visit.Do(a)
	if event.Has[event.Board](events) {
		m.popAll()
	}
	return m.apply(events)
}

// keyName ignores Caps Lock.
func keyName(key tea.KeyPressMsg) string {
	if len(key.Text) == 1 && key.Text >= "A" && key.Text <= "Z" {
		return string(key.Text[0] - 'A' + 'a')
	}
	return key.String()
}

// step returns the choice that is by places from now, round the ends.
func step[T comparable](choices []T, now T, by int) T {
	for i, choice := range choices {
		if choice == now {
			return choices[(i+by+len(choices))%len(choices)]
		}
	}
	return choices[0]
}

// scroll returns how far a key moves in a list that shows so many rows.
func scroll(key tea.KeyPressMsg, rows int) (by int, ok bool) {
	const far = 1 << 20
	by, ok = map[string]int{"up": -1, "down": 1, "pgup": -rows, "pgdown": rows, "home": -far, "end": far}[key.String()]
	return by, ok
}

func clamp(n, least, most int) int { return max(min(n, most), least) }
