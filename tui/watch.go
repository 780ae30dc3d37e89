package tui

import (
	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

// A liveScreen lists the games being played.
type liveScreen struct {
	games  []rules.Game
	chosen int
}

func newLiveScreen(m *model) *liveScreen {
	s := &liveScreen{}
	s.load(m)
	return s
}

func (s *liveScreen) load(m *model) {
	var err error
	s.games, err = m.visit.LiveGames(m.ctx)
	s.chosen = clamp(s.chosen, 0, len(s.games)-1)
	m.fail(err)
}

func (s *liveScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	switch by, _ := scroll(key, m.bodyRows()); keyName(key) {
	case "enter":
		return s.open(m)
	case "space":
		s.load(m)
	default:
		s.chosen = clamp(s.chosen+by, 0, len(s.games)-1)
	}
	return m.leaveOn(key)
}

func (s *liveScreen) open(m *model) tea.Cmd {
	if len(s.games) > 0 {
		m.open(play.WatchScreen{Star: play.Star{ID: s.games[s.chosen].Player, Name: s.games[s.chosen].Name}})
	}
	return nil
}

func (s *liveScreen) draw(m *model) page {
	p := page{title: m.look.bold.on("Being played"), keys: []keyHelp{{"Up/Down", "choose"}, {"Enter", "watch"}, {"Space", "refresh"}, {"Esc", "back"}}}
	p.add(m, "")
	rows := max(m.bodyRows()-2, 1)
	first := s.chosen / rows * rows
	p.list(m, picker{
		table: m.visit.Hub().GamesTable(s.games[first:min(first+rows, len(s.games))]), chosen: s.chosen - first, empty: play.NoLiveGames,
		choose: func(row int) { s.chosen = first + row }, open: func() tea.Cmd { return s.open(m) },
	})
	return p
}

// A watchScreen follows one player from board to board.
type watchScreen struct{ star play.Star }

func newWatchScreen(m *model, star play.Star) *watchScreen {
	m.visit.Watch(m.ctx, star)
	m.console.SetWatching(true)
	return &watchScreen{star}
}

func (*watchScreen) close(m *model) {
	m.visit.StopWatching()
	m.console.SetWatching(false)
}

func (*watchScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd { return m.leaveOn(key) }

func (s *watchScreen) draw(m *model) page {
	l, live := m.look, m.visit.Live()
	var p page
	if now := live.Position; live.Log.Game == 0 {
		p.add(m, "")
		p.add(m, l.wrap(l.dim, "Waiting for a move in a game that you can watch.", m.width-2)...)
	} else {
		y := m.layOut(now.Board().Size(), 4)
		p = m.boardPage(y, play.GameLine(live.Log.Game, live.Log.Mode, now), &picture{squares: squaresOf(now.Board())}, func(rows int) []string {
			lines, _ := l.events(live.Log.Events, now.Events-1, y.panel, rows)
			return lines
		})
		switch now.State {
		case gamelog.Finished:
			p.message = l.wrap(l.good, play.FinishLine(now), m.width-2)
		case gamelog.Abandoned:
			p.message = l.wrap("", "The game was abandoned.", m.width-2)
		}
	}
	if live.Gone {
		p.message = append(p.message, l.wrap("", s.star.Name+" has left.", m.width-2)...)
	}
	p.title, p.keys = l.bold.on("Watching")+" "+l.fit(s.star.Name, 20), []keyHelp{{"Esc", "stop watching"}}
	return p
}
