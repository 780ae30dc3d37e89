package store

import (
	"context"
	"errors"
	"time"

	"example.org/gridmatch/internal/rules"
)

// A match closes by the clock alone: from closes_at on, every move is refused.
// Settling is the tidying that follows, and whoever next reads the match does it.

// isDue reports whether a match is ready to settle. A race is ready early, once
// no racer is playing or about to.
func isDue(ctx context.Context, q *runner, m matchRow) (due bool, err error) {
	if m.state() == rules.MatchClosed {
		return true, nil
	}
	if m.Kind != rules.Race || m.Entries == 0 {
		return false, nil
	}
	err = q.row(ctx, `SELECT NOT EXISTS (SELECT 1 FROM entries e JOIN games g ON g.id = e.game WHERE e.code = $1 AND g.state || '' = 'playing')
		AND NOT EXISTS (SELECT 1 FROM `+presentWaiters+` WHERE w.code = $1)`, m.Code).Scan(&due)
	return due, err
}

func (s *Store) settle(code rules.MatchCode) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		m, err := lockMatch(ctx, tx, code)
		if err != nil || m.settled {
			return err
		}
		due, err := isDue(ctx, tx, m)
		if err != nil || !due {
			return err
		}
		if m.state() != rules.MatchClosed {
			m.Closes = m.Opens // which endEntries moves on, to just after the last racer finished
		}
		return endEntries(ctx, tx, m)
	})
}

const gamesOfMatch = `id IN (SELECT game FROM entries WHERE code = $1)`

// endEntries abandons the games that are still open, at the match's close. The
// caller holds the match's lock.
func endEntries(ctx context.Context, tx *runner, m matchRow) error {
	if m.settled {
		return nil
	}
	// This waits for moves that were let in before the close. Any that comes
	// later finds that its game has another event, and fails the fence.
	if err := tx.exec(ctx, `UPDATE games SET holder = holder WHERE `+gamesOfMatch+` AND state || '' = 'playing'`, m.Code); err != nil {
		return err
	}
	var last time.Time
	if err := tx.row(ctx, `SELECT max(played_at) FROM games WHERE `+gamesOfMatch, m.Code).Scan((*timeColumn)(&last)); err != nil {
		return err
	}
	if !last.Before(m.Closes) { // a move that raced an early close was counted, so the close comes after it
		m.Closes = last.Add(time.Millisecond)
	}
	for _, statement := range []string{
		`INSERT INTO events (game, seq, ms, action, square, cleared)
			SELECT id, events, $2 - started_at, 'abandon', '', cleared FROM games WHERE ` + gamesOfMatch + ` AND state || '' = 'playing'`,
		`UPDATE games SET state = 'abandoned', events = events + 1, played_at = $2 WHERE ` + gamesOfMatch + ` AND state || '' = 'playing'`,
		`UPDATE matches SET settled = TRUE, closes_at = $2 WHERE code = $1`,
	} {
		if err := tx.exec(ctx, statement, m.Code, timeColumn(m.Closes)); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `DELETE FROM waiters WHERE code = $1`, m.Code)
}

// SettleMatches ends the open games of every match whose time is up, and returns
// the time. Call it before listing games, and now and then.
func (s *Store) SettleMatches(ctx context.Context) (time.Time, error) {
	now, err := s.Now(ctx)
	if err != nil {
		return now, err
	}
	due, err := list(ctx, s.read, scanOne[rules.MatchCode], `SELECT code FROM matches WHERE NOT settled AND closes_at <= $1`, timeColumn(now))
	for _, code := range due {
		if err := s.settle(code); err != nil && !errors.Is(err, rules.ErrNotFound) {
			return now, err
		}
	}
	return now, err
}
