package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A player's games are deleted a slice at a time, since the database takes no
// other write meanwhile.
const (
	sliceGames  = 50
	sliceEvents = 2000
)

// loggingWait is long enough for a running server to log an admin's action.
const loggingWait = 1500 * time.Millisecond

// tablesWithNames are those that say who a player is.
var tablesWithNames = []string{"players", "name_looks", "player_keys", "students", "visits", "admin_actions"}

// DeletePlayers erases players with their keys, games and leaderboard rows,
// and then what the database's files still hold of their names. It says as it goes
// how many are gone. If it is cut short, what is left is in order, and it can be run again.
func (s *Store) DeletePlayers(ids []rules.PlayerID, progress func(done, total int)) error {
	ctx := context.Background()
	var names []string
	for done, id := range ids {
		progress(done, len(ids))
		named, err := list(ctx, s.read, scanOne[string], `SELECT name FROM players WHERE id = $1`, id)
		if err != nil {
			return err
		}
		names = append(names, named...)
		if err := s.deleteInSlices(ctx, id); err != nil {
			return err
		}
	}
	progress(len(ids), len(ids))
	if err := s.unnameAdminActions(ctx, names); err != nil {
		return err
	}
	return s.Scrub(ctx, tablesWithNames...)
}

// A doomedGame is what a game adds to its player's standing.
type doomedGame struct {
	id              gamelog.ID
	size            engine.Size
	ranked          bool
	cleared, events int
}

func (s *Store) deleteInSlices(ctx context.Context, player rules.PlayerID) error {
	for done := false; !done; {
		start := time.Now()
		err := s.writer.do(func(ctx context.Context, tx *runner) (err error) {
			done, err = deleteSlice(ctx, tx, player)
			return err
		})
		if err != nil {
			return err
		}
		giveWay(ctx, start)
	}
	return nil
}

// giveWay rests for as long as the work since start took. Other processes get
// SQLite's lock only if they happen to try while it is free.
func giveWay(ctx context.Context, start time.Time) {
	select {
	case <-time.After(min(time.Since(start), time.Second)):
	case <-ctx.Done():
	}
}

// deleteSlice takes the oldest games. It leaves the best at each size until the
// player goes, so that the standings need only be counted down.
func deleteSlice(ctx context.Context, tx *runner, player rules.PlayerID) (done bool, err error) {
	if err := revise(ctx, tx, player); err != nil {
		return false, err
	}
	games, err := list(ctx, tx, func(row scanner) (g doomedGame, err error) {
		err = row.Scan(&g.id, (*sizeColumn)(&g.size), &g.ranked, &g.cleared, &g.events)
		return g, err
	}, `SELECT id, size, ranked, cleared, events FROM games
		WHERE player = $1 AND id NOT IN (SELECT game FROM standings WHERE player = $1) ORDER BY started_at LIMIT $2`, player, sliceGames)
	if err != nil {
		return false, err
	}
	deleted, events := 0, 0
	for ; deleted < len(games) && events < sliceEvents; deleted++ {
		events += games[deleted].events
		if err := deleteGame(ctx, tx, player, games[deleted]); err != nil {
			return false, err
		}
	}
	if deleted == len(games) && deleted < sliceGames {
		return true, deletePlayer(ctx, tx, player)
	}
	for _, size := range engine.Ladder() {
		if err := refreshForm(ctx, tx, player, size); err != nil {
			return false, err
		}
	}
	return false, refreshRating(ctx, tx, player)
}

func deleteGame(ctx context.Context, tx *runner, player rules.PlayerID, g doomedGame) error {
	if err := tx.exec(ctx, `DELETE FROM games WHERE id = $1`, g.id); err != nil || !g.ranked {
		return err
	}
	return tx.exec(ctx, `UPDATE standings SET games = games - 1, total = total - $3 WHERE player = $1 AND size = $2`,
		player, sizeColumn(g.size), g.cleared)
}

func deletePlayer(ctx context.Context, tx *runner, id rules.PlayerID) error {
	if err := tx.exec(ctx, `DELETE FROM players WHERE id = $1`, id); err != nil {
		return err
	}
	if err := recount(ctx, tx, id, engine.Ladder()...); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE visits SET name = '', nudged = TRUE WHERE player = $1`, id)
}

// unnameAdminActions gives a server time to log the actions that name these
// players. If none is running, the actions are logged later without the names.
func (s *Store) unnameAdminActions(ctx context.Context, names []string) error {
	for deadline := time.Now().Add(loggingWait); ; time.Sleep(50 * time.Millisecond) {
		ids, err := s.actionsNaming(ctx, names)
		if err != nil || len(ids) == 0 {
			return err
		}
		if time.Now().Before(deadline) {
			continue
		}
		return s.writer.do(func(ctx context.Context, tx *runner) error {
			for _, id := range ids {
				// The whole subject goes, since that of a rename holds an older name too.
				if err := tx.exec(ctx, `UPDATE admin_actions SET subject = '(a deleted player)' WHERE id = $1`, id); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func (s *Store) actionsNaming(ctx context.Context, names []string) (ids []int64, err error) {
	err = s.read.each(ctx, func(row scanner) error {
		var id int64
		var subject string
		err := row.Scan(&id, &subject)
		if slices.ContainsFunc(strings.Fields(subject), func(word string) bool { return slices.Contains(names, word) }) {
			ids = append(ids, id)
		}
		return err
	}, `SELECT id, subject FROM admin_actions`)
	return ids, err
}
