package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Await puts a visit in a match's lobby, or refuses with ErrMatchFull.
func (s *Store) Await(code rules.MatchCode, v rules.Presence) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := tx.change(ctx, `UPDATE matches SET settled = settled WHERE code = $1`, code); err != nil {
			return err
		}
		others, err := countWaiters(ctx, tx, code, v.Player)
		if err != nil {
			return err
		}
		if others >= rules.MostEntrants {
			return rules.ErrMatchFull
		}
		return addWaiter(ctx, tx, code, v.Player, v.ID)
	})
}

func countWaiters(ctx context.Context, q *runner, code rules.MatchCode, except rules.PlayerID) (n int, err error) {
	err = q.row(ctx, `SELECT count(*) FROM `+presentWaiters+` WHERE w.code = $1 AND w.player <> $2`, code, except).Scan(&n)
	return n, err
}

// addWaiter puts a player last in the lobby.
func addWaiter(ctx context.Context, tx *runner, code rules.MatchCode, player rules.PlayerID, visit rules.VisitID) error {
	return tx.exec(ctx, `INSERT INTO waiters (code, player, visit, turn)
		VALUES ($1, $2, $3, (SELECT coalesce(max(turn), 0) + 1 FROM waiters WHERE code = $1))
		ON CONFLICT (code, player) DO UPDATE SET visit = excluded.visit, turn = excluded.turn`, code, player, visit)
}

// StopWaiting takes a visit out of a match's lobby.
func (s *Store) StopWaiting(code rules.MatchCode, v rules.Presence) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `DELETE FROM waiters WHERE code = $1 AND player = $2 AND visit = $3`, code, v.Player, v.ID)
	})
}

// Enter stores a player's entry, held by their visit, and only then returns the
// game that has the board. If they have entered already, it returns that game
// as it stands. It refuses with ErrMatchWaiting, ErrMatchClosed or ErrMatchFull.
func (n *Node) Enter(code rules.MatchCode, v rules.Presence) (g rules.Game, err error) {
	err = n.store.writer.do(func(ctx context.Context, tx *runner) error {
		m, err := lockMatch(ctx, tx, code)
		if err != nil {
			return err
		}
		g, err = findEntryGame(ctx, tx, code, v.Player)
		if !errors.Is(err, rules.ErrNotFound) {
			return err
		}
		if err := checkEntry(ctx, tx, m, v.Player); err != nil {
			return err
		}
		if err := insertEntry(ctx, tx, m, v); err != nil {
			return err
		}
		g, err = findEntryGame(ctx, tx, code, v.Player)
		return err
	})
	return g, err
}

func checkEntry(ctx context.Context, tx *runner, m matchRow, player rules.PlayerID) error {
	over, err := isDue(ctx, tx, m)
	switch {
	case err != nil:
		return err
	case over:
		return rules.ErrMatchClosed
	case m.state() == rules.MatchWaiting:
		return rules.ErrMatchWaiting
	case m.Entries >= rules.MostEntrants:
		return rules.ErrMatchFull
	}
	_, err = findPlayer(ctx, tx, `id = $1`, player)
	return err
}

func insertEntry(ctx context.Context, tx *runner, m matchRow, v rules.Presence) error {
	var id gamelog.ID
	for stored := false; !stored; {
		id = gamelog.NewID()
		err := tx.change(ctx, `INSERT INTO games (id, player, mode, size, squares, chosen, day, counted, holder, started_at, played_at, board,
				state, cleared, moves, undos, hints, events, void, ranked)
			VALUES ($1, $2, $3, $4, $5, FALSE, '', FALSE, $6, $7, $7, $8, 'playing', 0, 0, 0, 0, 0, FALSE, FALSE) ON CONFLICT (id) DO NOTHING`,
			id, v.Player, gamelog.Match, sizeColumn(m.Size), m.Board.Count(), v.ID, timeColumn(m.now), boardColumn(m.Board))
		if err != nil && !errors.Is(err, rules.ErrNotFound) {
			return err
		}
		stored = err == nil
	}
	err := tx.exec(ctx, `INSERT INTO entries (code, player, game, best, best_ms, reported) VALUES ($1, $2, $3, 0, 0, FALSE)`, m.Code, v.Player, id)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `DELETE FROM waiters WHERE code = $1 AND player = $2`, m.Code, v.Player); err != nil {
		return err
	}
	return keepPlayer(ctx, tx, v.Player) // or login would hand the entry to another player
}

// withinMatch wraps the write that adds events to a game. For a match's game it
// refuses them with ErrMatchClosed once the match has closed, before anything
// has changed, and otherwise keeps the entry's score in step.
func withinMatch(g rules.Game, events []gamelog.Event, add write) write {
	if g.Mode != gamelog.Match {
		return add
	}
	return func(ctx context.Context, tx *runner) error {
		score, err := openScore(ctx, tx, g)
		if errors.Is(err, rules.ErrMatchClosed) {
			return closedUnlessStored(ctx, tx, g, events)
		}
		if err != nil {
			return err
		}
		err = add(ctx, tx)
		if errors.Is(err, rules.ErrBehind) { // as it is if another server has just settled the match
			_, closed := openScore(ctx, tx, g)
			if closed != nil {
				return closed
			}
		}
		raised := score.After(events)
		if err != nil || raised == score {
			return err
		}
		return tx.exec(ctx, `UPDATE entries SET best = $2, best_ms = $3 WHERE game = $1`, g.ID, raised.Cleared, raised.Took.Milliseconds())
	}
}

// openScore returns the score of a game's entry, or ErrMatchClosed if the game's
// latest events come too late, by the database's clock or by their own stamp.
func openScore(ctx context.Context, tx *runner, g rules.Game) (score rules.Score, err error) {
	var ms int64
	err = tx.row(ctx, `SELECT e.best, e.best_ms FROM entries e JOIN matches m ON m.code = e.code
		WHERE e.game = $1 AND m.closes_at > $2 AND `+unclosed, g.ID, timeColumn(g.Played)).Scan(&score.Cleared, &ms)
	if errors.Is(err, rules.ErrNotFound) {
		return score, rules.ErrMatchClosed
	}
	score.Took = time.Duration(ms) * time.Millisecond
	return score, err
}

// closedUnlessStored returns nil for events that were committed in time, by a try
// whose answer was lost. Their player must not be told that they were refused.
func closedUnlessStored(ctx context.Context, tx *runner, g rules.Game, events []gamelog.Event) error {
	stored, err := readEvents(ctx, tx, g.ID, g.Events-len(events), g.Events)
	if err == nil && !slices.Equal(stored, events) {
		return rules.ErrMatchClosed
	}
	return err
}

// RecordLook notes that a player is about to see another's entry. Unless their
// own has ended or the match has closed, they will not rank.
func (s *Store) RecordLook(ctx context.Context, code rules.MatchCode, player rules.PlayerID) error {
	var harmless bool
	err := s.read.row(ctx, `SELECT EXISTS (SELECT 1 FROM match_looks WHERE code = $1 AND player = $2)
		OR EXISTS (SELECT 1 FROM entries e JOIN games g ON g.id = e.game WHERE e.code = $1 AND e.player = $2 AND g.state <> 'playing')
		OR NOT EXISTS (SELECT 1 FROM matches m WHERE m.code = $1 AND `+unclosed+`)`, code, player).Scan(&harmless)
	if err != nil || harmless {
		return err
	}
	return s.writer.do(func(ctx context.Context, tx *runner) error { return recordLook(ctx, tx, code, player) })
}

func recordLook(ctx context.Context, tx *runner, code rules.MatchCode, player rules.PlayerID) error {
	return tx.exec(ctx, `INSERT INTO match_looks (code, player) SELECT code, $2 FROM matches WHERE code = $1 ON CONFLICT DO NOTHING`, code, player)
}

// CarryLooks is for a connection that signs in as another player. That player has
// now seen whatever boards the first one had, and does not rank on any that
// they had not already entered themselves.
func (s *Store) CarryLooks(from, to rules.PlayerID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO match_looks (code, player)
			SELECT m.code, $2 FROM matches m JOIN (
				SELECT e.code, g.started_at AS seen_at FROM entries e JOIN games g ON g.id = e.game WHERE e.player = $1
				UNION ALL SELECT l.code, x.created_at FROM matches x JOIN match_looks l ON l.code = x.code AND l.player = $1 WHERE NOT x.settled
			) AS seen ON seen.code = m.code
			WHERE `+unclosed+` AND NOT EXISTS (SELECT 1 FROM entries e JOIN games g ON g.id = e.game
				WHERE e.code = m.code AND e.player = $2 AND g.started_at <= seen.seen_at)
			ON CONFLICT DO NOTHING`, from, to)
	})
}

// TakeChallengeNews returns, once, the entries that have ended in a player's challenges.
func (s *Store) TakeChallengeNews(ctx context.Context, owner rules.PlayerID) ([]rules.ChallengeNews, error) {
	news, err := list(ctx, s.read, func(row scanner) (n rules.ChallengeNews, err error) {
		var took, ownTook int64
		err = row.Scan(&n.Code, &n.Name, &n.Game, &n.Score.Cleared, &took, &n.Own.Cleared, &ownTook)
		n.Score.Took, n.Own.Took = time.Duration(took)*time.Millisecond, time.Duration(ownTook)*time.Millisecond
		return n, err
	}, `SELECT m.code, p.name, e.game, e.best, e.best_ms, own.best, own.best_ms FROM matches m
		JOIN entries own ON own.code = m.code AND own.player = m.owner
		JOIN entries e ON e.code = m.code AND e.player <> m.owner AND NOT e.reported
		JOIN games g ON g.id = e.game AND g.state || '' <> 'playing' AND NOT g.void
		JOIN players p ON p.id = e.player
		WHERE m.owner = $1 AND m.kind = 'challenge' AND NOT EXISTS (SELECT 1 FROM match_looks WHERE code = m.code AND player = e.player)
		ORDER BY m.created_at, m.code, e.best DESC, e.best_ms`, owner)
	if err != nil || len(news) == 0 {
		return nil, err
	}
	return news, s.writer.do(func(ctx context.Context, tx *runner) error {
		for _, n := range news {
			if err := tx.exec(ctx, `UPDATE entries SET reported = TRUE WHERE game = $1`, n.Game); err != nil {
				return err
			}
		}
		return nil
	})
}
