package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Await puts a visit in a match's lobby, or refuses with ErrMatchFull or ErrDuelTaken.
func (s *Store) Await(code rules.MatchCode, v rules.Presence) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return await(ctx, tx, code, v) })
}

func await(ctx context.Context, tx *runner, code rules.MatchCode, v rules.Presence) error {
	m, err := lockMatch(ctx, tx, code)
	if err != nil {
		return err
	}
	others, err := countWaiters(ctx, tx, code, v.Player)
	if err != nil {
		return err
	}
	if others >= rules.MostEntrants {
		return rules.ErrMatchFull
	}
	if m.Duel {
		joined, err := m.JoinedBy(v.Player, others, m.now)
		if err != nil {
			return err
		}
		if err := updateMatch(ctx, tx, joined); err != nil {
			return err
		}
	}
	return addWaiter(ctx, tx, code, v.Player, v.ID)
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
// as it stands. It refuses as Match.CheckEntry does.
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
		if _, err := insertEntry(ctx, tx, m.Match, v, m.now); err != nil {
			return err
		}
		g, err = findEntryGame(ctx, tx, code, v.Player)
		return err
	})
	return g, err
}

func checkEntry(ctx context.Context, tx *runner, m matchRow, player rules.PlayerID) error {
	over, err := isOver(ctx, tx, m)
	if err != nil {
		return err
	}
	if over {
		return rules.ErrMatchClosed
	}
	// Login must not hand the entry to another player. This also locks the player,
	// who so cannot enter two matches of one title on two servers.
	if err := keepPlayer(ctx, tx, player); err != nil {
		return err
	}
	var entries []rules.ClassEntry
	if m.Class != 0 {
		entries, err = readClassEntries(ctx, tx, `s.player = $1`, player)
		if err != nil {
			return err
		}
	}
	return m.CheckEntry(player, entries, m.now)
}

func insertEntry(ctx context.Context, tx *runner, m rules.Match, v rules.Presence, started time.Time) (id gamelog.ID, err error) {
	for err = rules.ErrNotFound; errors.Is(err, rules.ErrNotFound); {
		id = gamelog.NewID()
		err = tx.change(ctx, `INSERT INTO games (id, player, mode, size, squares, chosen, day, counted, holder, started_at, played_at, board,
				state, cleared, moves, undos, hints, events, void, ranked)
			VALUES ($1, $2, $3, $4, $5, FALSE, '', FALSE, $6, $7, $7, $8, 'playing', 0, 0, 0, 0, 0, FALSE, FALSE) ON CONFLICT (id) DO NOTHING`,
			id, v.Player, gamelog.Match, sizeColumn(m.Size), m.Board.Count(), v.ID, timeColumn(started), boardColumn(m.Board))
	}
	if err != nil {
		return 0, err
	}
	err = tx.exec(ctx, `INSERT INTO entries (code, player, game, best, best_ms, reported) VALUES ($1, $2, $3, 0, 0, FALSE)`, m.Code, v.Player, id)
	if err != nil {
		return 0, err
	}
	return id, tx.exec(ctx, `DELETE FROM waiters WHERE code = $1 AND player = $2`, m.Code, v.Player)
}

// withinMatch wraps the write that adds events to a game. For a match's game it
// refuses them with ErrMatchClosed once its player's time is up, before anything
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
		return setScore(ctx, tx, g.ID, raised)
	}
}

func setScore(ctx context.Context, tx *runner, game gamelog.ID, score rules.Score) error {
	return tx.exec(ctx, `UPDATE entries SET best = $2, best_ms = $3 WHERE game = $1`, game, score.Cleared, score.Took.Milliseconds())
}

// openScore returns the score of a game's entry, or ErrMatchClosed if the game's
// latest events come too late, by the database's clock or by their own stamp.
func openScore(ctx context.Context, tx *runner, g rules.Game) (score rules.Score, err error) {
	var m rules.Match
	var now time.Time
	err = tx.row(ctx, `SELECT e.best, e.best_ms, m.due_at, m.closes_at, m.extra, (SELECT now FROM clock)
		FROM entries e JOIN matches m ON m.code = e.code WHERE e.game = $1 AND NOT m.settled`, g.ID).
		Scan(&score.Cleared, (*durationColumn)(&score.Took), (*timeColumn)(&m.Due), (*timeColumn)(&m.Closes), asJSON{&m.Extra}, (*timeColumn)(&now))
	if errors.Is(err, rules.ErrNotFound) || m.TimeUpFor(g.Player, now) || m.TimeUpFor(g.Player, g.Played) {
		return score, rules.ErrMatchClosed
	}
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

// TakeChallengeNews returns, once, the entries that have ended in a player's challenges.
func (s *Store) TakeChallengeNews(ctx context.Context, owner rules.PlayerID) ([]rules.ChallengeNews, error) {
	news, err := list(ctx, s.read, func(row scanner) (n rules.ChallengeNews, err error) {
		err = row.Scan(&n.Code, &n.Name, &n.Game, &n.Score.Cleared, (*durationColumn)(&n.Score.Took), &n.Own.Cleared, (*durationColumn)(&n.Own.Took))
		return n, err
	}, `SELECT m.code, p.name, e.game, e.best, e.best_ms, own.best, own.best_ms FROM matches m
		JOIN entries own ON own.code = m.code AND own.player = m.owner
		JOIN entries e ON e.code = m.code AND e.player <> m.owner AND NOT e.reported AND NOT e.withdrawn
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
