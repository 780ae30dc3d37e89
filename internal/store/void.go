package store

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// updateVoid sets void to $2, and voided_by_pattern to $3. A game that is put
// back is ranked only if it would have been anyway.
const updateVoid = `UPDATE games SET void = $2, voided_by_pattern = ($2 AND $3),
	voided_at = CASE WHEN $2 AND void THEN voided_at WHEN $2 THEN (SELECT now FROM clock) END,
	ranked = (NOT $2 AND mode = 'ladder' AND state = 'finished' AND hints = 0) `

// SetVoid takes a game off the leaderboards, or puts it back.
func (s *Store) SetVoid(id gamelog.ID, void bool) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		var player rules.PlayerID
		var size engine.Size
		err := tx.row(ctx, updateVoid+`WHERE id = $1 RETURNING player, size`, id, void, false).Scan(&player, (*sizeColumn)(&size))
		if err != nil {
			return err
		}
		return recount(ctx, tx, player, size)
	})
}

// SetAllVoid takes all of a player's games off the leaderboards, or puts them
// back, and returns how many changed. A pattern puts back only what a pattern
// took off. It goes a slice at a time, so that other players' moves are not kept waiting.
func (s *Store) SetAllVoid(player rules.PlayerID, void, byPattern bool) (games int, err error) {
	const slice = 2000
	which := `void <> $2`
	if byPattern && !void {
		which = `voided_by_pattern`
	} else if !byPattern && void {
		which = `(NOT void OR voided_by_pattern)`
	}
	for changed := slice; changed == slice && err == nil; games += changed {
		err = s.writer.do(func(ctx context.Context, tx *runner) error {
			ids, err := list(ctx, tx, scanOne[gamelog.ID],
				updateVoid+`WHERE id IN (SELECT id FROM games WHERE player = $1 AND `+which+` LIMIT $4) RETURNING id`, player, void, byPattern, slice)
			changed = len(ids)
			if err != nil || changed == 0 {
				return err
			}
			return recount(ctx, tx, player, engine.Ladder()...)
		})
	}
	return games, err
}
