package store

import (
	"context"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// dailyResult selects the games that stand in a daily's table, as
// Game.CountsForDaily does.
const dailyResult = `g.counted AND g.state = 'finished' AND g.hints = 0 AND NOT g.void`

// Daily returns a day's board, or ErrNotFound if nobody has asked for it yet.
func (s *Store) Daily(ctx context.Context, day rules.Day, size engine.Size) (engine.Board, error) {
	return readDaily(ctx, s.read, day, size)
}

func readDaily(ctx context.Context, q *runner, day rules.Day, size engine.Size) (board engine.Board, err error) {
	err = q.row(ctx, `SELECT board FROM dailies WHERE day = $1 AND size = $2`, day, sizeColumn(size)).Scan((*boardColumn)(&board))
	return board, err
}

// OfferDaily makes offer a day's board unless it has one, and returns the board
// that stands.
func (s *Store) OfferDaily(day rules.Day, offer engine.Board) (board engine.Board, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		err := tx.exec(ctx, `INSERT INTO dailies (day, size, board) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, day, sizeColumn(offer.Size()), boardColumn(offer))
		if err == nil {
			board, err = readDaily(ctx, tx, day, offer.Size())
		}
		return err
	})
	return board, err
}

// CountedDaily returns a player's game that counts for a daily, or ErrNotFound.
func (s *Store) CountedDaily(ctx context.Context, player rules.PlayerID, day rules.Day, size engine.Size) (rules.Game, error) {
	return scanGame(s.read.row(ctx, selectGames+` WHERE g.counted AND g.player = $1 AND g.day = $2 AND g.size = $3`, player, day, sizeColumn(size)))
}

// Streak returns a player's streak on a day. A daily of any size adds to it.
func (s *Store) Streak(ctx context.Context, player rules.PlayerID, today rules.Day) (int, error) {
	days, err := list(ctx, s.read, scanOne[rules.Day],
		`SELECT DISTINCT g.day FROM games g WHERE g.player = $1 AND `+dailyResult+` AND g.day <= $2 ORDER BY g.day DESC`, player, today)
	return rules.Streak(days, today), err
}

// DailyScores returns how many players got each score on a daily.
func (s *Store) DailyScores(ctx context.Context, daily rules.Daily) (rules.Scores, error) {
	scores := rules.Scores{}
	return scores, s.read.each(ctx, func(row scanner) error {
		var score, players int
		err := row.Scan(&score, &players)
		scores[score] = players
		return err
	}, `SELECT coalesce(g.in_time, g.cleared), count(*) FROM games g WHERE `+dailyResult+` AND g.day = $1 AND g.size = $2 GROUP BY 1`,
		daily.Day, sizeColumn(daily.Size))
}

// firstDay is stored, so that deleting players does not renumber the dailies.
const firstDay Setting = "first_day"

// FirstDay returns the first day on which anybody played.
func (s *Store) FirstDay(ctx context.Context, clock rules.Clock) (rules.Day, error) {
	day, err := s.Setting(ctx, firstDay)
	if err != nil || day != "" {
		return rules.Day(day), err
	}
	var first time.Time
	err = s.read.row(ctx, `SELECT coalesce(min(started_at), $1) FROM games`, timeColumn(clock.Now())).Scan((*timeColumn)(&first))
	if err != nil {
		return "", err
	}
	day, err = s.SetOnce(firstDay, string(rules.DayOf(first.In(clock.Zone))))
	return rules.Day(day), err
}

// MarkLate notes a counted daily's score before it is played on after its day
// has ended. That score is the one that stands in the day's table.
func (s *Store) MarkLate(id gamelog.ID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `UPDATE games SET in_time = cleared WHERE id = $1 AND state = 'playing' AND in_time IS NULL`, id)
	})
}

// DailiesEntered returns the dailies of a day on which a player has a counted game.
func (s *Store) DailiesEntered(ctx context.Context, player rules.PlayerID, day rules.Day) ([]rules.Daily, error) {
	return list(ctx, s.read, func(row scanner) (d rules.Daily, err error) {
		err = row.Scan(&d.Day, (*sizeColumn)(&d.Size))
		return d, err
	}, `SELECT day, size FROM games WHERE counted AND player = $1 AND day = $2`, player, day)
}
