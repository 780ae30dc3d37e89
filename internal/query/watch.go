package query

import (
	"context"
	"errors"
	"maps"
	"slices"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

// A Watched is the player whom somebody follows.
type Watched struct {
	ID   rules.PlayerID
	Name string
}

// A LiveGame is a watched game as the store had it at one moment.
type LiveGame struct {
	Game     rules.Game // zero until the player is in one that may be watched
	Log      gamelog.Log
	Position gamelog.Position
}

// A feed is all that any watcher of one player can be shown. Watchers only ever
// read the store, so they cannot slow the player, and see only what is in the log.
type feed struct {
	games map[gamelog.Mode]LiveGame // the latest of each mode
	gone  bool
}

// A Watch follows a player from board to board, for one viewer.
type Watch struct {
	feed   *live.Subscription[feed]
	viewer LiveViewer
	clock  rules.Clock
	passes *entryPasses
}

// Watch calls wake after each of a player's moves, until it is closed.
func (q *Queries) Watch(ctx context.Context, viewer rules.Viewer, player rules.PlayerID, wake func()) Watch {
	return Watch{q.feeds.Subscribe(ctx, player, wake), q.FollowViewer(ctx, viewer, wake), q.clock, q.newEntryPasses(ctx, viewer, wake)}
}

// Latest returns the player's latest game that the viewer may watch, and
// whether the player has disconnected. It does no I/O.
func (w Watch) Latest() (latest LiveGame, gone bool) {
	f, _ := w.feed.Latest()
	for _, g := range f.games {
		if g.Game.Played.After(latest.Game.Played) && w.mayWatch(g.Game) {
			latest = g
		}
	}
	return latest, f.gone
}

func (w Watch) mayWatch(g rules.Game) bool {
	viewer, edition := w.viewer.Latest()
	if g.Mode == gamelog.Match {
		return w.passes.allow(pass{g.ID, edition})
	}
	return rules.May(viewer, rules.WatchGame, g, w.clock.Now()) == nil
}

// Close ends the watch.
func (w Watch) Close() {
	w.feed.Close()
	w.viewer.Close()
}

func (q *Queries) readFeed(ctx context.Context, player rules.PlayerID, last feed) (feed, bool, error) {
	// The visits are read first, so that a player's last moves are seen before their leaving.
	visits, err := q.store.VisitsOf(ctx, player)
	if err != nil {
		return last, false, err
	}
	next := feed{games: map[gamelog.Mode]LiveGame{}}
	maps.Copy(next.games, last.games)
	// The games on show come first, so that watchers see one end before the next begins.
	moved, err := q.catchUp(ctx, next.games, slices.Collect(maps.Keys(last.openGames())))
	if err == nil && !moved {
		moved, err = q.catchUp(ctx, next.games, last.otherGames(visits))
	}
	// A connection that only watches does not count as being there.
	present := slices.ContainsFunc(visits, func(v rules.Presence) bool { return v.Watching != player })
	next.gone = !present && !moved
	return next, moved || next.gone != last.gone, err
}

func (f feed) openGames() map[gamelog.ID]bool {
	open := map[gamelog.ID]bool{}
	for _, g := range f.games {
		if g.Game.State == gamelog.Playing {
			open[g.Game.ID] = true
		}
	}
	return open
}

// otherGames returns the visits' games that are not in the feed.
func (f feed) otherGames(visits []rules.Presence) (ids []gamelog.ID) {
	for _, visit := range visits {
		ids = append(ids, visit.Game)
	}
	for _, g := range f.games {
		ids = slices.DeleteFunc(ids, func(id gamelog.ID) bool { return id == g.Game.ID })
	}
	return slices.DeleteFunc(ids, func(id gamelog.ID) bool { return id == 0 })
}

// catchUp reads only the events that are new, so one costs the same however long the game.
func (q *Queries) catchUp(ctx context.Context, shown map[gamelog.Mode]LiveGame, ids []gamelog.ID) (moved bool, err error) {
	for _, id := range ids {
		g, err := q.store.Game(ctx, id)
		if errors.Is(err, rules.ErrNotFound) {
			continue
		} else if err != nil {
			return false, err
		}
		from := shown[g.Mode]
		if from.Game.ID != id {
			if g.Played.Before(from.Game.Played) {
				continue
			}
			from = LiveGame{Log: gamelog.Log{Header: g.Header()}, Position: gamelog.Start(g.Board)}
		}
		if g.Events == from.Position.Events {
			continue
		}
		shown[g.Mode], err = q.extend(ctx, from, g)
		if err != nil {
			return false, err
		}
		moved = true
	}
	return moved, nil
}

func (q *Queries) extend(ctx context.Context, from LiveGame, g rules.Game) (LiveGame, error) {
	events, err := q.store.Events(ctx, g, from.Position.Events)
	next := LiveGame{Game: g, Log: from.Log, Position: from.Position}
	for _, e := range events {
		if err == nil {
			next.Position, err = next.Position.Do(e.Do, e.At)
		}
	}
	next.Log.Events = append(next.Log.Events, events...) // earlier copies never look past their own length
	return next, err
}
