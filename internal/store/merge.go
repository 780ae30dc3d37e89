package store

import (
	"context"
	"errors"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// Merge gives a guest's games and progress to the player whom they have signed
// in as, and removes the guest. None of the guest's dailies counts any longer.
//
// It does nothing, and returns false, if the guest is no longer a throwaway:
// another connection may have named them since this one last looked.
func (s *Store) Merge(guest rules.Player, into rules.PlayerID) (merged bool, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		// An update, so that it locks the row against a rename on another server.
		err := tx.change(ctx, `UPDATE players SET throwaway = TRUE WHERE id = $1 AND throwaway AND NOT banned`, guest.ID)
		if errors.Is(err, rules.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		if err := tx.exec(ctx, `UPDATE games SET player = $2, counted = FALSE, merged = TRUE WHERE player = $1`, guest.ID, into); err != nil {
			return err
		}
		if err := tx.exec(ctx, `UPDATE players SET size = $2, reached = $3 WHERE id = $1 AND reached < $3`,
			into, sizeColumn(guest.Size), sizeColumn(guest.Reached)); err != nil {
			return err
		}
		if err := deletePlayer(ctx, tx, guest.ID); err != nil {
			return err
		}
		merged = true
		return recount(ctx, tx, into, engine.Ladder()...)
	})
	return merged && err == nil, err
}
