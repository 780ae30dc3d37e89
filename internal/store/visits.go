package store

import (
	"context"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
)

// A VisitID names one session of one player.
type VisitID int64

// NewVisitID returns an ID that is not zero.
func NewVisitID() VisitID { return VisitID(randomID()) }

// A Method is how a visitor came to be their player.
type Method string

// The methods.
const (
	AsGuest    Method = "guest"
	ByKey      Method = "key"
	ByCode     Method = "code"
	ByPassword Method = "password"
	OnHost     Method = "host"
)

// A Visit is what other connections can know of one.
type Visit struct {
	ID       VisitID
	Player   PlayerID
	Name     string
	Method   Method
	Game     gamelog.ID // the stored game that it has open or has just ended
	Watching PlayerID
	Since    time.Time
	node     nodeID
}

// Visits returns everyone who is connected, earliest first.
func (s *Store) Visits(ctx context.Context) ([]Visit, error) { return s.visits(ctx, ``) }

// VisitsOf returns one player's connections, earliest first.
func (s *Store) VisitsOf(ctx context.Context, player PlayerID) ([]Visit, error) {
	return s.visits(ctx, `WHERE player = $1`, player)
}

func (s *Store) visits(ctx context.Context, condition string, args ...any) ([]Visit, error) {
	visits, err := list(ctx, s.read, func(row scanner) (v Visit, err error) {
		err = row.Scan(&v.ID, &v.Player, &v.Name, &v.Method, &v.Game, &v.Watching, (*timeColumn)(&v.Since), &v.node)
		return v, err
	}, `SELECT id, player, name, method, game, watching, since, node FROM visits `+condition+` ORDER BY since, id`, args...)
	if err != nil {
		return nil, err
	}
	alive := map[nodeID]bool{}
	for _, v := range visits {
		if _, known := alive[v.node]; !known {
			if alive[v.node], err = s.backend.alive(ctx, s.read, v.node); err != nil {
				return nil, trouble(s.backend, err)
			}
		}
	}
	return slices.DeleteFunc(visits, func(v Visit) bool { return !alive[v.node] }), nil
}

// LiveGames returns the games that connected players are in the middle of, most
// recently played first. An empty mode means any.
func (s *Store) LiveGames(ctx context.Context, mode gamelog.Mode, limit int) ([]Game, error) {
	visits, err := s.Visits(ctx)
	if err != nil {
		return nil, err
	}
	open := map[gamelog.ID]bool{}
	for _, v := range visits {
		open[v.Game] = true
	}
	games, err := list(ctx, s.read, scanGame, selectGames+` WHERE g.id IN (SELECT game FROM visits)
		AND g.state || '' = 'playing' AND $1 IN ('', g.mode) ORDER BY g.played_at DESC`, mode)
	games = slices.DeleteFunc(games, func(g Game) bool { return !open[g.ID] })
	return games[:min(limit, len(games))], err
}

// Watchers returns how many connections are following a player.
func (s *Store) Watchers(ctx context.Context, player PlayerID) (n int, err error) {
	err = s.read.row(ctx, `SELECT count(*) FROM visits WHERE watching <> 0 AND watching = $1`, player).Scan(&n)
	return n, err
}

// nudge has a player's connections, on any server, look at the store again.
func nudge(ctx context.Context, tx *runner, player PlayerID) error {
	return tx.exec(ctx, `UPDATE visits SET nudged = TRUE WHERE player = $1`, player)
}
