package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// An entry ends by the clock alone: from its player's end on, every move is refused.
// Settling is the tidying that follows, and whoever next reads the match does it.

const (
	openEntries = `entries e JOIN games g ON g.id = e.game AND g.state || '' = 'playing'`
	atTheBoard  = `EXISTS (SELECT 1 FROM visits WHERE id = g.holder AND game = g.id)`
)

// isOver reports whether a match has closed, or is a race that may close early.
func isOver(ctx context.Context, q *runner, m matchRow) (bool, error) {
	if m.Kind != rules.Race || m.state() != rules.MatchOpen {
		return m.state() == rules.MatchClosed, nil
	}
	var f rules.Field
	err := q.row(ctx, `SELECT EXISTS (SELECT 1 FROM `+openEntries+` WHERE e.code = $1 AND (e.gone_at IS NULL OR `+atTheBoard+`))
			OR EXISTS (SELECT 1 FROM `+presentWaiters+` WHERE w.code = $1),
		(SELECT max(e.gone_at) FROM `+openEntries+` WHERE e.code = $1 AND e.gone_at IS NOT NULL)`, m.Code).Scan(&f.Active, (*timeColumn)(&f.LastLeft))
	return err == nil && m.RaceOver(f, m.now), err
}

// needsSettling reports whether a match is over, or has an open game whose time is up.
func needsSettling(ctx context.Context, q *runner, m matchRow) (bool, error) {
	if m.settled {
		return false, nil
	}
	over, err := isOver(ctx, q, m)
	if err != nil || over || !m.TimeUpFor(0, m.now) {
		return over, err
	}
	playing, err := list(ctx, q, scanOne[rules.PlayerID], `SELECT e.player FROM `+openEntries+` WHERE e.code = $1`, m.Code)
	return slices.ContainsFunc(playing, func(p rules.PlayerID) bool { return m.TimeUpFor(p, m.now) }), err
}

func (s *Store) settle(code rules.MatchCode) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		m, err := lockMatch(ctx, tx, code)
		if err != nil || m.settled {
			return err
		}
		over, err := isOver(ctx, tx, m)
		switch {
		case err != nil:
			return err
		case over:
			return closeMatch(ctx, tx, m)
		}
		return endOverdue(ctx, tx, m)
	})
}

// closeMatch ends every open game, and makes the results final. The caller holds the match's lock.
func closeMatch(ctx context.Context, tx *runner, m matchRow) error {
	if m.state() != rules.MatchClosed {
		m.Match = m.ClosedAt(m.now)
	}
	if err := lockGames(ctx, tx, openGamesOf(m.Code)); err != nil {
		return err
	}
	var last time.Time
	err := tx.row(ctx, `SELECT max(g.played_at) FROM entries e JOIN games g ON g.id = e.game WHERE e.code = $1`, m.Code).Scan((*timeColumn)(&last))
	if err != nil {
		return err
	}
	if !last.Before(m.Closes) { // a move that raced an early close was counted, so the close comes after it
		m.now = last.Add(time.Millisecond)
		m.Match = m.ClosedAt(m.now)
	}
	if err := endOverdue(ctx, tx, m); err != nil {
		return err
	}
	if err := storeComputerGame(ctx, tx, m); err != nil {
		return err
	}
	err = tx.exec(ctx, `UPDATE matches SET settled = TRUE, due_at = $2, closes_at = $3 WHERE code = $1`, m.Code, timeColumn(m.Due), timeColumn(m.Closes))
	if err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM waiters WHERE code = $1`, m.Code)
}

// endOverdue abandons the open games of those whose time is up, each at its own end.
func endOverdue(ctx context.Context, tx *runner, m matchRow) error {
	if !m.TimeUpFor(0, m.now) {
		return nil
	}
	rest := openGamesOf(m.Code)
	for player := range m.Extra {
		if !m.TimeUpFor(player, m.now) {
			rest.and(`player <> ?`, player)
			continue
		}
		own := openGamesOf(m.Code)
		own.and(`player + 0 = ?`, player)
		if err := abandonGames(ctx, tx, own, m.EndOf(player)); err != nil {
			return err
		}
	}
	return abandonGames(ctx, tx, rest, m.EndOf(0))
}

func openGamesOf(code rules.MatchCode) *where {
	w := new(where)
	w.and(`id IN (SELECT game FROM entries WHERE code = ?) AND state || '' = 'playing'`, code)
	return w
}

// lockGames waits for moves that have been let in. Any that comes later finds
// that its game has another event, and fails the fence.
func lockGames(ctx context.Context, tx *runner, games *where) error {
	return tx.exec(ctx, `UPDATE games SET holder = holder`+games.String(), games.args...)
}

func abandonGames(ctx context.Context, tx *runner, games *where, at time.Time) error {
	if err := lockGames(ctx, tx, games); err != nil {
		return err
	}
	when := games.arg(timeColumn(at))
	when = `CASE WHEN played_at > ` + when + ` THEN played_at ELSE ` + when + ` END`
	err := tx.exec(ctx, `INSERT INTO events (game, seq, ms, action, square, cleared)
		SELECT id, events, `+when+` - started_at, 'abandon', '', cleared FROM games`+games.String(), games.args...)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE games SET state = 'abandoned', events = events + 1, played_at = `+when+games.String(), games.args...)
}

const racers = openEntries + ` WHERE e.code IN (SELECT code FROM matches WHERE NOT settled AND kind = 'race' AND opens_at <= $1)`

// noteWhoHasGone starts the clock on racers who have left their board, and stops
// it on those who are back. It needs no word from their server, which may have died.
func (s *Store) noteWhoHasGone(ctx context.Context, now time.Time) error {
	changed, err := list(ctx, s.read, scanOne[gamelog.ID], `SELECT e.game FROM `+racers+` AND (e.gone_at IS NULL) <> `+atTheBoard+` ORDER BY e.game`, timeColumn(now))
	if err != nil || len(changed) == 0 {
		return err
	}
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		for _, game := range changed {
			err := tx.exec(ctx, `UPDATE entries SET gone_at = (SELECT coalesce(entries.gone_at, $2) FROM games g WHERE g.id = $1 AND NOT `+atTheBoard+`)
				WHERE game = $1`, game, timeColumn(now))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// SettleMatches ends every open game whose time is up, and returns the time. Call
// it before listing games, and every second or so.
func (s *Store) SettleMatches(ctx context.Context) (time.Time, error) {
	now, err := s.Now(ctx)
	if err != nil {
		return now, err
	}
	if err := s.noteWhoHasGone(ctx, now); err != nil {
		return now, err
	}
	due, err := list(ctx, s.read, scanOne[rules.MatchCode], `SELECT code FROM matches WHERE NOT settled AND due_at <= $1
		UNION SELECT e.code FROM `+racers+` AND e.gone_at IS NOT NULL`, timeColumn(now))
	for _, code := range due {
		if _, err := s.currentMatch(ctx, code); err != nil && !errors.Is(err, rules.ErrNotFound) {
			return now, err
		}
	}
	return now, err
}
