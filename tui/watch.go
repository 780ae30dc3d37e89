package tui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A liveScreen lists the games being played, as they change.
type liveScreen struct {
	viewer rules.Viewer
	list   query.LiveList
	games  []rules.Game
	known  bool
	pagedList
}

func newLiveScreen(m *model, viewer rules.Viewer) *liveScreen {
	return &liveScreen{viewer: viewer, list: m.visit.Hub().Queries.FollowLiveGames(m.ctx, viewer, m.visit.Presence().WakeUp)}
}

func (s *liveScreen) close(*model) { s.list.Close() }

// load orders the list by name, and keeps the choice with its player, so that
// rows do not jump about as people move.
func (s *liveScreen) load(*model) {
	games, known := s.list.Latest()
	slices.SortStableFunc(games, func(a, b rules.Game) int { return cmp.Compare(a.Name, b.Name) })
	if len(s.games) > 0 {
		row := slices.IndexFunc(games, func(g rules.Game) bool { return g.Player == s.games[s.chosen].Player })
		if row >= 0 && (s.chosen >= len(games) || games[s.chosen].Player != games[row].Player) {
			s.chosen = row
		}
	}
	s.games, s.known, s.chosen = games, known, clamp(s.chosen, 0, len(games)-1)
}

func (s *liveScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd { return s.steer(m, s, key) }

func (s *liveScreen) count() int { return len(s.games) }

func (s *liveScreen) table(m *model, from, to int) wording.Table {
	return wording.Games(s.games[from:to], m.visit.Hub().Clock.Zone)
}

func (s *liveScreen) open(m *model) tea.Cmd {
	g := s.games[s.chosen]
	return m.open(event.WatchScreen{Viewer: s.viewer, Player: query.Watched{ID: g.Player, Name: g.Name}})
}

func (s *liveScreen) draw(m *model) page {
	p := page{title: m.look.bold.on("Being played"), keys: []keyHelp{{"Up/Down", "choose"}, {"Enter", "watch"}, {"Esc", "back"}}}
	empty := wording.NoLiveGames
	if !s.known {
		empty = waitingForStore
	}
	s.drawPage(m, &p, s, empty)
	return p
}

// A watchScreen follows one player from board to board.
type watchScreen struct {
	player query.Watched
	feed   query.Watch
	list   bool
}

func newWatchScreen(m *model, what event.WatchScreen) *watchScreen {
	m.visit.Presence().SetWatching(what.Player.ID)
	m.console.SetWatching(true)
	return &watchScreen{player: what.Player, list: what.List, feed: m.visit.Hub().Queries.Watch(m.ctx, what.Viewer, what.Player.ID, m.visit.Presence().WakeUp)}
}

func (s *watchScreen) close(m *model) {
	s.feed.Close()
	m.visit.Presence().SetWatching(0)
	m.console.SetWatching(false)
}

func (s *watchScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	if keyName(key) == "l" {
		s.list = !s.list
	}
	return m.leaveOn(key)
}

func (s *watchScreen) draw(m *model) page {
	l := m.look
	game, gone := s.feed.Latest()
	var p page
	switch {
	case game.Log.Game == 0:
		p.add(m, "")
		p.add(m, l.wrap(l.dim, "Waiting for a move in a game that you can watch.", m.width-2)...)
	case s.list:
		p = new(listView).draw(m, game.Position.Game)
	default:
		p = s.boardPage(m, game)
	}
	if gone {
		p.message = append(p.message, l.wrap("", s.player.Name+" has left.", m.width-2)...)
	}
	p.title, p.keys = l.bold.on("Watching")+" "+l.name(s.player.Name, 20), []keyHelp{{"l", "undo list"}, {"Esc", "stop watching"}}
	return p
}

func (s *watchScreen) boardPage(m *model, game query.LiveGame) page {
	l, now := m.look, game.Position
	y := m.layOut(now.Board().Size(), 4)
	p := m.boardPage(y, wording.GameLine(game.Log.Game, game.Log.Mode, now), &picture{squares: squaresOf(now.Board())}, func(rows int) []string {
		lines, _ := l.events(game.Log.Events, now.Events-1, y.panel, rows)
		return lines
	})
	switch now.State {
	case gamelog.Finished:
		p.message = l.wrap(l.good, wording.FinishLine(now), m.width-2)
	case gamelog.Abandoned:
		p.message = l.wrap("", "The game was abandoned.", m.width-2)
	}
	return p
}
