package store

import (
	"context"
	"slices"

	"example.org/gridmatch/internal/rules"
)

// keptRevisions is how far behind a table may be, and still be caught up.
const keptRevisions = 4096

// Revision returns a number that rises whenever a leaderboard may have changed.
func (s *Store) Revision(ctx context.Context) (n int64, err error) {
	err = s.read.row(ctx, `SELECT n FROM revision`).Scan(&n)
	return n, err
}

// lockLeaderboards comes before reading what a player's rows are made from. On
// SQLite the transaction has every lock already.
func lockLeaderboards(ctx context.Context, tx *runner) error {
	if !tx.backend.dialect().remote {
		return nil
	}
	return tx.exec(ctx, `SELECT n FROM revision FOR UPDATE`)
}

// revise comes before any change to a player's rows on the leaderboards, since
// its row lock is what makes servers take turns at them.
func revise(ctx context.Context, tx *runner, player rules.PlayerID) error {
	var n int64
	if err := tx.row(ctx, `UPDATE revision SET n = n + 1 RETURNING n`).Scan(&n); err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO revised (n, player) VALUES ($1, $2)`, n, player); err != nil || n%keptRevisions != 0 {
		return err
	}
	return tx.exec(ctx, `DELETE FROM revised WHERE n <= $1`, n-keptRevisions)
}

// revisedBetween returns, sorted, whose rows changed after one revision and up
// to another, if that is still known.
func (s *Store) revisedBetween(ctx context.Context, after, upTo int64) (players []rules.PlayerID, known bool, err error) {
	players, err = list(ctx, s.read, scanOne[rules.PlayerID], `SELECT player FROM revised WHERE n > $1 AND n <= $2 ORDER BY player`, after, upTo)
	known = int64(len(players)) == upTo-after
	return slices.Compact(players), known, err
}
