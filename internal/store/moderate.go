package store

import (
	"context"

	"example.org/gridmatch/internal/rules"
)

// SetBanned bans a player or lifts the ban. Their connections hear of it, and a
// ban signs their browsers out.
func (s *Store) SetBanned(id rules.PlayerID, banned bool) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := updatePlayer(ctx, tx, id, `banned = $2`, banned); err != nil || !banned {
			return err
		}
		return forgetBrowsers(ctx, tx, id)
	})
}
