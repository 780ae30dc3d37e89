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

// Delete erases a player with their keys, games and leaderboard rows.
func (s *Store) Delete(id rules.PlayerID) error {
	err := s.writer.do(func(ctx context.Context, tx *runner) error { return deletePlayer(ctx, tx, id) })
	if scrub := s.backend.dialect().scrub; err == nil && scrub != "" {
		_ = s.read.exec(context.Background(), scrub) // if it is busy now, later writes overwrite the same bytes
	}
	return err
}

func deletePlayer(ctx context.Context, tx *runner, id rules.PlayerID) error {
	if err := tx.exec(ctx, `DELETE FROM players WHERE id = $1`, id); err != nil {
		return err
	}
	if err := recount(ctx, tx, id, engine.Ladder()...); err != nil {
		return err
	}
	return nudge(ctx, tx, id)
}
