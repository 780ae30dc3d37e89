package store

import (
	"cmp"
	"context"
	"errors"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// A merit packs the order of the leaderboard into one number, lowest first: 8
// bits for squares not cleared, 14 for undos, and 41 for the time of finishing.
type merit int64

const (
	clearedShift = 55
	undosShift   = 41
	meritEpoch   = 1_577_836_800_000 // 2020, in milliseconds, which lasts until 2089
)

// tallyShifts cut merits into ever finer buckets: by score, by undos, and by
// twelve days. A rank is then a few short sums, however many players there are.
var tallyShifts = [...]int{clearedShift, undosShift, 30}

func meritOf(s rules.Standing) merit {
	ms := min(max(s.Finished.UnixMilli()-meritEpoch, 0), 1<<undosShift-1)
	return merit(int64(255-s.Cleared)<<clearedShift | int64(min(s.Undos, 1<<14-1))<<undosShift | ms)
}

func byBest(a, b rules.Standing) int {
	return cmp.Or(cmp.Compare(meritOf(a), meritOf(b)), cmp.Compare(a.Game, b.Game))
}

// addStandings adds two standings of one player. Either may be the zero Standing.
func addStandings(s, other rules.Standing) rules.Standing {
	games, total := s.Games+other.Games, s.Total+other.Total
	if s.Games == 0 || other.Games > 0 && byBest(other, s) < 0 {
		s = other
	}
	s.Games, s.Total = games, total
	return s
}

const (
	standingColumns = `SELECT g.player, (SELECT name FROM players WHERE id = g.player), g.size, g.id, coalesce(g.in_time, g.cleared), g.squares, g.undos, g.finished_at, `
	standingsJoin   = `s.games, s.total FROM standings s CROSS JOIN games g`
	selectStandings = standingColumns + standingsJoin + ` WHERE g.id = s.game`
	// selectResults gives each game as a standing of its own.
	selectResults = standingColumns + `1, coalesce(g.in_time, g.cleared) FROM games g`
)

func scanStanding(row scanner) (s rules.Standing, err error) {
	err = row.Scan(&s.Player, &s.Name, (*sizeColumn)(&s.Size), &s.Game, &s.Cleared, &s.Squares, &s.Undos,
		(*timeColumn)(&s.Finished), &s.Games, &s.Total)
	return s, err
}

// count adds a newly ranked game to its player's standing.
func count(ctx context.Context, tx *runner, g rules.Game) error {
	if err := revise(ctx, tx, g.Player); err != nil {
		return err
	}
	old, err := scanStanding(tx.row(ctx, selectStandings+` AND s.player = $1 AND s.size = $2`, g.Player, sizeColumn(g.Size)))
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return err
	}
	return setStanding(ctx, tx, g.Player, g.Size,
		addStandings(old, rules.Standing{Game: g.ID, Cleared: g.Cleared, Undos: g.Undos, Finished: g.Finished, Games: 1, Total: g.Cleared}))
}

// recount works a player's standings out afresh from their games.
func recount(ctx context.Context, tx *runner, player rules.PlayerID, sizes ...engine.Size) error {
	if err := revise(ctx, tx, player); err != nil {
		return err
	}
	standings, err := standingsFromGames(ctx, tx, player)
	for _, size := range sizes {
		if err == nil {
			err = setStanding(ctx, tx, player, size, standings[size])
		}
	}
	return err
}

func standingsFromGames(ctx context.Context, q *runner, player rules.PlayerID) (map[engine.Size]rules.Standing, error) {
	standings := map[engine.Size]rules.Standing{}
	return standings, q.each(ctx, func(row scanner) error {
		result, err := scanStanding(row)
		standings[result.Size] = addStandings(standings[result.Size], result)
		return err
	}, selectResults+` WHERE g.player = $1 AND g.ranked`, player)
}

// setStanding removes the row if s has no games.
func setStanding(ctx context.Context, tx *runner, player rules.PlayerID, size engine.Size, s rules.Standing) error {
	var old merit
	err := tx.row(ctx, `DELETE FROM standings WHERE player = $1 AND size = $2 RETURNING merit`, player, sizeColumn(size)).Scan(&old)
	had, has := err == nil, s.Games > 0
	if errors.Is(err, rules.ErrNotFound) {
		err = nil
	}
	if err == nil && has {
		err = tx.exec(ctx, `INSERT INTO standings VALUES ($1, $2, $3, $4, $5, $6)`, player, sizeColumn(size), s.Game, meritOf(s), s.Games, s.Total)
	}
	if had && has && old == meritOf(s) {
		return err
	}
	if err == nil && had {
		err = tally(ctx, tx, size, old, -1)
	}
	if err == nil && has {
		err = tally(ctx, tx, size, meritOf(s), +1)
	}
	return err
}

func tally(ctx context.Context, tx *runner, size engine.Size, m merit, players int) error {
	for _, shift := range tallyShifts {
		if err := tx.exec(ctx, `INSERT INTO tallies VALUES ($1, $2, $3, $4)
			ON CONFLICT (size, shift, bucket) DO UPDATE SET players = tallies.players + $4`, sizeColumn(size), shift, m>>shift, players); err != nil {
			return err
		}
	}
	return nil
}

// rankOf returns a standing's place on the all-time table by best game.
func rankOf(ctx context.Context, q *runner, s rules.Standing) (rank int, err error) {
	w, m, floor := new(where), meritOf(s), merit(0)
	query, size := `SELECT 1`, w.arg(sizeColumn(s.Size))
	for _, shift := range tallyShifts {
		query += ` + (SELECT coalesce(sum(players), 0) FROM tallies WHERE size = ` + size + ` AND shift = ` + w.arg(shift) +
			` AND bucket >= ` + w.arg(floor>>shift) + ` AND bucket < ` + w.arg(m>>shift) + `)`
		floor = m >> shift << shift
	}
	query += ` + (SELECT count(*) FROM standings WHERE size = ` + size + ` AND merit >= ` + w.arg(floor) +
		` AND (merit, game) < (` + w.arg(m) + `, ` + w.arg(s.Game) + `))`
	err = q.row(ctx, query, w.args...).Scan(&rank)
	return rank, err
}
