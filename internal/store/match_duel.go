package store

import (
	"context"
	"errors"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// SeekingDuels returns the duels in which somebody other than a player may still
// be waiting for a person, oldest first.
func (s *Store) SeekingDuels(ctx context.Context, player rules.PlayerID) ([]rules.MatchCode, error) {
	return list(ctx, s.read, scanOne[rules.MatchCode], `SELECT m.code FROM matches m WHERE `+seeking+` AND m.owner <> $1
		AND EXISTS (SELECT 1 FROM `+presentWaiters+` WHERE w.code = m.code) ORDER BY m.created_at, m.code`, player)
}

// SwapDuel moves a visit from its own duel to another's, and deletes its own. Two
// who ask at the same moment each make one, and whoever swaps first pairs them.
// It refuses with ErrDuelTaken if either has been paired.
func (s *Store) SwapDuel(own, other rules.MatchCode, v rules.Presence) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		for _, code := range []rules.MatchCode{min(own, other), max(own, other)} {
			if _, err := lockMatch(ctx, tx, code); err != nil && !errors.Is(err, rules.ErrNotFound) {
				return err
			}
		}
		m, err := findMatch(ctx, tx, own)
		switch {
		case errors.Is(err, rules.ErrNotFound): // the answer to an earlier commit was lost
		case err != nil:
			return err
		case !m.Seeking(m.now):
			return rules.ErrDuelTaken
		}
		if err := await(ctx, tx, other, v); err != nil {
			return err
		}
		return tx.exec(ctx, `DELETE FROM matches WHERE code = $1`, own)
	})
}

// ComputerDuels returns the latest duels that a player has entered against the
// computer, newest first. If they have ever seen one close, it is among them.
func (s *Store) ComputerDuels(ctx context.Context, player rules.PlayerID) ([]rules.MatchCode, error) {
	return list(ctx, s.read, scanOne[rules.MatchCode], `SELECT m.code FROM entries e JOIN matches m ON m.code = e.code
		WHERE e.player = $1 AND m.computer > 0 ORDER BY m.created_at DESC, m.code LIMIT $2`, player, rules.MostUnclosed+1)
}

func readComputerLine(ctx context.Context, q *runner, code rules.MatchCode) (line rules.ComputerLine, err error) {
	var moves []timedMove
	if err := q.row(ctx, `SELECT computer_line FROM matches WHERE code = $1`, code).Scan(asJSON{&moves}); err != nil {
		return nil, err
	}
	for _, move := range moves {
		line = append(line, move.event())
	}
	return line, nil
}

// A timedMove is one of the computer's events, as its match keeps it.
type timedMove struct {
	MS      int64          `json:"ms"`
	Do      gamelog.Action `json:"do"`
	Row     int            `json:"row"`
	Col     int            `json:"col"`
	Cleared int            `json:"cleared"`
}

func (m timedMove) event() gamelog.Event {
	return gamelog.Event{Elapsed: milliseconds(m.MS), Do: m.Do, At: engine.Square{Row: m.Row, Col: m.Col}, Cleared: m.Cleared}
}

func timedMoves(line rules.ComputerLine) (moves []timedMove) {
	for _, e := range line {
		moves = append(moves, timedMove{e.Elapsed.Milliseconds(), e.Do, e.At.Row, e.At.Col, e.Cleared})
	}
	return moves
}

// storeComputerGame makes the computer an entrant like any other, as its duel
// closes. Until then it has no game that could be looked at.
func storeComputerGame(ctx context.Context, tx *runner, m matchRow) error {
	if m.Computer == 0 || m.Entries == 0 {
		return nil
	}
	line, err := readComputerLine(ctx, tx, m.Code)
	if err != nil {
		return err
	}
	e := line.Entry(m.Match, m.Closes)
	// The key of a typed name has no capitals, so no command can name this player.
	err = tx.exec(ctx, `INSERT INTO players (id, name, name_key, size, reached, preferences, created_at) VALUES ($1, $2, $3, $4, $4, '{}', $5)
		ON CONFLICT DO NOTHING`, e.Player, e.Name, strings.ToUpper(e.Name), sizeColumn(m.Size), timeColumn(m.now))
	if err != nil {
		return err
	}
	game, err := insertEntry(ctx, tx, m.Match, rules.Presence{Player: e.Player}, m.Opens)
	if err != nil {
		return err
	}
	if err := insertEvents(ctx, tx, game, 0, line); err != nil {
		return err
	}
	err = tx.exec(ctx, `UPDATE games SET state = 'finished', cleared = $2, moves = $3, events = $4, played_at = $5, finished_at = $5 WHERE id = $1`,
		game, e.Cleared, len(line)-1, len(line), timeColumn(e.Played))
	if err != nil {
		return err
	}
	return setScore(ctx, tx, game, e.Score)
}
