package store

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// updateVoid sets void to $2. A game that is put back is ranked only if it would have been anyway.
const updateVoid = `UPDATE games SET void = $2, ranked = (NOT $2 AND mode = 'ladder' AND state = 'finished' AND hints = 0) `

// SetVoid takes a game off the leaderboards, or puts it back.
func (s *Store) SetVoid(id gamelog.ID, void bool) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		var player rules.PlayerID
		var size engine.Size
		err := tx.row(ctx, updateVoid+`WHERE id = $1 RETURNING player, size`, id, void).Scan(&player, (*sizeColumn)(&size))
		if err != nil {
			return err
		}
		return recount(ctx, tx, player, size)
	})
}

// SetAllVoid takes all of a player's games off the leaderboards, or puts them
// back, and returns how many changed. It goes a slice at a time, so that other
// players' moves are not kept waiting.
func (s *Store) SetAllVoid(player rules.PlayerID, void bool) (games int, err error) {
	const slice = 2000
	for changed := slice; changed == slice && err == nil; games += changed {
		err = s.writer.do(func(ctx context.Context, tx *runner) error {
			ids, err := list(ctx, tx, scanOne[gamelog.ID],
				updateVoid+`WHERE id IN (SELECT id FROM games WHERE player = $1 AND void <> $2 LIMIT $3) RETURNING id`, player, void, slice)
			changed = len(ids)
			if err != nil || changed == 0 {
				return err
			}
			return recount(ctx, tx, player, engine.Ladder()...)
		})
	}
	return games, err
}
