package store

import (
	"context"

	"example.org/gridmatch/internal/gamelog"
)

// SetEarlier records that a game is a retry of another.
func (s *Store) SetEarlier(game, earlier gamelog.ID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO retries (game, earlier) SELECT id, $2 FROM games WHERE id = $1 ON CONFLICT DO NOTHING`, game, earlier)
	})
}

// Earlier returns the game that one is a retry of, or ErrNotFound.
func (s *Store) Earlier(ctx context.Context, game gamelog.ID) (earlier gamelog.ID, err error) {
	err = s.read.row(ctx, `SELECT earlier FROM retries WHERE game = $1`, game).Scan(&earlier)
	return earlier, err
}
