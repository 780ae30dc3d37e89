package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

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
	zone   *time.Location
	list   query.LiveList
	games  []rules.Game
	known  bool
	chosen int
}

func newLiveScreen(from source, viewer rules.Viewer) *liveScreen {
	return &liveScreen{viewer: viewer, zone: from.Clock.Zone, list: from.Queries.FollowLiveGames(from.ctx, viewer, from.wake)}
}

func (s *liveScreen) close() { s.list.Close() }

// load orders the list by name, and keeps the choice with its player, so that
// rows do not jump about as people move.
func (s *liveScreen) load(display) read { //nolint:unparam // as a loader
	games, known := s.list.Latest()
	slices.SortStableFunc(games, func(a, b rules.Game) int { return cmp.Compare(a.Name, b.Name) })
	if len(s.games) > 0 {
		row := slices.IndexFunc(games, func(g rules.Game) bool { return g.Player == s.games[s.chosen].Player })
		if row >= 0 && (s.chosen >= len(games) || games[s.chosen].Player != games[row].Player) {
			s.chosen = row
		}
	}
	s.games, s.known, s.chosen = games, known, clamp(s.chosen, 0, len(games)-1)
	return nil
}

func (s *liveScreen) key(key tea.KeyPressMsg, d display) request {
	if key.String() == "enter" && len(s.games) > 0 {
		return s.open()
	}
	by, _ := scroll(key, d.bodyRows())
	s.chosen = clamp(s.chosen+by, 0, len(s.games)-1)
	return backOn(key)
}

func (s *liveScreen) open() request {
	g := s.games[s.chosen]
	return event.WatchScreen{Viewer: s.viewer, Player: query.Watched{ID: g.Player, Name: g.Name}}
}

func (s *liveScreen) draw(d display) page {
	p := page{display: d, title: d.bold.on("Being played"), keys: []keyHelp{{"Up/Down", "choose"}, {"Enter", "watch"}, {"Esc", "back"}}}
	empty := wording.NoLiveGames
	if !s.known {
		empty = waitingForStore
	}
	p.add("")
	perPage := max(p.bodyRows()-2, 1)
	first := s.chosen / perPage * perPage
	p.list(picker{
		table:  wording.Games(s.games[first:min(first+perPage, len(s.games))], s.zone),
		chosen: s.chosen - first, empty: empty,
		choose: func(row int) { s.chosen = first + row }, open: s.open,
	})
	if len(s.games) > perPage {
		p.message = []string{d.dim.on(fmt.Sprintf("%d of %d", s.chosen+1, len(s.games)))}
	}
	return p
}

// A watchScreen follows one player from board to board.
type watchScreen struct {
	player query.Watched
	feed   query.Watch
	list   bool
}

func newWatchScreen(from source, what event.WatchScreen) *watchScreen {
	return &watchScreen{player: what.Player, list: what.List, feed: from.Queries.Watch(from.ctx, what.Viewer, what.Player.ID, from.wake)}
}

func (s *watchScreen) close() { s.feed.Close() }

func (s *watchScreen) watching() rules.PlayerID { return s.player.ID }

func (s *watchScreen) key(key tea.KeyPressMsg, _ display) request {
	if keyName(key) == "l" {
		s.list = !s.list
	}
	return backOn(key)
}

func (s *watchScreen) draw(d display) page {
	l := d.look
	game, gone := s.feed.Latest()
	p := page{display: d}
	switch {
	case game.Log.Game == 0:
		p.add("")
		p.add(l.wrap(l.dim, "Waiting for a move in a game that you can watch.", d.width-2)...)
	case s.list:
		p = new(listView).draw(d, game.Position.Game)
	default:
		p = s.boardPage(d, game)
	}
	if gone {
		p.message = append(p.message, l.wrap("", s.player.Name+" has left.", d.width-2)...)
	}
	p.title, p.keys = l.bold.on("Watching")+" "+l.name(s.player.Name, 20), []keyHelp{{"l", "undo list"}, {"Esc", "stop watching"}}
	return p
}

func (s *watchScreen) boardPage(d display, game query.LiveGame) page {
	l, now := d.look, game.Position
	y := d.layOut(now.Board().Size(), 4)
	p := d.boardPage(y, wording.GameLine(game.Log.Game, game.Log.Mode, now), &picture{squares: squaresOf(now.Board())}, func(rows int) []string {
		lines, _ := l.events(game.Log.Events, now.Events-1, y.panel, rows)
		return lines
	})
	switch now.State {
	case gamelog.Finished:
		p.message = l.wrap(l.good, wording.FinishLine(now), d.width-2)
	case gamelog.Abandoned:
		p.message = l.wrap("", "The game was abandoned.", d.width-2)
	}
	return p
}
