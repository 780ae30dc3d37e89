package store

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// SetBanned bans a player or lifts the ban. Their connections hear of it.
func (s *Store) SetBanned(id rules.PlayerID, banned bool) error {
	return s.updatePlayer(id, `banned = $2`, banned)
}

// SetVoid takes a game off the leaderboards, or puts it back.
func (s *Store) SetVoid(id gamelog.ID, void bool) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		var player rules.PlayerID
		var size engine.Size
		err := tx.row(ctx, `UPDATE games SET void = $2, ranked = (NOT $2 AND mode = 'ladder' AND state = 'finished' AND hints = 0)
			WHERE id = $1 RETURNING player, size`, id, void).Scan(&player, (*sizeColumn)(&size))
		if err != nil {
			return err
		}
		return recount(ctx, tx, player, size)
	})
}
