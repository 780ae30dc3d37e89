package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// serve carries out what the top screen has asked for.
func (m *model) serve(r request) {
	switch r := r.(type) {
	case action.Action:
		events := m.visit.Do(r)
		if event.Has[event.Board](events) {
			m.popAll()
		}
		m.apply(events)
	case inPlace:
		// The screen shows the new value of a setting.
		m.apply(without[event.Chosen](m.visit.Do(r.do)))
	case event.Screen:
		m.open(r)
	case tab:
		m.openTab(r)
	case error:
		m.notes.last = note{err: r}
	case say:
		m.notes.last = note{text: r}
	case back:
		m.pop()
		m.quitting = m.atBoard() && m.visit.Status().Game.ID == 0
	case quit:
		m.quitting = true
	}
}

func without[E event.Event](events []event.Event) []event.Event {
	return slices.DeleteFunc(events, func(e event.Event) bool { _, is := e.(E); return is })
}

// hear shows the visit's news, which may end a wait.
func (m *model) hear() {
	events := m.visit.News()
	if m.notes.last.working && !m.visit.Status().Working {
		m.notes.last = note{}
	}
	if m.wait != nil && m.wait.read == nil && !m.visit.Blocked() {
		m.endWait(doneMsg{m.wait, func() error { m.apply(events); return nil }})
		return
	}
	// A slow answer must not cover a sign-in code, or take the keys of a password.
	if m.showsCode() || m.visit.Asking().IsQuestion() || m.wait != nil {
		events = without[event.Screen](events)
	}
	m.show(events)
}

// apply shows the answer to an action, and that the rest of it is on its way if so.
func (m *model) apply(events []event.Event) {
	m.show(events)
	switch {
	case m.visit.Blocked():
		m.wait = &wait{}
	case m.visit.Status().Working && m.notes.last.empty():
		m.notes.last.working = true
	}
}

func (m *model) show(events []event.Event) {
	m.takeNote(events)
	if load := m.game.follow(events, m.atBoard()); load != nil {
		m.cmds = append(m.cmds, load)
	}
	for _, e := range events {
		switch e := e.(type) {
		case event.Left:
			m.leave(e.Err)
		case event.ToBoard:
			m.popAll()
		case event.Lobby, event.Entered, event.Standings, event.ProjectorScreen:
			m.openMatch(e)
		case event.Screen:
			m.open(e)
		}
	}
	if ask := m.visit.Asking(); !ask.InLobby() && !ask.IsQuestion() {
		m.setLobby(nil)
	}
	if event.Has[event.CodeMade](events) || event.Has[event.Identity](events) {
		m.showCode()
	}
}

// showCode is a message under a board that the player has to themselves, and anywhere else a step of its own.
func (m *model) showCode() {
	status := m.visit.Status()
	switch {
	case status.Code == "" || m.showsCode():
	case m.atBoard() && m.game.ending == nil && !status.Game.Rules().InMatch:
		m.notes.last.code = status.Code
	default:
		m.push(codeScreen{code: status.Code, name: status.Player.Name})
	}
}

func (m *model) leave(err error) {
	status := m.visit.Status()
	if err != nil || status.Code == "" {
		m.ended, m.quitting = err, true
		return
	}
	m.push(codeScreen{code: status.Code, name: status.Player.Name, last: true})
}

func (m *model) open(what event.Screen) {
	queries, player := m.source.Queries, m.visit.Status().Player.ID
	switch what := what.(type) {
	case event.MatchesScreen:
		m.game.dropEnding()
		m.push(newRaceScreen(what))
	case event.MoreScreen:
		m.serve(wording.ErrNoMore)
	case event.HelpScreen:
		if what.Topic != "" {
			m.serve(say(prompt.Explain(what.Topic)))
			return
		}
		m.push(&helpScreen{})
	case event.SettingsScreen:
		m.push(&settingsScreen{visit: m.visit, noColour: m.console.Traits().NoColor})
	case event.HistoryScreen:
		m.push(&historyScreen{list: newGameList(queries, m.source.Clock, what.Viewer, rules.GameFilter{Player: what.Viewer.Player})})
	case event.BrowseScreen:
		m.push(&browseScreen{list: newGameList(queries, m.source.Clock, what.Viewer, what.Filter), rights: m.source.followRights(what.Viewer)})
	case event.TopScreen:
		m.push(newTopScreen(m.source, player, what.Leaderboard))
	case event.RatingsScreen:
		top := newTopScreen(m.source, player, m.visit.Status().Leaderboard())
		top.puzzles = true
		m.push(top)
	case event.SolutionScreen:
		m.push(newSolutionScreen(what.Solution))
	case event.LiveScreen:
		m.push(newLiveScreen(m.source, what.Viewer))
	case event.WatchScreen:
		m.push(newWatchScreen(m.source, what))
	case event.ReplayScreen:
		// A review takes the place of the replay that asked for it.
		if old, ok := m.top().(*replayScreen); ok && old.Log.Game == what.Record.Log.Game {
			m.pop()
		}
		m.push(newReplayScreen(m.source, what))
	case event.BetterScreen:
		m.push(newBetterScreen(what))
	case event.ListScreen:
		m.game.dropEnding() // the list is the next game's
		m.push(&listScreen{visit: m.visit})
	case event.ShareScreen:
		glyphs := wording.ASCII
		if m.display.unicode {
			glyphs = wording.Emoji
		}
		share := &shareScreen{m.source.Share(what.Result, glyphs)}
		m.cmds = append(m.cmds, tea.SetClipboard(share.text()))
		m.push(share)
	default:
		m.serve(fmt.Errorf("the full screen cannot show a %T", what))
	}
}

// openMatch shows one of a match's screens, in place of whatever else is open,
// since a match does not wait.
func (m *model) openMatch(what event.Event) {
	if m.leaving() {
		return
	}
	m.popAll()
	m.game.dropEnding()
	line := promptLine{visit: m.visit, clock: m.source.Clock}
	switch what := what.(type) {
	case event.Entered:
		m.game.input = editor{}
	case event.Lobby:
		m.setLobby(newLobbyScreen(m.source, line, match.Listed{Match: what.Results.Match, Now: what.Results.Now}))
	case event.Standings:
		m.visit.Do(action.None{}) // this screen keeps moves from the board, so the seat need not
		// What was half typed as the match closed is the start of this screen's line.
		line.input, m.game.input = m.game.input, editor{}
		m.push(newStandingsScreen(m.source, line, what.Results))
	case event.ProjectorScreen:
		m.push(newProjectorScreen(m.source, what.Match))
	}
}
