// Package query answers what a viewer asks about games: leaderboards, history,
// replays and games in progress. It needs no visit, and every game that it
// gives out has passed rules.May.
package query

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
)

// Queries is safe for concurrent use.
type Queries struct {
	store  *store.Store
	solver *solver.Pool
	clock  rules.Clock

	leaders   *live.Topic[rules.Table, Leaders]
	revisions *live.Topic[struct{}, int64]
	company   *live.Topic[struct{}, Company]
	feeds     *live.Topic[rules.PlayerID, feed]
	liveGames *live.Topic[struct{}, []rules.Game]
	students  *live.Topic[rules.PlayerID, studentList]
}

// New returns the queries on a store, whose news the poller brings.
func New(s *store.Store, pool *solver.Pool, clock rules.Clock, poller *live.Poller) *Queries {
	q := &Queries{store: s, solver: pool, clock: clock}
	q.leaders = live.NewTopic(poller, live.Source[rules.Table, Leaders]{Every: leadersEvery, Read: q.readLeaders, WakesAtOnce: wakesAtOnce})
	q.revisions = live.NewTopic(poller, live.Source[struct{}, int64]{Every: leadersEvery, Read: q.readRevision, WakesAtOnce: wakesAtOnce})
	q.feeds = live.NewTopic(poller, live.Source[rules.PlayerID, feed]{Every: live.Tick, Read: q.readFeed})
	q.liveGames = live.NewTopic(poller, live.Source[struct{}, []rules.Game]{Every: time.Second, Read: q.readLiveGames, WakesAtOnce: wakesAtOnce})
	q.company = live.NewTopic(poller, live.Source[struct{}, Company]{Every: time.Second, Read: q.readCompany, WakesAtOnce: wakesAtOnce})
	q.students = live.NewTopic(poller, live.Source[rules.PlayerID, studentList]{Every: studentsEvery, Read: q.readStudents})
	return q
}

// Game returns a game if a viewer may do an action to it. Every way to one
// game passes through here.
func (q *Queries) Game(ctx context.Context, viewer rules.Viewer, action rules.Action, id gamelog.ID) (rules.Game, error) {
	g, err := q.store.Game(ctx, id)
	if errors.Is(err, rules.ErrNotFound) {
		return rules.Game{}, fmt.Errorf("there is no game %s", id)
	}
	if err == nil {
		viewer, err = q.stillTeaching(ctx, viewer, g.Player)
	}
	if err == nil {
		g, err = q.withMatch(ctx, viewer, g)
	}
	if err == nil {
		err = rules.May(viewer, action, g, q.clock.Now())
	}
	if err == nil {
		err = q.recordLook(ctx, viewer, action, g)
	}
	if err != nil {
		return rules.Game{}, err
	}
	return g, nil
}

// A Page is part of a list of games, newest first.
type Page struct {
	Games []rules.Game
	Next  *rules.GameFilter // asks for the page after, if there is one
}

// Games returns up to limit of the games that a viewer may read.
func (q *Queries) Games(ctx context.Context, viewer rules.Viewer, f rules.GameFilter, limit int) (Page, error) {
	now := q.clock.Now()
	games, err := q.store.Games(ctx, viewer, rules.DayOf(now), f, limit+1)
	var page Page
	if len(games) > limit {
		games = games[:limit]
		f.After = new(games[limit-1])
		page.Next = &f
	}
	for i := 0; i < len(games) && err == nil; i++ {
		games[i], err = q.withMatch(ctx, viewer, games[i])
	}
	page.Games = allowed(viewer, rules.ReadGame, games, now)
	return page, err
}

// allowed returns a new list of the games to which a viewer may do an action.
func allowed(viewer rules.Viewer, action rules.Action, games []rules.Game, now time.Time) (kept []rules.Game) {
	for _, g := range games {
		if rules.May(viewer, action, g, now) == nil {
			kept = append(kept, g)
		}
	}
	return kept
}
