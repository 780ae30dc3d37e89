package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// keptRevisions is how far behind a table may be, and still be caught up.
const keptRevisions = 4096

// Revision returns a number that rises whenever a leaderboard may have changed.
func (s *Store) Revision(ctx context.Context) (n int64, err error) {
	err = s.read.row(ctx, `SELECT n FROM revision`).Scan(&n)
	return n, err
}

// lockPlayer comes before reading what a player's rows on the leaderboards are made
// from. On SQLite the transaction has every lock already.
func lockPlayer(ctx context.Context, tx *runner, player rules.PlayerID) error {
	if !tx.backend.dialect().remote {
		return nil
	}
	return tx.exec(ctx, `SELECT 1 FROM players WHERE id = $1 FOR NO KEY UPDATE`, player)
}

// revise comes before any change to a player's rows on the leaderboards. It takes
// their lock, and has the change counted.
func revise(ctx context.Context, tx *runner, player rules.PlayerID) error {
	if tx.backend.dialect().remote {
		tx.revised = append(tx.revised, player)
		return lockPlayer(ctx, tx, player)
	}
	var n int64
	if err := tx.row(ctx, `UPDATE revision SET n = n + 1 RETURNING n`).Scan(&n); err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO revised (n, player) VALUES ($1, $2)`, n, player); err != nil || n%keptRevisions != 0 {
		return err
	}
	return tx.exec(ctx, `DELETE FROM revised WHERE n <= $1`, n-keptRevisions)
}

// commitRevised commits, and numbers the changes that revise has left to it. Every
// server needs the lock on the counter, so all of this is one message: PostgreSQL
// takes the lock and lets it go without waiting for us, who may be paused.
func commitRevised(ctx context.Context, tx *runner) error {
	slices.Sort(tx.revised)
	var players []string
	for _, player := range slices.Compact(tx.revised) {
		players = append(players, strconv.FormatInt(int64(player), 10))
	}
	if len(players) == 0 {
		return tx.exec(ctx, `COMMIT`)
	}
	return tx.exec(ctx, fmt.Sprintf(`SET LOCAL lock_timeout = 0;
		WITH r AS (UPDATE revision SET n = n + %[1]d RETURNING n)
		INSERT INTO revised (n, player) SELECT n - %[1]d + i, player FROM r, unnest('{%[2]s}'::bigint[]) WITH ORDINALITY AS p (player, i);
		DELETE FROM revised WHERE (SELECT n %% %[3]d < %[1]d FROM revision) AND n <= (SELECT n - %[3]d FROM revision);
		COMMIT`, len(players), strings.Join(players, ","), keptRevisions))
}

// revisedBetween returns, sorted, whose rows changed after one revision and up
// to another, if that is still known.
func (s *Store) revisedBetween(ctx context.Context, after, upTo int64) (players []rules.PlayerID, known bool, err error) {
	players, err = list(ctx, s.read, scanOne[rules.PlayerID], `SELECT player FROM revised WHERE n > $1 AND n <= $2 ORDER BY player`, after, upTo)
	known = int64(len(players)) == upTo-after
	return slices.Compact(players), known, err
}
