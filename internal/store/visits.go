package store

import (
	"context"
	"slices"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Visits returns everyone who is connected, earliest first.
func (s *Store) Visits(ctx context.Context) ([]rules.Presence, error) { return s.visits(ctx, ``) }

// VisitsOf returns one player's connections, earliest first.
func (s *Store) VisitsOf(ctx context.Context, player rules.PlayerID) ([]rules.Presence, error) {
	return s.visits(ctx, `WHERE player = $1`, player)
}

// visits leaves out those of processes that have died.
func (s *Store) visits(ctx context.Context, condition string, args ...any) ([]rules.Presence, error) {
	type visitRow struct {
		visit rules.Presence
		node  nodeID
	}
	rows, err := list(ctx, s.read, func(row scanner) (r visitRow, err error) {
		v := &r.visit
		err = row.Scan(&v.ID, &v.Player, &v.Name, &v.Method, &v.Game, &v.Watching, (*timeColumn)(&v.Since), &r.node)
		return r, err
	}, `SELECT id, player, name, method, game, watching, since, node FROM visits `+condition+` ORDER BY since, id`, args...)
	if err != nil {
		return nil, err
	}
	var visits []rules.Presence
	alive := map[nodeID]bool{}
	for _, row := range rows {
		_, known := alive[row.node]
		if !known {
			alive[row.node], err = s.backend.alive(ctx, s.read, row.node)
			if err != nil {
				return nil, trouble(s.backend, err)
			}
		}
		if alive[row.node] {
			visits = append(visits, row.visit)
		}
	}
	return visits, nil
}

// LiveGames returns the games that connected players are in the middle of, most
// recently played first.
func (s *Store) LiveGames(ctx context.Context) ([]rules.Game, error) {
	visits, err := s.Visits(ctx)
	if err != nil {
		return nil, err
	}
	open := map[gamelog.ID]bool{}
	for _, v := range visits {
		open[v.Game] = true
	}
	games, err := list(ctx, s.read, scanGame, selectGames+` WHERE g.id IN (SELECT game FROM visits)
		AND g.state || '' = 'playing' ORDER BY g.played_at DESC`)
	return slices.DeleteFunc(games, func(g rules.Game) bool { return !open[g.ID] }), err
}

// Watchers returns how many connections are following a player.
func (s *Store) Watchers(ctx context.Context, player rules.PlayerID) (n int, err error) {
	err = s.read.row(ctx, `SELECT count(*) FROM visits WHERE watching <> 0 AND watching = $1`, player).Scan(&n)
	return n, err
}

// nudge has a player's connections, on any server, look at the store again.
func nudge(ctx context.Context, tx *runner, player rules.PlayerID) error {
	return tx.exec(ctx, `UPDATE visits SET nudged = TRUE WHERE player = $1`, player)
}
