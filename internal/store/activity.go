package store

import (
	"context"
	"time"

	"example.org/gridmatch/internal/rules"
)

// isPerson leaves the computer out of a list of players.
const isPerson = `id > 0`

// Seen notes that a player is here, without waiting for the disk. If the write
// fails, their last move still says roughly when they were.
func (s *Store) Seen(player rules.PlayerID, now time.Time) {
	s.writer.submit(&job{done: func(error) {}, write: func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `UPDATE players SET seen_at = $2 WHERE id = $1`, player, timeColumn(now))
	}})
}

// Activities returns up to limit players, by name, from after a name on. It
// keeps to those that match a pattern and, unless it is zero, are in a class.
func (s *Store) Activities(ctx context.Context, names rules.Pattern, class rules.ClassID, after string, limit int) ([]rules.Activity, error) {
	w := new(where)
	w.and(`name_key > ?`, rules.NameKey(after))
	w.and(isPerson)
	if names != "" {
		condition, arg := nameCondition(names)
		w.and(condition, arg)
	}
	if class != 0 {
		w.and(`id IN (SELECT player FROM students WHERE class = ?)`, class)
	}
	query := `SELECT id, name, banned, seen_at,
		(SELECT count(*) FROM games g WHERE g.player = p.id), (SELECT max(played_at) FROM games g WHERE g.player = p.id)
		FROM players p` + w.String() + ` ORDER BY name_key LIMIT ` + w.arg(limit)
	return list(ctx, s.read, func(row scanner) (a rules.Activity, err error) {
		var played time.Time
		err = row.Scan(&a.Player, &a.Name, &a.Banned, (*timeColumn)(&a.LastSeen), &a.Games, (*timeColumn)(&played))
		if played.After(a.LastSeen) {
			a.LastSeen = played
		}
		return a, err
	}, query, w.args...)
}
