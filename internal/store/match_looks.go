package store

import (
	"context"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// RecordLook notes that a player is about to see another's entry. Unless their
// own has ended or the match has closed, they will not rank.
func (s *Store) RecordLook(ctx context.Context, code rules.MatchCode, player rules.PlayerID) error {
	var harmless bool
	err := s.read.row(ctx, `SELECT EXISTS (SELECT 1 FROM match_looks WHERE code = $1 AND player = $2)
		OR EXISTS (SELECT 1 FROM entries e JOIN games g ON g.id = e.game WHERE e.code = $1 AND e.player = $2 AND g.state <> 'playing')
		OR NOT EXISTS (SELECT 1 FROM matches m WHERE m.code = $1 AND `+unclosed+`)`, code, player).Scan(&harmless)
	if err != nil || harmless {
		return err
	}
	return s.writer.do(func(ctx context.Context, tx *runner) error { return recordLook(ctx, tx, code, player) })
}

func recordLook(ctx context.Context, tx *runner, code rules.MatchCode, player rules.PlayerID) error {
	return tx.exec(ctx, `INSERT INTO match_looks (code, player) SELECT code, $2 FROM matches WHERE code = $1 ON CONFLICT DO NOTHING`, code, player)
}

// CarryLooks is for a connection that signs in as another player. That player has
// now seen whatever boards the first one had, and does not rank on any that
// they had not already entered themselves. Where they had, they were cut off and
// came back as a guest, so the guest's entry is withdrawn if it is still open.
func (s *Store) CarryLooks(from, to rules.PlayerID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := withdrawStrays(ctx, tx, from, to); err != nil {
			return err
		}
		return tx.exec(ctx, `INSERT INTO match_looks (code, player)
			SELECT m.code, $2 FROM matches m JOIN (
				SELECT e.code, g.started_at AS seen_at FROM entries e JOIN games g ON g.id = e.game WHERE e.player = $1
				UNION ALL SELECT l.code, x.created_at FROM matches x JOIN match_looks l ON l.code = x.code AND l.player = $1 WHERE NOT x.settled
			) AS seen ON seen.code = m.code
			WHERE `+unclosed+` AND NOT EXISTS (SELECT 1 FROM entries e JOIN games g ON g.id = e.game
				WHERE e.code = m.code AND e.player = $2 AND g.started_at <= seen.seen_at)
			ON CONFLICT DO NOTHING`, from, to)
	})
}

// withdrawStrays keeps the entries' rows, which are what keep their games secret.
func withdrawStrays(ctx context.Context, tx *runner, guest, player rules.PlayerID) error {
	strays, err := list(ctx, tx, scanOne[gamelog.ID], `SELECT e.game FROM `+openEntries+` JOIN matches m ON m.code = e.code
		JOIN entries own ON own.code = e.code AND own.player = $2 AND NOT own.withdrawn
		JOIN games earlier ON earlier.id = own.game AND earlier.started_at <= g.started_at
		WHERE e.player = $1 AND e.player <> $2 AND m.class IS NULL AND `+unclosed, guest, player)
	if err != nil {
		return err
	}
	now, err := readClock(ctx, tx)
	if err != nil {
		return err
	}
	for _, game := range strays {
		stray := new(where)
		stray.and(`id = ? AND state = 'playing'`, game)
		if err := abandonGames(ctx, tx, stray, now); err != nil {
			return err
		}
		if err := tx.exec(ctx, `UPDATE entries SET withdrawn = TRUE WHERE game = $1`, game); err != nil {
			return err
		}
	}
	return nil
}
