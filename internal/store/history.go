package store

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

func gamesWhere(f rules.GameFilter) *where {
	w := new(where)
	if f.Player != 0 {
		w.and(`g.player = ?`, f.Player)
	}
	condition, arg := nameCondition(f.Names)
	if f.Names.IsName() {
		w.and(`g.player = (SELECT id FROM players WHERE `+isPerson+` AND `+condition+`)`, arg)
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
	if f.Mode != "" {
		w.and(`g.mode = ?`, f.Mode)
	}
	if f.Class != 0 {
		w.and(`g.player IN (SELECT player FROM students WHERE class = ?)`, f.Class)
	}
	if f.Match != 0 {
		w.and(`g.id IN (SELECT game FROM entries WHERE code = ?)`, f.Match)
	}
	if f.After != nil {
		w.and(`(g.started_at, g.id) < (?, ?)`, timeColumn(f.After.Started), f.After.ID)
	}
	return w
}

// Games returns up to limit games, newest first. It leaves out those that a
// viewer plainly may not read on a day, so that rules.May has little to refuse.
func (s *Store) Games(ctx context.Context, viewer rules.Viewer, today rules.Day, f rules.GameFilter, limit int) ([]rules.Game, error) {
	w := gamesWhere(f)
	if !viewer.Admin {
		readable := `g.player + 0 = ` + w.arg(viewer.Player)
		if len(viewer.Students) > 0 {
			readable += ` OR g.player IN (` + pupilsOf(w.arg(viewer.Player)) + `)`
		}
		if !f.OwnOrTaught {
			readable += ` OR g.ranked OR ` + dailyResult + ` AND g.day < ` + w.arg(today)
		}
		w.and(`(` + readable + `)`)
	}
	query := selectGames + w.String() + ` ORDER BY g.started_at DESC, g.id DESC LIMIT ` + w.arg(limit)
	return list(ctx, s.read, scanGame, query, w.args...)
}

// Summaries returns one Summary for each size that a player has finished.
func (s *Store) Summaries(ctx context.Context, player rules.PlayerID) ([]rules.Summary, error) {
	return list(ctx, s.read, func(row scanner) (m rules.Summary, err error) {
		err = row.Scan((*sizeColumn)(&m.Size), &m.Games, &m.Best, &m.Average)
		return m, err
	}, `SELECT size + 0, count(*), max(cleared), avg(cleared) FROM games
		WHERE player = $1 AND mode = 'ladder' AND state = 'finished' AND NOT void GROUP BY 1 ORDER BY 1`, player)
}
