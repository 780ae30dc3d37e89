package query

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// A DailyResult is how a daily has gone for everybody, and for one player.
type DailyResult struct {
	rules.Daily
	Number int
	Scores rules.Scores
	// Own is the score of the player's game that counts, if Entered.
	Own     int
	Entered bool
	Streak  int
	// NextIn is how long after this was read the next daily comes.
	NextIn time.Duration
	// Yesterday says that yesterday had a daily of this size, and so has a solution.
	Yesterday bool
}

// Squares returns the score of a full clear.
func (d DailyResult) Squares() int { return d.Size.Rows * d.Size.Cols }

// Players returns how many have a score.
func (d DailyResult) Players() int { return d.Scores.Between(0, d.Squares()) }

// Beaten returns how many have a lower score than the player's.
func (d DailyResult) Beaten() int { return d.Scores.Between(0, d.Own-1) }

// DailyNumber returns a day's number, counted from the server's first day.
func (q *Queries) DailyNumber(ctx context.Context, day rules.Day) (int, error) {
	first, err := q.store.FirstDay(ctx, q.clock)
	if err != nil {
		return 0, err
	}
	return day.Number(first), nil
}

// DailyResult returns how a daily has gone so far. Scores give no move away, so anybody may ask.
func (q *Queries) DailyResult(ctx context.Context, player rules.PlayerID, daily rules.Daily) (d DailyResult, err error) {
	now := q.clock.Now()
	today := rules.DayOf(now)
	d = DailyResult{Daily: daily, NextIn: today.Add(1).Start(q.clock.Zone).Sub(now)}
	if d.Number, err = q.DailyNumber(ctx, daily.Day); err != nil {
		return d, err
	}
	if d.Scores, err = q.store.DailyScores(ctx, daily); err != nil {
		return d, err
	}
	if d.Streak, err = q.store.Streak(ctx, player, daily.Day); err != nil {
		return d, err
	}
	own, err := q.store.CountedDaily(ctx, player, daily.Day, daily.Size)
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return d, err
	}
	d.Own, d.Entered = own.CountedScore(), own.CountsForDaily()
	_, err = q.store.Daily(ctx, today.Add(-1), daily.Size)
	if errors.Is(err, rules.ErrNotFound) {
		return d, nil
	}
	d.Yesterday = err == nil
	return d, err
}

// A Solution is the solver's line on a past daily, as the log of a game that was never played.
type Solution struct {
	rules.Daily
	Number int
	Log    gamelog.Log
}

// DailySolution waits for the solver.
func (q *Queries) DailySolution(ctx context.Context, viewer rules.Viewer, daily rules.Daily) (Solution, error) {
	if daily.Day >= q.clock.Today() {
		return Solution{}, errors.New("a daily's solution is shown once its day has ended")
	}
	board, err := q.store.Daily(ctx, daily.Day, daily.Size)
	if errors.Is(err, rules.ErrNotFound) {
		return Solution{}, fmt.Errorf("nobody opened the %s daily on %s, so that day has no board at that size", daily.Size, daily.Day)
	} else if err != nil {
		return Solution{}, err
	}
	number, err := q.DailyNumber(ctx, daily.Day)
	if err != nil {
		return Solution{}, err
	}
	best, err := q.solver.Par(ctx, solver.Owner(viewer.Player), board)
	if err != nil {
		return Solution{}, err
	}
	log, err := logOf(gamelog.Header{Mode: gamelog.Daily, Board: board, Started: daily.Day.Start(q.clock.Zone)}, best.Moves)
	return Solution{daily, number, log}, err
}

// CheckNotDaily returns rules.ErrTodaysDaily for a board that is one of today's
// dailies, or plays like one.
func (q *Queries) CheckNotDaily(ctx context.Context, board engine.Board) error {
	daily, err := q.store.Daily(ctx, q.clock.Today(), rules.Extent(board))
	switch {
	case errors.Is(err, rules.ErrNotFound):
		return nil
	case err == nil && rules.SameBoard(daily, board):
		return rules.ErrTodaysDaily
	}
	return err
}
