package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Star is a player to watch.
type Star struct {
	ID   rules.PlayerID
	Name string
}

// Live is a watched player's game as the store has it. It never changes.
type Live struct {
	Log      gamelog.Log // has no Game until the player is in one that may be watched
	Position gamelog.Position
	Gone     bool // the player has disconnected
}

// watchable is the mode that this visit may watch, or "" for all.
func (v *Visit) watchable() gamelog.Mode {
	if v.caller.Admin {
		return ""
	}
	return gamelog.Ladder
}

// LiveGames returns the liveliest games that this visit may watch.
func (v *Visit) LiveGames(ctx context.Context) ([]rules.Game, error) {
	return v.hub.store.LiveGames(ctx, v.watchable(), 100)
}

func (v *Visit) watch(ctx context.Context, name string) Reply {
	if name == "" {
		return Reply{Show: LiveScreen{}}
	}
	star, err := v.FindStar(ctx, name)
	if err != nil {
		return v.failed(err)
	}
	return Reply{Show: WatchScreen{star}}
}

// FindStar returns the connected player with a name.
func (v *Visit) FindStar(ctx context.Context, name string) (Star, error) {
	player, err := v.hub.store.PlayerNamed(ctx, name)
	var visits []rules.Presence
	if err == nil {
		name = player.Name
		visits, err = v.hub.store.VisitsOf(ctx, player.ID)
	} else if errors.Is(err, rules.ErrNotFound) { // they may not have moved yet
		visits, err = v.hub.store.Visits(ctx)
		visits = slices.DeleteFunc(visits, func(other rules.Presence) bool { return !rules.SameName(other.Name, name) })
	}
	visits = slices.DeleteFunc(visits, func(other rules.Presence) bool { return other.ID == v.here.ID })
	if err != nil {
		return Star{}, err
	} else if len(visits) == 0 {
		return Star{}, fmt.Errorf("nobody else named %.20q is playing now: watch with no name lists who is", name)
	}
	return Star{visits[0].Player, name}, nil
}

// feeds poll the store once for each watched player, however many are watching.
// Watchers only ever read the store, so they cannot slow the player, and they
// see nothing that is not in the log.
type feeds struct {
	mu   sync.Mutex
	open map[feedKey]*feed
}

type feedKey struct {
	star rules.PlayerID
	mode gamelog.Mode
}

type feed struct {
	feedKey
	latest   atomic.Pointer[Live]
	stop     context.CancelFunc
	watchers map[*Visit]bool // guarded by feeds.mu
}

// Watch has Wake signal each change to Live, until StopWatching.
func (v *Visit) Watch(ctx context.Context, star Star) {
	v.Attend()
	h, key := v.hub, feedKey{star.ID, v.watchable()}
	h.feeds.leave(v)
	first := h.follow(ctx, key, &Live{})
	h.feeds.mu.Lock()
	if v.feed = h.feeds.open[key]; v.feed == nil {
		v.feed = h.startFeed(key, first)
	}
	v.feed.watchers[v] = true
	h.feeds.mu.Unlock()
	v.here.Watching = star.ID
	v.announce()
}

// Live returns the latest from the watched player.
func (v *Visit) Live() *Live { return v.feed.latest.Load() }

// StopWatching ends Watch.
func (v *Visit) StopWatching() {
	v.hub.feeds.leave(v)
	v.here.Watching = 0
	v.announce()
}

func (f *feeds) leave(v *Visit) {
	if v.feed == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if delete(v.feed.watchers, v); len(v.feed.watchers) == 0 {
		v.feed.stop()
		delete(f.open, v.feed.feedKey)
	}
	v.feed = nil
}

func (h *Hub) startFeed(key feedKey, first *Live) *feed {
	ctx, stop := context.WithCancel(h.ctx)
	f := &feed{feedKey: key, stop: stop, watchers: map[*Visit]bool{}}
	f.latest.Store(first)
	h.feeds.open[key] = f
	h.inBackground(func() {
		every(ctx, pollEvery, func(ctx context.Context) {
			if next := h.follow(ctx, key, f.latest.Load()); f.latest.Swap(next) != next {
				h.feeds.mu.Lock()
				defer h.feeds.mu.Unlock()
				for v := range f.watchers {
					v.wakeUp()
				}
			}
		})
	})
	return f
}

// follow returns now itself if there is no news, or the store cannot say.
func (h *Hub) follow(ctx context.Context, key feedKey, now *Live) *Live {
	// The visits are read first, so that a player's last moves are seen before their leaving.
	visits, err := h.store.VisitsOf(ctx, key.star)
	if err != nil {
		return now
	}
	shown, _ := h.store.Game(ctx, now.Log.Game) // there may be none
	if shown.Events > now.Position.Events {
		return h.extend(ctx, now, shown)
	}
	latest := shown
	for _, visit := range visits {
		if visit.Game == 0 || visit.Game == shown.ID {
			continue
		}
		g, err := h.store.Game(ctx, visit.Game)
		if err == nil && (key.mode == "" || g.Mode == key.mode) && !g.Played.Before(latest.Played) {
			latest = g
		}
	}
	if latest.ID != shown.ID {
		header := gamelog.Header{Game: latest.ID, Player: latest.Name, Mode: latest.Mode, Board: latest.Board, Started: latest.Started}
		return h.extend(ctx, &Live{Log: gamelog.Log{Header: header}, Position: gamelog.Start(latest.Board)}, latest)
	}
	// A connection that only watches does not count as being there.
	if gone := !slices.ContainsFunc(visits, func(v rules.Presence) bool { return v.Watching != key.star }); gone != now.Gone {
		return &Live{now.Log, now.Position, gone}
	}
	return now
}

func (h *Hub) extend(ctx context.Context, from *Live, g rules.Game) *Live {
	events, err := h.store.Events(ctx, g, from.Position.Events)
	next := &Live{Log: from.Log, Position: from.Position}
	for _, e := range events {
		if err == nil {
			next.Position, err = next.Position.Do(e.Do, e.At)
		}
	}
	if err != nil {
		return from
	}
	next.Log.Events = append(next.Log.Events, events...) // earlier Lives never look past their own length
	return next
}
