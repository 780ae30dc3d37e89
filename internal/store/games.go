package store

import (
	"context"
	"fmt"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

const selectGames = `SELECT g.id, g.player, (SELECT name FROM players WHERE id = g.player), g.mode, g.board, g.size, g.squares,
	g.chosen, g.day, g.counted, g.state, g.cleared, g.moves, g.undos, g.hints, g.events, g.void, g.ranked,
	g.started_at, g.played_at, g.finished_at, g.in_time IS NOT NULL, coalesce(g.in_time, 0), g.redos, g.unpriced FROM games g`

func scanGame(row scanner) (g rules.Game, err error) {
	err = row.Scan(&g.ID, &g.Player, &g.Name, &g.Mode, (*boardColumn)(&g.Board), (*sizeColumn)(&g.Size), &g.Squares,
		&g.Chosen, &g.Day, &g.Counted, &g.State, &g.Cleared, &g.Moves, &g.Undos, &g.Hints, &g.Events, &g.Void, &g.Ranked,
		(*timeColumn)(&g.Started), (*timeColumn)(&g.Played), (*timeColumn)(&g.Finished), &g.Late, &g.InTime, &g.Redos, &g.Unpriced)
	return g, err
}

// Game returns the game with an ID, or ErrNotFound.
func (s *Store) Game(ctx context.Context, id gamelog.ID) (rules.Game, error) {
	return scanGame(s.read.row(ctx, selectGames+` WHERE g.id = $1`, id))
}

// Log returns a game's log, up to the point at which g was read.
func (s *Store) Log(ctx context.Context, g rules.Game) (gamelog.Log, error) {
	if g.Board == (engine.Board{}) {
		return gamelog.Log{}, fmt.Errorf("the stored board of game %s is damaged", g.ID)
	}
	events, err := s.Events(ctx, g, 0)
	return gamelog.Log{Header: g.Header(), Events: events}, err
}

// Events returns a game's events after the first skip, up to the point at which
// g was read.
func (s *Store) Events(ctx context.Context, g rules.Game, skip int) ([]gamelog.Event, error) {
	return readEvents(ctx, s.read, g.ID, skip, g.Events)
}

func readEvents(ctx context.Context, q *runner, id gamelog.ID, from, to int) ([]gamelog.Event, error) {
	return list(ctx, q, func(row scanner) (e gamelog.Event, err error) {
		var ms int64
		var square string
		err = row.Scan(&ms, &e.Do, &square, &e.Cleared)
		e.Elapsed = time.Duration(ms) * time.Millisecond
		if e.Do == gamelog.Move {
			var damaged error
			e.At, damaged = engine.ParseSquare(square)
			if damaged != nil {
				e.At = engine.Square{Row: 25, Col: 25} // off every board, so the replay stops here
			}
		}
		return e, err
	}, `SELECT ms, action, square, cleared FROM events WHERE game = $1 AND seq >= $2 AND seq < $3 ORDER BY seq`, id, from, to)
}

// OpenGames returns a player's most recently played games that have not ended.
// An empty mode means any.
func (s *Store) OpenGames(ctx context.Context, player rules.PlayerID, mode gamelog.Mode) ([]rules.Game, error) {
	return list(ctx, s.read, scanGame, selectGames+` WHERE g.player = $1 AND g.state = 'playing' AND $2 IN ('', g.mode)
		ORDER BY g.played_at DESC, g.started_at DESC LIMIT 50`, player, mode)
}
