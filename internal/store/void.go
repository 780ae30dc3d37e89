package store

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// SetAllVoid takes all of a player's games off the leaderboards, or puts them
// back, and returns how many changed. It goes a slice at a time, so that other
// players' moves are not kept waiting.
func (s *Store) SetAllVoid(player rules.PlayerID, void bool) (games int, err error) {
	const slice = 2000
	for changed := slice; changed == slice && err == nil; games += changed {
		err = s.writer.do(func(ctx context.Context, tx *runner) error {
			ids, err := list(ctx, tx, scanOne[gamelog.ID], `UPDATE games
				SET void = $2, ranked = (NOT $2 AND mode = 'ladder' AND state = 'finished' AND hints = 0)
				WHERE id IN (SELECT id FROM games WHERE player = $1 AND void <> $2 LIMIT $3) RETURNING id`, player, void, slice)
			changed = len(ids)
			if err != nil || changed == 0 {
				return err
			}
			return recount(ctx, tx, player, engine.Ladder()...)
		})
	}
	return games, err
}
