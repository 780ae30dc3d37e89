package match

import (
	"context"
	"fmt"
	"hash/maphash"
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
	began        time.Time     // by this process's clock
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
// match has changed, until Close. It follows for the viewer that m was read for,
// and only for as long as they may see the match.
func (s *Service) Follow(ctx context.Context, m Listed, detail Detail, wake func()) *Follower {
	f := &Follower{service: s, detail: detail, first: rules.NewResults(m.Match, m.Now, nil, nil), began: time.Now()}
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

// latest returns the last reading as the viewer may have it, or why they no longer can.
func (f *Follower) latest() (snapshot, error) {
	first, viewer := snapshot{results: f.first}, f.first.Match.Viewer
	subscription := f.subscription.Load()
	if subscription == nil {
		return first, nil
	}
	latest, known := subscription.Latest()
	_, member := slices.BinarySearch(latest.members.players, viewer.Player)
	stranger := f.first.Match.Class != 0 && !viewer.Admin && !member
	switch {
	case latest.deleted:
		return first, fmt.Errorf("%s has been deleted", f.first.Match.Name())
	case stranger && latest.members.asked.After(f.began):
		return first, fmt.Errorf("%s is for a class that you are no longer in", f.first.Match.Name())
	// The shared reading can be older than the one that led here.
	case !known, stranger, latest.results.Now.Before(f.first.Now) && latest.results.State() != f.first.State():
		return first, nil
	}
	latest.results.Match.Viewer = viewer
	return latest, nil
}

func (f *Follower) digest() uint64 {
	latest, err := f.latest()
	if err != nil {
		return math.MaxUint64
	}
	r, own, detail := latest.results, f.entry.Load(), f.detail
	if own != nil {
		detail = Leaders
	}
	// Each viewer has their own time.
	left := TimeLeft(r.Match, r.Now)
	if detail == Milestones {
		left = 0
	}
	digest := latest.digests[detail] + maphash.Comparable(digestSeed, struct {
		left, lasts        time.Duration
		ends               int64
		lastMinute, timeUp bool
	}{left, r.Match.Lasts(), r.Match.Ends().UnixMilli(), TimeLeft(r.Match, r.Now) <= time.Minute, r.TimeUp()})
	if own != nil {
		for _, pace := range own.paces {
			digest += uint64(pace.At(r.Now.Sub(own.started)).Cleared)
		}
	}
	return digest
}

// Results returns the match as it was last read. gone says that it can no longer
// be followed, and Err why. There are then no entries.
func (f *Follower) Results() (r rules.Results, gone bool) {
	latest, err := f.latest()
	return latest.results, err != nil
}

// Err is nil until the match is deleted, or the viewer loses the right to see it.
func (f *Follower) Err() error {
	_, err := f.latest()
	return err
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
	entries[place].Score, entries[place].Undos = r.Match.Timed(score, g.Started), g.Undos
	entries[place].Status = rules.StatusOf(g.State, g.Void, r.TimeUp())
	return rules.NewResults(r.Match, r.Now, entries, r.Lobby)
}

// Rest undoes Play.
func (f *Follower) Rest() { f.entry.Store(nil) }
