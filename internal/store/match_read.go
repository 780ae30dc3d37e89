package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// presentWaiters are those whose connection is still there.
const presentWaiters = `waiters w JOIN visits v ON v.id = w.visit AND v.player = w.player`

// matchOwner passes a race to the next racer without a write, so that it also
// happens when the owner's server dies.
const matchOwner = `coalesce(CASE WHEN m.kind = 'race' AND m.opens_at IS NULL THEN
	(SELECT w.player FROM ` + presentWaiters + ` WHERE w.code = m.code ORDER BY w.turn LIMIT 1) END, m.owner, 0)`

const selectMatches = `SELECT m.code, m.kind, m.title, ` + matchOwner + `, coalesce((SELECT name FROM players WHERE id = ` + matchOwner + `), ''),
	coalesce(m.class, 0), m.section, m.only_for, m.public, m.duel, m.computer, m.board, m.size, m.par,
	m.created_at, m.opens_at, m.due_at, m.closes_at, m.length_ms, m.extra, m.common_start, m.rematch,
	(SELECT count(*) FROM entries WHERE code = m.code AND NOT withdrawn), m.settled, (SELECT now FROM clock) FROM matches m`

// A matchRow is a match, and the time at which it was read.
type matchRow struct {
	rules.Match
	settled bool
	now     time.Time
}

func (m matchRow) state() rules.MatchState { return m.State(m.now) }

func scanMatch(row scanner) (m matchRow, err error) {
	err = row.Scan(&m.Code, &m.Kind, &m.Title, &m.Owner, &m.OwnerName,
		&m.Class, (*linesColumn)(&m.Sections), asJSON{&m.Only}, &m.Public, &m.Duel, &m.Computer, (*boardColumn)(&m.Board), (*sizeColumn)(&m.Size), &m.Par,
		(*timeColumn)(&m.Created), (*timeColumn)(&m.Opens), (*timeColumn)(&m.Due), (*timeColumn)(&m.Closes), (*durationColumn)(&m.Length),
		asJSON{&m.Extra}, &m.CommonStart, &m.Rematch, &m.Entries, &m.settled, (*timeColumn)(&m.now))
	if m.settled && m.now.Before(m.Closes) { // a clock that is put back reopens nothing
		m.now = m.Closes
	}
	return m, err
}

func scanMatchAlone(row scanner) (rules.Match, error) {
	m, err := scanMatch(row)
	return m.Match, err
}

func findMatch(ctx context.Context, q *runner, code rules.MatchCode) (matchRow, error) {
	return scanMatch(q.row(ctx, selectMatches+` WHERE m.code = $1`, code))
}

func readClock(ctx context.Context, q *runner) (now time.Time, err error) {
	err = q.row(ctx, `SELECT now FROM clock`).Scan((*timeColumn)(&now))
	return now, err
}

// Now returns the time by the database's clock, which is the one that matches keep.
func (s *Store) Now(ctx context.Context) (time.Time, error) { return readClock(ctx, s.read) }

// Match returns a match and the time, or ErrNotFound.
func (s *Store) Match(ctx context.Context, code rules.MatchCode) (rules.Match, time.Time, error) {
	m, err := s.currentMatch(ctx, code)
	return m.Match, m.now, err
}

// currentMatch first ends the games whose time is up. That waits for any move still
// being committed, so the results of a closed match never change.
func (s *Store) currentMatch(ctx context.Context, code rules.MatchCode) (matchRow, error) {
	m, err := findMatch(ctx, s.read, code)
	if err != nil {
		return m, err
	}
	due, err := needsSettling(ctx, s.read, m)
	if err != nil || !due {
		return m, err
	}
	if s.settle(code) != nil {
		return m, nil //nolint:nilerr // a database that takes no writes takes no moves, so it can still be read
	}
	return findMatch(ctx, s.read, code)
}

// Results returns a match with its entries ranked, or ErrNotFound.
func (s *Store) Results(ctx context.Context, code rules.MatchCode) (rules.Results, error) {
	m, err := s.currentMatch(ctx, code)
	if err != nil {
		return rules.Results{}, err
	}
	entries, err := readEntries(ctx, s.read, m)
	if err != nil {
		return rules.Results{}, err
	}
	var lobby []rules.Waiter
	switch {
	case m.state() == rules.MatchWaiting:
		lobby, err = readLobby(ctx, s.read, m)
	case m.Computer != 0 && !m.settled && !slices.ContainsFunc(entries, func(e rules.Entry) bool { return e.Computer() != 0 }):
		var line rules.ComputerLine
		line, err = readComputerLine(ctx, s.read, code)
		entries = append(entries, line.Entry(m.Match, m.now))
	}
	return rules.NewResults(m.Match, m.now, entries, lobby), err
}

func readLobby(ctx context.Context, q *runner, m matchRow) ([]rules.Waiter, error) {
	lobby, err := list(ctx, q, func(row scanner) (w rules.Waiter, err error) {
		err = row.Scan(&w.Player, &w.Name)
		return w, err
	}, `SELECT w.player, v.name FROM `+presentWaiters+` WHERE w.code = $1 ORDER BY w.turn`, m.Code)
	if m.Computer != 0 && !m.Seeking(m.now) {
		lobby = append(lobby, rules.Waiter{Player: m.Computer.Player(), Name: m.Computer.Name()})
	}
	return lobby, err
}

func readEntries(ctx context.Context, q *runner, m matchRow) ([]rules.Entry, error) {
	looked, err := list(ctx, q, scanOne[rules.PlayerID], `SELECT player FROM match_looks WHERE code = $1 ORDER BY player`, m.Code)
	if err != nil {
		return nil, err
	}
	entries := make([]rules.Entry, 0, m.Entries)
	var e rules.Entry
	var state gamelog.State
	var void bool
	into := []any{&e.Player, &e.Name, &e.Game, &e.Cleared, (*durationColumn)(&e.Took), &state, &void, &e.Undos, (*timeColumn)(&e.Started), (*timeColumn)(&e.Played)}
	err = q.each(ctx, func(row scanner) error {
		err := row.Scan(into...)
		e.Status, e.Score = rules.StatusOf(state, void, m.TimeUpFor(e.Player, m.now)), m.Timed(e.Score, e.Started)
		_, e.Looked = slices.BinarySearch(looked, e.Player)
		entries = append(entries, e)
		return err
	}, `SELECT e.player, p.name, e.game, e.best, e.best_ms, g.state, g.void, g.undos, g.started_at, g.played_at
		FROM entries e JOIN games g ON g.id = e.game JOIN players p ON p.id = e.player WHERE e.code = $1 AND NOT e.withdrawn`, m.Code)
	return entries, err
}

// Pace returns every score that an entry's game has had.
func (s *Store) Pace(ctx context.Context, game gamelog.ID) (rules.Pace, error) {
	firsts, err := list(ctx, s.read, func(row scanner) (first rules.Score, err error) {
		err = row.Scan(&first.Cleared, (*durationColumn)(&first.Took))
		return first, err
	}, `SELECT cleared, min(ms) FROM events WHERE game = $1 GROUP BY cleared ORDER BY min(seq)`, game)
	var pace rules.Pace
	best := 0
	for _, first := range firsts {
		if first.Cleared > best {
			pace, best = append(pace, first), first.Cleared
		}
	}
	return pace, err
}

// MostCleared returns the best score that a game has had.
func (s *Store) MostCleared(ctx context.Context, game gamelog.ID) (cleared int, err error) {
	err = s.read.row(ctx, `SELECT coalesce((SELECT best FROM entries WHERE game = $1), (SELECT max(cleared) FROM events WHERE game = $1), 0)`, game).Scan(&cleared)
	return cleared, err
}

// AllMatches returns every match, newest first.
func (s *Store) AllMatches(ctx context.Context) ([]rules.Match, error) {
	return list(ctx, s.read, scanMatchAlone, selectMatches+` ORDER BY m.created_at DESC, m.code`)
}

// MatchesOf returns, newest first, the matches that a player owns, has entered
// or has waited for, and those of the classes that they teach or are in.
func (s *Store) MatchesOf(ctx context.Context, player rules.PlayerID) ([]rules.Match, error) {
	return list(ctx, s.read, scanMatchAlone, selectMatches+` WHERE m.code IN (
			SELECT code FROM matches WHERE owner = $1
			UNION SELECT code FROM entries WHERE player = $1
			UNION SELECT code FROM waiters WHERE player = $1
			UNION SELECT x.code FROM students s JOIN matches x ON x.class = s.class WHERE s.player = $1
			UNION SELECT x.code FROM teachers t JOIN matches x ON x.class = t.class WHERE t.player = $1
		) ORDER BY m.created_at DESC, m.code`, player)
}

// MatchesAwaiting returns the matches that have not closed and that a player has
// not entered, of those that they have waited for and those of their classes.
func (s *Store) MatchesAwaiting(ctx context.Context, player rules.PlayerID) ([]rules.Match, error) {
	return list(ctx, s.read, scanMatchAlone, selectMatches+` WHERE m.code IN (
			SELECT code FROM waiters WHERE player = $1
			UNION SELECT x.code FROM students s JOIN matches x ON x.class = s.class WHERE s.player = $1
		) AND `+unclosed+` AND NOT EXISTS (SELECT 1 FROM entries WHERE code = m.code AND player = $1)
		ORDER BY m.created_at, m.code`, player)
}

const unclosed = `NOT m.settled AND (m.closes_at IS NULL OR m.closes_at > (SELECT now FROM clock))`

// seeking narrows matches down to those that Match.Seeking would.
var seeking = fmt.Sprintf(`m.duel AND m.public AND m.created_at > (SELECT now FROM clock) - %d`, rules.DuelSearch.Milliseconds())

// PublicLobbies returns the newest public races and duels in which somebody is waiting.
func (s *Store) PublicLobbies(ctx context.Context, limit int) ([]rules.Match, error) {
	return list(ctx, s.read, scanMatchAlone, selectMatches+` WHERE `+unclosed+` AND m.public AND (m.opens_at IS NULL OR `+seeking+`)
		AND EXISTS (SELECT 1 FROM `+presentWaiters+` WHERE w.code = m.code) ORDER BY m.created_at DESC, m.code LIMIT $1`, limit)
}

// EntryGame returns the game of a player's entry, or ErrNotFound.
func (s *Store) EntryGame(ctx context.Context, code rules.MatchCode, player rules.PlayerID) (rules.Game, error) {
	return findEntryGame(ctx, s.read, code, player)
}

func findEntryGame(ctx context.Context, q *runner, code rules.MatchCode, player rules.PlayerID) (rules.Game, error) {
	return scanGame(q.row(ctx, selectGames+` WHERE g.id = (SELECT game FROM entries WHERE code = $1 AND player = $2)`, code, player))
}

// MatchAccess returns how a player stands to the match of a game.
func (s *Store) MatchAccess(ctx context.Context, game gamelog.ID, player rules.PlayerID) (a rules.MatchAccess, err error) {
	err = s.read.row(ctx, `SELECT m.code, NOT (`+unclosed+`),
			EXISTS (SELECT 1 FROM entries WHERE code = m.code AND player = $2),
			EXISTS (SELECT 1 FROM teachers WHERE class = m.class AND player = $2)
		FROM entries e JOIN matches m ON m.code = e.code WHERE e.game = $1`, game, player).Scan(&a.Code, &a.Closed, &a.Entrant, &a.Teacher)
	if errors.Is(err, rules.ErrNotFound) {
		return rules.MatchAccess{Closed: true}, nil // a game outlives its match
	}
	return a, err
}

// CompetesOn reports whether a player has entered a match on a board, and it has not closed.
func (s *Store) CompetesOn(ctx context.Context, player rules.PlayerID, board engine.Board) (competes bool, err error) {
	err = s.read.row(ctx, `SELECT EXISTS (SELECT 1 FROM entries e JOIN matches m ON m.code = e.code
		WHERE e.player = $1 AND m.board = $2 AND `+unclosed+`)`, player, boardColumn(board)).Scan(&competes)
	return competes, err
}
