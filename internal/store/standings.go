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

func meritOf(s *rules.Standing) merit {
	ms := min(max(s.Finished.UnixMilli()-meritEpoch, 0), 1<<undosShift-1)
	return merit(int64(255-s.Cleared)<<clearedShift | int64(min(s.Undos, 1<<14-1))<<undosShift | ms)
}

func byBest(a, b *rules.Standing) int {
	return cmp.Or(cmp.Compare(meritOf(a), meritOf(b)), cmp.Compare(a.Game, b.Game))
}

// addStandings adds two standings of one player. Either may be the zero Standing.
func addStandings(s, other rules.Standing) rules.Standing {
	games, total := s.Games+other.Games, s.Total+other.Total
	if s.Games == 0 || other.Games > 0 && byBest(&other, &s) < 0 {
		s = other
	}
	s.Games, s.Total = games, total
	return s
}

// Each of these selects what scanStanding reads.
const (
	gameScore   = `coalesce(g.in_time, g.cleared)`
	gameColumns = `SELECT g.player, (SELECT name FROM players WHERE id = g.player), g.size, g.id, ` + gameScore + `, g.squares, g.undos, g.finished_at, `

	// selectStandings needs the condition g.id = s.game. SQLite keeps a CROSS JOIN's order.
	selectStandings = gameColumns + `s.games, s.total, 0, 0, NULL FROM standings s CROSS JOIN games g`
	// selectResults gives each game as a standing of its own.
	selectResults = gameColumns + `1, ` + gameScore + `, 0, 0, NULL FROM games g`
	selectForms   = `SELECT f.player, (SELECT name FROM players WHERE id = f.player), f.size,
		coalesce(g.id, 0), coalesce(g.cleared, 0), coalesce(g.squares, 0), coalesce(g.undos, 0), g.finished_at,
		coalesce(s.games, 0), coalesce(s.total, 0), f.tenths, f.games, f.latest
		FROM forms f LEFT JOIN standings s ON s.player = f.player AND s.size = f.size LEFT JOIN games g ON g.id = s.game`
)

func scanStanding(row scanner) (s rules.Standing, err error) {
	err = row.Scan(&s.Player, &s.Name, (*sizeColumn)(&s.Size), &s.Game, &s.Cleared, &s.Squares, &s.Undos,
		(*timeColumn)(&s.Finished), &s.Games, &s.Total, &s.Form.Tenths, &s.Form.Games, (*timeColumn)(&s.Form.Latest))
	return s, err
}

// count adds a newly ranked game to its player's standing.
func count(ctx context.Context, tx *runner, g rules.Game) error {
	if err := revise(ctx, tx, g.Player); err != nil {
		return err
	}
	old, err := scanStanding(tx.row(ctx, selectStandings+` WHERE g.id = s.game AND s.player = $1 AND s.size = $2`, g.Player, sizeColumn(g.Size)))
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return err
	}
	result := rules.Standing{Game: g.ID, Cleared: g.Cleared, Undos: g.Undos, Finished: g.Finished, Games: 1, Total: g.Cleared}
	return setStanding(ctx, tx, g.Player, g.Size, addStandings(old, result))
}

// recount works a player's standings and form out afresh from their games.
func recount(ctx context.Context, tx *runner, player rules.PlayerID, sizes ...engine.Size) error {
	if err := revise(ctx, tx, player); err != nil {
		return err
	}
	standings, err := standingsFromGames(ctx, tx, player)
	if err != nil {
		return err
	}
	for _, size := range sizes {
		if err := setStanding(ctx, tx, player, size, standings[size]); err != nil {
			return err
		}
		if err := refreshForm(ctx, tx, player, size); err != nil {
			return err
		}
	}
	return refreshRating(ctx, tx, player)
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
	if s.Games == 0 {
		return tx.exec(ctx, `DELETE FROM standings WHERE player = $1 AND size = $2`, player, sizeColumn(size))
	}
	return tx.exec(ctx, `INSERT INTO standings (player, size, game, merit, games, total) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (player, size) DO UPDATE SET game = $3, merit = $4, games = $5, total = $6`,
		player, sizeColumn(size), s.Game, meritOf(&s), s.Games, s.Total)
}
