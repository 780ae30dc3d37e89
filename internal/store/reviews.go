package store

import (
	"context"
	"encoding/json"
	"errors"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Review returns a game's stored review, or nil if nobody has asked for one.
func (s *Store) Review(ctx context.Context, game gamelog.ID) (review rules.Review, err error) {
	var verdicts []byte
	err = s.read.row(ctx, `SELECT verdicts FROM reviews WHERE game = $1`, game).Scan(&verdicts)
	if errors.Is(err, rules.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if json.Unmarshal(verdicts, &review) != nil {
		return nil, nil // a damaged review can be worked out again
	}
	return review, nil
}

// SetReview keeps a game's review, unless the game has been deleted meanwhile.
func (s *Store) SetReview(game gamelog.ID, review rules.Review) error {
	verdicts, _ := json.Marshal(review) // numbers always encode
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO reviews (game, verdicts) SELECT id, $2 FROM games WHERE id = $1
			ON CONFLICT (game) DO UPDATE SET verdicts = $2`, game, string(verdicts))
	})
}
