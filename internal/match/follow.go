package match

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

// A Follower keeps up with one match, for one session. Its methods do no I/O,
// other than Play.
type Follower struct {
	service      *Service
	detail       Detail
	first        rules.Results // until the match has been read
	subscription atomic.Pointer[live.Subscription[snapshot]]
	entry        atomic.Pointer[ownEntry] // nil unless the session is playing
	shown        atomic.Uint64            // the digest that it was last woken for
}

// An ownEntry is the game that a follower is playing, and those that it is paced against.
type ownEntry struct {
	game    gamelog.ID
	player  rules.PlayerID
	started time.Time
	paces   map[rules.PlayerID]rules.Pace
}

// Follow calls wake, which must not block, whenever what a session shows of a
// match has changed, until Close.
func (s *Service) Follow(ctx context.Context, m Listed, detail Detail, wake func()) *Follower {
	f := &Follower{service: s, detail: detail, first: rules.NewResults(m.Match, m.Now, nil, nil)}
	f.subscription.Store(s.topic.Subscribe(ctx, m.Code, func() {
		showing := f.digest()
		if f.shown.Swap(showing) != showing {
			wake()
		}
	}))
	return f
}

// Close stops following.
func (f *Follower) Close() { f.subscription.Load().Close() }

func (f *Follower) latest() snapshot {
	subscription := f.subscription.Load()
	if subscription != nil {
		latest, known := subscription.Latest()
		// The shared reading can be a tick older than the one that led here.
		behind := latest.results.Now.Before(f.first.Now) && latest.results.State() != f.first.State()
		if latest.deleted || known && !behind {
			return latest
		}
	}
	return snapshot{results: f.first}
}

func (f *Follower) digest() uint64 {
	latest, own := f.latest(), f.entry.Load()
	if latest.deleted {
		return math.MaxUint64
	}
	if own == nil {
		return latest.digests[f.detail]
	}
	digest := latest.digests[Leaders]
	for _, pace := range own.paces {
		digest += uint64(pace.At(latest.results.Now.Sub(own.started)).Cleared)
	}
	return digest
}

// Results returns the match as it was last read, and whether it has since been deleted.
func (f *Follower) Results() (r rules.Results, deleted bool) {
	latest := f.latest()
	return latest.results, latest.deleted
}

// Play has the follower show the match from beside a game's board. In a
// challenge, it reads the pace of the best earlier entries, and of the owner's.
func (f *Follower) Play(ctx context.Context, g rules.Game) {
	own := &ownEntry{game: g.ID, player: g.Player, started: g.Started, paces: map[rules.PlayerID]rules.Pace{}}
	defer f.entry.Store(own)
	r, _ := f.Results()
	if r.Match.Kind != rules.Challenge {
		return
	}
	for _, e := range r.Entries {
		earlier := e.Ranks() && e.Game != g.ID && e.Cleared > 0 && !e.Played.After(g.Started)
		if !earlier || len(own.paces) >= recordings && e.Player != r.Match.Owner {
			continue
		}
		pace, err := f.service.store.Pace(ctx, e.Game)
		if err == nil { // without it, the entry shows its final score
			own.paces[e.Player] = pace
		}
	}
}

// Final returns the results with the player's entry as it has just ended, which
// the last reading may not have.
func (f *Follower) Final(g rules.Game, score rules.Score) rules.Results {
	r, _ := f.Results()
	entries := slices.Clone(r.Entries)
	place, read := r.Place(g.Player)
	if !read {
		place, entries = len(entries), append(entries, rules.Entry{Player: g.Player, Name: g.Name, Game: g.ID, Started: g.Started})
	}
	entries[place].Score, entries[place].Undos = score, g.Undos
	entries[place].Status = rules.StatusOf(g.State, g.Void, r.State())
	return rules.NewResults(r.Match, r.Now, entries, r.Lobby)
}

// Rest undoes Play.
func (f *Follower) Rest() { f.entry.Store(nil) }
