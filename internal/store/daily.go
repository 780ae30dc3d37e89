package store

import (
	"context"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// dailyResult selects the games that stand in a daily's table.
const dailyResult = `g.counted AND g.state = 'finished' AND g.hints = 0 AND NOT g.void`

// CountsForDaily is dailyResult in Go.
func (g Game) CountsForDaily() bool {
	return g.Counted && g.State == gamelog.Finished && g.Hints == 0 && !g.Void
}

// Daily returns a day's board, or ErrNotFound if nobody has asked for it yet.
func (s *Store) Daily(ctx context.Context, day Day, size engine.Size) (engine.Board, error) {
	return readDaily(ctx, s.read, day, size)
}

func readDaily(ctx context.Context, q *runner, day Day, size engine.Size) (board engine.Board, err error) {
	err = q.row(ctx, `SELECT board FROM dailies WHERE day = $1 AND size = $2`, day, sizeColumn(size)).Scan((*boardColumn)(&board))
	return board, err
}

// OfferDaily makes offer a day's board unless it has one, and returns the board
// that stands.
func (s *Store) OfferDaily(day Day, offer engine.Board) (board engine.Board, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		err := tx.exec(ctx, `INSERT INTO dailies VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, day, sizeColumn(offer.Size()), boardColumn(offer))
		if err == nil {
			board, err = readDaily(ctx, tx, day, offer.Size())
		}
		return err
	})
	return board, err
}

// CountedDaily returns a player's game that counts for a daily, or ErrNotFound.
func (s *Store) CountedDaily(ctx context.Context, player PlayerID, day Day, size engine.Size) (Game, error) {
	return scanGame(s.read.row(ctx, selectGames+` WHERE g.counted AND g.player = $1 AND g.day = $2 AND g.size = $3`, player, day, sizeColumn(size)))
}

// Streak returns for how many days in a row a player has finished a daily of
// any size. A streak that reached yesterday is still alive.
func (s *Store) Streak(ctx context.Context, player PlayerID, today Day) (int, error) {
	days, err := list(ctx, s.read, scanOne[Day],
		`SELECT DISTINCT g.day FROM games g WHERE g.player = $1 AND `+dailyResult+` AND g.day <= $2 ORDER BY g.day DESC`, player, today)
	if len(days) == 0 || days[0] < today.previous() {
		return 0, err
	}
	streak := 1
	for streak < len(days) && days[streak] == days[streak-1].previous() {
		streak++
	}
	return streak, nil
}

func (d Day) previous() Day {
	t, _ := time.Parse(time.DateOnly, string(d)) // days are only made by DayOf
	return DayOf(t.AddDate(0, 0, -1))
}
