package store

import (
	"context"
	"errors"
	"slices"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Append adds events to a game, and stores the game if they are its first. g
// has the figures after them. It returns ErrHeld if another visit has taken the
// game, and ErrBehind if the store has events that the caller does not know of.
func (n *Node) Append(v rules.Presence, g rules.Game, events []gamelog.Event) error {
	first := g.Events - len(events)
	v.Game = g.ID
	write := func(ctx context.Context, tx *runner) error {
		if first == 0 {
			if err := n.begin(ctx, tx, v, g); err != nil {
				return err
			}
		}
		overtaken, err := advance(ctx, tx, v, g, first)
		if errors.Is(err, rules.ErrNotFound) {
			return explainFence(ctx, tx, v, g, events)
		} else if err != nil {
			return err
		}
		if err := insertEvents(ctx, tx, g.ID, first, events); err != nil {
			return err
		}
		switch {
		case g.State != gamelog.Playing:
			return end(ctx, tx, g)
		case overtaken: // it counts towards form as it stands
			return refreshForm(ctx, tx, g.Player, g.Size)
		}
		return nil
	}
	err := n.store.writer.wait(&job{bare: first > 0 && g.State == gamelog.Playing, write: withinMatch(g, events, write)})
	if err == nil && first == 0 {
		n.remember(v)
	}
	return err
}

// advance is the fence: of two writers, only one can match holder and events.
// An overtaken game is rare, so it is tried second.
func advance(ctx context.Context, tx *runner, v rules.Presence, g rules.Game, first int) (overtaken bool, err error) {
	for _, overtaken = range []bool{false, true} {
		err = tx.change(ctx, `UPDATE games SET cleared = $4, moves = $5, undos = $6, hints = $7, events = $8, played_at = $9, redos = $11
			WHERE id = $1 AND holder = $2 AND events = $3 AND overtaken = $10`,
			g.ID, v.ID, first, g.Cleared, g.Moves, g.Undos, g.Hints, g.Events, timeColumn(g.Played), overtaken, g.Redos)
		if !errors.Is(err, rules.ErrNotFound) {
			break
		}
	}
	return overtaken, err
}

func insertEvents(ctx context.Context, tx *runner, id gamelog.ID, first int, events []gamelog.Event) error {
	for i, e := range events {
		square := ""
		if e.Do == gamelog.Move {
			square = e.At.String()
		}
		err := tx.exec(ctx, `INSERT INTO events (game, seq, ms, action, square, cleared) VALUES ($1, $2, $3, $4, $5, $6)`,
			id, first+i, e.Elapsed.Milliseconds(), e.Do, square, e.Cleared)
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) begin(ctx context.Context, tx *runner, v rules.Presence, g rules.Game) error {
	if _, err := findPlayer(ctx, tx, `id = $1`, g.Player); err != nil {
		return err
	}
	err := tx.change(ctx, `INSERT INTO games (id, player, mode, size, squares, chosen, day, holder, started_at, played_at, board,
			counted, state, cleared, moves, undos, hints, events, void, ranked)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $9, $10,
			$11 AND NOT EXISTS (SELECT 1 FROM games WHERE counted AND player = $2 AND day = $7 AND size = $4),
			'playing', 0, 0, 0, 0, 0, FALSE, FALSE)
		ON CONFLICT (id) DO NOTHING`,
		g.ID, g.Player, g.Mode, sizeColumn(g.Size), g.Squares, g.Chosen, g.Day, v.ID, timeColumn(g.Started), boardColumn(g.Board), g.Counted)
	switch {
	case err != nil:
	case g.Rules().Ranks == rules.OnLadder:
		err = beginLadderGame(ctx, tx, g)
	case g.Rules().OneTry:
		err = beginPuzzle(ctx, tx, g)
	}
	if err != nil && !errors.Is(err, rules.ErrNotFound) { // the fence explains a game that is there already
		return err
	}
	return n.put(ctx, tx, v)
}

// explainFence returns nil if these very events are already stored, as they are
// when a commit's answer was lost.
func explainFence(ctx context.Context, tx *runner, v rules.Presence, g rules.Game, events []gamelog.Event) error {
	var holder rules.VisitID
	var count int
	var started int64
	if err := tx.row(ctx, `SELECT holder, events, started_at FROM games WHERE id = $1`, g.ID).Scan(&holder, &count, &started); err != nil {
		return err
	}
	switch {
	case started != g.Started.UnixMilli():
		return rules.ErrIDTaken
	case holder != v.ID:
		return rules.ErrHeld
	case count != g.Events:
		return rules.ErrBehind
	}
	stored, err := readEvents(ctx, tx, g.ID, count-len(events), count)
	if err == nil && !slices.Equal(stored, events) {
		return rules.ErrBehind
	}
	return err
}

// end does all that follows from a game's last event, in the same transaction.
func end(ctx context.Context, tx *runner, g rules.Game) error {
	err := tx.row(ctx, `UPDATE games SET state = $2, finished_at = $3, ranked = ($4 AND NOT void) WHERE id = $1 RETURNING player, ranked`,
		g.ID, g.State, timeColumn(g.Finished), g.Ranked).Scan(&g.Player, &g.Ranked)
	if err != nil {
		return err
	}
	if err := raisePar(ctx, tx, g.Board, rules.Par{Best: g.Cleared}); err != nil {
		return err
	}
	return apply(ctx, tx, g, g.Rules().Ends(g))
}

func apply(ctx context.Context, tx *runner, g rules.Game, changes rules.Changes) error {
	if changes.Climb {
		err := tx.exec(ctx, `UPDATE players SET size = $2, reached = CASE WHEN reached < $2 THEN $2 ELSE reached END WHERE id = $1`,
			g.Player, sizeColumn(g.Size.Next()))
		if err != nil {
			return err
		}
	}
	if changes.Standing {
		if err := count(ctx, tx, g); err != nil {
			return err
		}
	}
	if changes.Form {
		if err := refreshForm(ctx, tx, g.Player, g.Size); err != nil {
			return err
		}
	}
	if changes.Rating {
		return endPuzzle(ctx, tx, g)
	}
	if changes.Daily {
		return revise(ctx, tx, g.Player)
	}
	return nil
}

// Claim opens a game of v's player in v, and returns it as it then stands. If it
// is open in another connection, Claim returns ErrHeld, or with force takes it
// over and tells that one. A game that has ended is ErrNotFound.
func (n *Node) Claim(v rules.Presence, id gamelog.ID, force bool) (g rules.Game, err error) {
	v.Game = id
	err = n.store.writer.do(func(ctx context.Context, tx *runner) error {
		var holder rules.VisitID
		// An update, so that it locks the row.
		err := tx.row(ctx, `UPDATE games SET holder = holder WHERE id = $1 AND player = $2 AND state = 'playing' RETURNING holder`,
			id, v.Player).Scan(&holder)
		if err == nil && holder != v.ID {
			err = n.evict(ctx, tx, holder, id, force)
		}
		if err != nil {
			return err
		}
		if err := tx.exec(ctx, `UPDATE games SET holder = $2 WHERE id = $1`, id, v.ID); err != nil {
			return err
		}
		g, err = scanGame(tx.row(ctx, selectGames+` WHERE g.id = $1`, id))
		if err != nil {
			return err
		}
		return n.put(ctx, tx, v)
	})
	if err == nil {
		n.remember(v)
	}
	return g, err
}

func (n *Node) evict(ctx context.Context, tx *runner, holder rules.VisitID, game gamelog.ID, force bool) error {
	var node nodeID
	err := tx.row(ctx, `SELECT node FROM visits WHERE id = $1 AND game = $2`, holder, game).Scan(&node)
	if errors.Is(err, rules.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	if !force {
		alive, err := n.store.backend.alive(ctx, tx, node)
		if err != nil {
			return trouble(n.store.backend, err)
		} else if alive {
			return rules.ErrHeld
		}
	}
	return tx.exec(ctx, `UPDATE visits SET game = 0, nudged = TRUE WHERE id = $1`, holder)
}

// Holds reports whether a visit is still the one that may write to a game.
func (s *Store) Holds(ctx context.Context, visit rules.VisitID, game gamelog.ID) (holds bool, err error) {
	err = s.read.row(ctx, `SELECT EXISTS (SELECT 1 FROM games WHERE id = $1 AND holder = $2)`, game, visit).Scan(&holds)
	return holds, err
}
