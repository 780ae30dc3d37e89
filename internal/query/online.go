package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

// liveGamesShown is the most games that a list of those being played holds.
const liveGamesShown = 100

// A LiveList is the games being played that one viewer may watch.
type LiveList struct {
	games  *live.Subscription[[]rules.Game]
	viewer LiveViewer
	clock  rules.Clock
}

// FollowLiveGames calls wake whenever the games being played change, until it is closed.
func (q *Queries) FollowLiveGames(ctx context.Context, viewer rules.Viewer, wake func()) LiveList {
	return LiveList{q.liveGames.Subscribe(ctx, struct{}{}, wake), q.FollowViewer(ctx, viewer, wake), q.clock}
}

// Latest returns the liveliest games, and false if the store has not answered yet.
func (l LiveList) Latest() (games []rules.Game, known bool) {
	games, known = l.games.Latest()
	viewer, _ := l.viewer.Latest()
	return watchable(viewer, games, l.clock.Now()), known
}

// Close stops following the list.
func (l LiveList) Close() {
	l.games.Close()
	l.viewer.Close()
}

// LiveGames returns the liveliest games that a viewer may watch.
func (q *Queries) LiveGames(ctx context.Context, viewer rules.Viewer) ([]rules.Game, error) {
	games, err := q.store.LiveGames(ctx)
	return watchable(viewer, games, q.clock.Now()), err
}

func watchable(viewer rules.Viewer, games []rules.Game, now time.Time) (kept []rules.Game) {
	for batch := range slices.Chunk(games, liveGamesShown) {
		kept = append(kept, allowed(viewer, rules.WatchGame, batch, now)...)
		if len(kept) >= liveGamesShown {
			return kept[:liveGamesShown]
		}
	}
	return kept
}

func (q *Queries) readLiveGames(ctx context.Context, _ struct{}, last []rules.Game) ([]rules.Game, bool, error) {
	games, err := q.store.LiveGames(ctx)
	return games, !slices.Equal(games, last), err
}

// FindToWatch returns the connected player with a name, leaving out the visit that asks.
func (q *Queries) FindToWatch(ctx context.Context, name string, asking rules.VisitID) (Watched, error) {
	player, err := q.store.PlayerNamed(ctx, name)
	var visits []rules.Presence
	if err == nil {
		name = player.Name
		visits, err = q.store.VisitsOf(ctx, player.ID)
	} else if errors.Is(err, rules.ErrNotFound) { // they may not have moved yet
		visits, err = q.store.Visits(ctx)
		visits = slices.DeleteFunc(visits, func(v rules.Presence) bool { return !rules.SameName(v.Name, name) })
	}
	if err != nil {
		return Watched{}, err
	}
	for _, visit := range visits {
		if visit.ID != asking {
			return Watched{visit.Player, name}, nil
		}
	}
	return Watched{}, fmt.Errorf("nobody else named %.32q is playing now: watch with no name lists who is", name)
}

// A Visitor is a row of `who`.
type Visitor struct {
	rules.Presence
	Open        rules.Game // zero if none is stored yet
	WatchedName string
}

// Visitors returns those of the connected players whom a viewer oversees.
func (q *Queries) Visitors(ctx context.Context, viewer rules.Viewer) ([]Visitor, error) {
	visits, err := q.store.Visits(ctx)
	if err != nil {
		return nil, err
	}
	names := map[rules.PlayerID]string{}
	for _, visit := range visits {
		names[visit.Player] = visit.Name
	}
	var visitors []Visitor
	for _, visit := range visits {
		if !viewer.Oversees(visit.Player) {
			continue
		}
		game, err := q.store.Game(ctx, visit.Game)
		if err != nil && !errors.Is(err, rules.ErrNotFound) {
			return nil, err
		}
		if rules.May(viewer, rules.ReadGame, game, q.clock.Now()) != nil {
			game = rules.Game{}
		}
		visitors = append(visitors, Visitor{visit, game, names[visit.Watching]})
	}
	return visitors, nil
}
