package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"example.org/gridmatch/internal/rules"
)

// lockMatch makes servers take turns at a match, and reads it once it is this one's turn.
func lockMatch(ctx context.Context, tx *runner, code rules.MatchCode) (matchRow, error) {
	if err := tx.change(ctx, `UPDATE matches SET settled = settled WHERE code = $1`, code); err != nil {
		return matchRow{}, err
	}
	return findMatch(ctx, tx, code)
}

// A NewMatch is a match to be stored, and what goes with it.
type NewMatch struct {
	rules.Match
	Limited bool // its owner may have only MostUnclosed
	Seen    bool // its owner gave the board, and so does not rank
	// Follows is the race that this is a rematch of.
	Follows rules.MatchCode
	// Lobby is the owner's visit, if they wait for the match themselves.
	Lobby rules.VisitID
}

// CreateMatch stores a match and returns its code. If somebody else has just
// made the same rematch, it returns the code of theirs. It refuses with
// ErrIDTaken or ErrTooManyOpen.
func (s *Store) CreateMatch(m NewMatch) (code rules.MatchCode, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) (err error) {
		code, err = existingMatch(ctx, tx, m)
		if err != nil || code != 0 {
			return err
		}
		code = m.Code
		if err := makeRoom(ctx, tx, m); err != nil {
			return err
		}
		return insertMatch(ctx, tx, m)
	})
	return code, err
}

// existingMatch returns 0 if there is no match to take the place of m.
func existingMatch(ctx context.Context, tx *runner, m NewMatch) (rules.MatchCode, error) {
	same, err := findMatch(ctx, tx, m.Code)
	switch {
	case err == nil && same.Created.Equal(m.Created): // the answer to an earlier commit was lost
		return m.Code, nil
	case err == nil:
		return 0, rules.ErrIDTaken
	case !errors.Is(err, rules.ErrNotFound):
		return 0, err
	case m.Follows == 0:
		return 0, nil
	}
	old, err := lockMatch(ctx, tx, m.Follows)
	if err != nil {
		return 0, err
	}
	next, err := findMatch(ctx, tx, old.Rematch)
	if errors.Is(err, rules.ErrNotFound) || err == nil && next.state() == rules.MatchClosed {
		return 0, nil
	}
	return next.Code, err
}

// makeRoom applies the limit. A new race first takes the place of the owner's
// deserted lobbies, which would otherwise count against them for an hour.
func makeRoom(ctx context.Context, tx *runner, m NewMatch) error {
	if m.Owner == 0 {
		return nil
	}
	// The lock keeps two of the owner's connections from both taking the last place.
	if err := tx.change(ctx, `UPDATE players SET banned = banned WHERE id = $1`, m.Owner); err != nil {
		return err
	}
	if m.Kind == rules.Race {
		err := tx.exec(ctx, `DELETE FROM matches WHERE owner = $1 AND kind = 'race' AND opens_at IS NULL
			AND NOT EXISTS (SELECT 1 FROM `+presentWaiters+` WHERE w.code = matches.code AND w.visit <> $2)`, m.Owner, m.Lobby)
		if err != nil {
			return err
		}
	}
	var owned int
	if err := tx.row(ctx, `SELECT count(*) FROM matches m WHERE m.owner = $1 AND `+unclosed, m.Owner).Scan(&owned); err != nil {
		return err
	}
	if m.Limited && owned >= rules.MostUnclosed {
		return rules.ErrTooManyOpen
	}
	return nil
}

func nullIfZero[ID ~int64](id ID) sql.NullInt64 {
	return sql.NullInt64{Int64: int64(id), Valid: id != 0}
}

func insertMatch(ctx context.Context, tx *runner, m NewMatch) error {
	err := tx.exec(ctx, `INSERT INTO matches (code, kind, title, owner, class, section, public, board, size, par,
			created_at, opens_at, closes_at, length_ms, settled, rematch)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, FALSE, 0)`,
		m.Code, m.Kind, m.Title, nullIfZero(m.Owner), nullIfZero(m.Class), m.Section, m.Public, boardColumn(m.Board), sizeColumn(m.Size), m.Par,
		timeColumn(m.Created), timeColumn(m.Opens), timeColumn(m.Closes), m.Length.Milliseconds())
	if err == nil && m.Kind == rules.Contest && m.Owner != 0 {
		err = keepPlayer(ctx, tx, m.Owner) // or login would leave the match with no owner
	}
	if err == nil && m.Seen && m.Owner != 0 {
		err = recordLook(ctx, tx, m.Code, m.Owner)
	}
	if err == nil && m.Lobby != 0 {
		err = addWaiter(ctx, tx, m.Code, m.Owner, m.Lobby)
	}
	if err == nil && m.Follows != 0 {
		// The first code of an evening's races leads to the latest in one step.
		err = tx.exec(ctx, `UPDATE matches SET rematch = $2 WHERE code = $1 OR (rematch <> 0 AND rematch = $1)`, m.Follows, m.Code)
	}
	return err
}

// StartMatch opens a waiting match: after a countdown if anybody is waiting, and
// otherwise at once. It refuses with ErrMatchStarted or ErrMatchClosed.
func (s *Store) StartMatch(code rules.MatchCode) error {
	var started time.Time // by an earlier try at this write, whose answer was lost
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		m, err := lockMatch(ctx, tx, code)
		switch {
		case err != nil:
			return err
		case !started.IsZero() && m.Opens.Equal(started):
			return nil
		case m.state() == rules.MatchClosed:
			return rules.ErrMatchClosed
		case m.state() == rules.MatchOpen || m.CountingDown(m.now):
			return rules.ErrMatchStarted
		}
		waiting, err := countWaiters(ctx, tx, code, 0)
		if err != nil {
			return err
		}
		started = m.now
		if waiting > 0 && (m.Length > 0 || m.Closes.Sub(m.now) > rules.Countdown) {
			started = m.now.Add(rules.Countdown)
		}
		if m.Length > 0 {
			m.Closes = started.Add(m.Length)
		}
		return tx.exec(ctx, `UPDATE matches SET opens_at = $2, closes_at = $3, owner = $4 WHERE code = $1`,
			code, timeColumn(started), timeColumn(m.Closes), nullIfZero(m.Owner))
	})
}

// checkAlone returns ErrOthersEntered if anybody but player has entered. Zero
// stands for somebody who may act all the same.
func checkAlone(ctx context.Context, tx *runner, code rules.MatchCode, player rules.PlayerID) error {
	if player == 0 {
		return nil
	}
	var others bool
	err := tx.row(ctx, `SELECT EXISTS (SELECT 1 FROM entries WHERE code = $1 AND player <> $2)`, code, player).Scan(&others)
	if err == nil && others {
		return rules.ErrOthersEntered
	}
	return err
}

// CloseMatch closes a match now, unless it has closed. If onlyEntrant is not zero,
// it refuses with ErrOthersEntered once anybody else has entered.
func (s *Store) CloseMatch(code rules.MatchCode, onlyEntrant rules.PlayerID) error {
	// The time is committed first. Every server then refuses moves, and none
	// is still taking the locks that settling needs.
	err := s.writer.do(func(ctx context.Context, tx *runner) error {
		m, err := lockMatch(ctx, tx, code)
		if err != nil || m.state() == rules.MatchClosed {
			return err
		}
		if err := checkAlone(ctx, tx, code, onlyEntrant); err != nil {
			return err
		}
		if m.state() == rules.MatchWaiting {
			m.Opens = time.Time{}
		}
		return tx.exec(ctx, `UPDATE matches SET opens_at = $2, closes_at = $3 WHERE code = $1`, code, timeColumn(m.Opens), timeColumn(m.now))
	})
	if err != nil {
		return err
	}
	return s.settle(code)
}

// DeleteMatch removes a match and its entries. Their games end, and stay with
// their players. onlyEntrant is as for CloseMatch.
func (s *Store) DeleteMatch(code rules.MatchCode, onlyEntrant rules.PlayerID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return deleteMatch(ctx, tx, code, onlyEntrant) })
}

func deleteMatch(ctx context.Context, tx *runner, code rules.MatchCode, onlyEntrant rules.PlayerID) error {
	m, err := lockMatch(ctx, tx, code)
	if errors.Is(err, rules.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := checkAlone(ctx, tx, code, onlyEntrant); err != nil {
		return err
	}
	if m.state() != rules.MatchClosed {
		m.Closes = m.now
	}
	if err := endEntries(ctx, tx, m); err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM matches WHERE code = $1`, code)
}

// deleteClassMatches comes before the deletion of a class, which alone would
// leave the games of its matches open.
func deleteClassMatches(ctx context.Context, tx *runner, class rules.ClassID) error {
	codes, err := list(ctx, tx, scanOne[rules.MatchCode], `SELECT code FROM matches WHERE class = $1 ORDER BY code`, class)
	for _, code := range codes {
		if err := deleteMatch(ctx, tx, code, 0); err != nil {
			return err
		}
	}
	return err
}
