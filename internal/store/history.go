package store

import (
	"context"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// A GameFilter selects games. Its zero value selects all.
type GameFilter struct {
	Player       PlayerID
	Names        Pattern
	Size         engine.Size
	State        gamelog.State
	Since, Until time.Time // bounds on the start; Until is not included

	// Reader keeps to that player's games, and those that are public on Today.
	Reader PlayerID
	Today  Day

	// After continues a list from one of its games, at the same cost however
	// far down that is.
	After *Game
}

func (f GameFilter) where() *where {
	w := new(where)
	if f.Player != 0 {
		w.and(`g.player = ?`, f.Player)
	}
	if condition, arg := f.Names.condition(); f.Names.IsName() {
		w.and(`g.player = (SELECT id FROM players WHERE `+condition+`)`, arg)
	} else if f.Names != "" && f.Names != "*" {
		w.and(`g.player IN (SELECT id FROM players WHERE `+condition+`)`, arg)
	}
	// With a player, "+ 0" and "|| ''" keep SQLite to that player's index.
	size, state := `g.size`, `g.state`
	if len(w.parts) > 0 {
		size, state = `g.size + 0`, `g.state || ''`
	}
	if f.Size != (engine.Size{}) {
		w.and(size+` = ?`, sizeColumn(f.Size))
	}
	if f.State == gamelog.Finished {
		w.and(state + ` = 'finished'`)
	} else if f.State != "" {
		w.and(state+` <> 'finished' AND `+state+` = ?`, f.State)
	}
	if !f.Since.IsZero() {
		w.and(`g.started_at >= ?`, timeColumn(f.Since))
	}
	if !f.Until.IsZero() {
		w.and(`g.started_at < ?`, timeColumn(f.Until))
	}
	if f.Reader != 0 {
		w.and(`(g.player + 0 = ? OR g.ranked OR `+dailyResult+` AND g.day < ?)`, f.Reader, f.Today)
	}
	if f.After != nil {
		w.and(`(g.started_at, g.id) < (?, ?)`, timeColumn(f.After.Started), f.After.ID)
	}
	return w
}

// Games returns up to limit games, newest first.
func (s *Store) Games(ctx context.Context, f GameFilter, limit int) ([]Game, error) {
	w := f.where()
	query := selectGames + w.String() + ` ORDER BY g.started_at DESC, g.id DESC LIMIT ` + w.arg(limit)
	return list(ctx, s.read, scanGame, query, w.args...)
}

// A Summary covers a player's finished ladder games at one size.
type Summary struct {
	Size    engine.Size
	Games   int
	Best    int
	Average float64
}

// Summaries returns one Summary for each size that a player has finished.
func (s *Store) Summaries(ctx context.Context, player PlayerID) ([]Summary, error) {
	return list(ctx, s.read, func(row scanner) (m Summary, err error) {
		err = row.Scan((*sizeColumn)(&m.Size), &m.Games, &m.Best, &m.Average)
		return m, err
	}, `SELECT size + 0, count(*), max(cleared), avg(cleared) FROM games
		WHERE player = $1 AND mode = 'ladder' AND state = 'finished' AND NOT void GROUP BY 1 ORDER BY 1`, player)
}
