package store

import (
	"context"
	"errors"
	"maps"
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
	Line  rules.ComputerLine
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
		err := tx.exec(ctx, `DELETE FROM matches WHERE owner = $1 AND kind = 'race'
			AND (opens_at IS NULL OR computer > 0 AND NOT EXISTS (SELECT 1 FROM entries WHERE code = matches.code))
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

func insertMatch(ctx context.Context, tx *runner, m NewMatch) error {
	err := tx.exec(ctx, `INSERT INTO matches (code, kind, title, class, section, board, size, par, created_at, common_start, duel, computer_line,
			public, length_ms, settled, rematch)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, FALSE, 0, FALSE, 0)`,
		m.Code, m.Kind, m.Title, nullIfZero(m.Class), linesColumn(m.Sections), boardColumn(m.Board), sizeColumn(m.Size), m.Par,
		timeColumn(m.Created), m.CommonStart, m.Duel, asJSON{timedMoves(m.Line)})
	if err != nil {
		return err
	}
	if err := updateMatch(ctx, tx, m.Match); err != nil || m.Owner == 0 {
		return err
	}
	if m.Seen {
		if err := recordLook(ctx, tx, m.Code, m.Owner); err != nil {
			return err
		}
	}
	if m.Kind == rules.Contest {
		return keepPlayer(ctx, tx, m.Owner) // or login would leave the match with no owner
	}
	if m.Follows != 0 {
		// The first code of an evening's races leads to the latest in one step.
		if err := tx.exec(ctx, `UPDATE matches SET rematch = $2 WHERE code = $1 OR (rematch <> 0 AND rematch = $1)`, m.Follows, m.Code); err != nil {
			return err
		}
	}
	if m.Lobby == 0 {
		return nil
	}
	return addWaiter(ctx, tx, m.Code, m.Owner, m.Lobby)
}

// updateMatch stores all that the rules can change in a match.
func updateMatch(ctx context.Context, tx *runner, m rules.Match) error {
	return tx.exec(ctx, `UPDATE matches SET owner = $2, public = $3, only_for = $4, computer = $5,
		opens_at = $6, due_at = $7, closes_at = $8, length_ms = $9, extra = $10 WHERE code = $1`,
		m.Code, nullIfZero(m.Owner), m.Public, asJSON{m.Only}, m.Computer,
		timeColumn(m.Opens), timeColumn(m.Due), timeColumn(m.Closes), m.Length.Milliseconds(), asJSON{m.Extra})
}

// retime locks a match, and stores the times that decide gives it.
func (s *Store) retime(code rules.MatchCode, decide func(context.Context, *runner, matchRow) (rules.Match, error)) error {
	var tried rules.Match // by an earlier try at this write, whose answer may have been lost
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		m, err := lockMatch(ctx, tx, code)
		if err != nil {
			return err
		}
		if tried.Code != 0 && m.Opens.Equal(tried.Opens) && m.Closes.Equal(tried.Closes) && m.Length == tried.Length && maps.Equal(m.Extra, tried.Extra) {
			return nil
		}
		next, err := decide(ctx, tx, m)
		if err != nil {
			return err
		}
		tried = next
		return updateMatch(ctx, tx, next)
	})
}

// StartMatch opens a waiting match. It refuses with ErrMatchStarted or ErrMatchClosed.
func (s *Store) StartMatch(code rules.MatchCode) error {
	return s.retime(code, func(ctx context.Context, tx *runner, m matchRow) (rules.Match, error) {
		waiting, err := countWaiters(ctx, tx, code, 0)
		if err != nil {
			return m.Match, err
		}
		return m.Started(waiting, m.now)
	})
}

// ExtendMatch gives some players more time or, if there are none, everybody.
// onlyEntrant is as for CloseMatch.
func (s *Store) ExtendMatch(code rules.MatchCode, by time.Duration, players []rules.PlayerID, onlyEntrant rules.PlayerID) error {
	return s.retime(code, func(ctx context.Context, tx *runner, m matchRow) (rules.Match, error) {
		if err := checkAlone(ctx, tx, code, onlyEntrant); err != nil {
			return m.Match, err
		}
		return m.Extended(by, players, m.now)
	})
}

// checkAlone returns ErrOthersEntered if anybody but player has entered. Zero
// stands for somebody who may act all the same.
func checkAlone(ctx context.Context, tx *runner, code rules.MatchCode, player rules.PlayerID) error {
	if player == 0 {
		return nil
	}
	var others bool
	err := tx.row(ctx, `SELECT EXISTS (SELECT 1 FROM entries WHERE code = $1 AND player <> $2 AND NOT withdrawn)`, code, player).Scan(&others)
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
	err := s.retime(code, func(ctx context.Context, tx *runner, m matchRow) (rules.Match, error) {
		if m.state() == rules.MatchClosed {
			return m.Match, nil
		}
		return m.ClosedAt(m.now), checkAlone(ctx, tx, code, onlyEntrant)
	})
	if err != nil {
		return err
	}
	return s.settle(code)
}

// DeleteMatch removes a match and its entries. Their games end, and stay with
// their players. onlyEntrant is as for CloseMatch. Unless the caller is sure, it
// refuses with ErrHasEntries if there are any.
func (s *Store) DeleteMatch(code rules.MatchCode, onlyEntrant rules.PlayerID, sure bool) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return deleteMatch(ctx, tx, code, onlyEntrant, sure) })
}

func deleteMatch(ctx context.Context, tx *runner, code rules.MatchCode, onlyEntrant rules.PlayerID, sure bool) error {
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
	if m.Entries > 0 && !sure {
		return rules.ErrHasEntries
	}
	if !m.settled {
		if err := closeMatch(ctx, tx, m); err != nil {
			return err
		}
	}
	return tx.exec(ctx, `DELETE FROM matches WHERE code = $1`, code)
}

// deleteClassMatches comes before the deletion of a class, which alone would
// leave the games of its matches open.
func deleteClassMatches(ctx context.Context, tx *runner, class rules.ClassID) error {
	codes, err := list(ctx, tx, scanOne[rules.MatchCode], `SELECT code FROM matches WHERE class = $1 ORDER BY code`, class)
	for _, code := range codes {
		if err := deleteMatch(ctx, tx, code, 0, true); err != nil {
			return err
		}
	}
	return err
}
