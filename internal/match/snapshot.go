package match

import (
	"context"
	"errors"
	"hash/maphash"
	"time"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

const (
	// SmallField is the most entrants who all have a row beside the board. In a
	// larger field, only the leaders and the player do.
	SmallField = 12
	// Each leader's move redraws every screen in the room, so they are few.
	leaders = 3
	// recordings is how many earlier entries a challenge is played against, beside its owner's.
	recordings = 5
)

// A Detail is how much of a match a session shows, and so how often it is woken.
type Detail int

// The details.
const (
	Milestones Detail = iota // the start, the close, and in a small field who has come or finished
	Leaders                  // those, the time left, and the rows beside the board
	Everything
	details
)

// A snapshot is one reading of a match, shared by all who follow it. Each of
// them then does the same small amount of work, however many they are.
type snapshot struct {
	results rules.Results
	members members
	deleted bool
	rest    int             // ticks until the next reading
	digests [details]uint64 // each changes when what is shown at that detail does
}

// membersEvery is how long a screen can outlast its viewer's place in a class.
const membersEvery = 2 * live.Tick

// members are those, other than admins, who may see a class's match.
type members struct {
	players []rules.PlayerID // sorted
	asked   time.Time        // by this process's clock
}

// readSnapshot calls every reading a change, and leaves each follower to judge
// whether it is one for them. Recorded scores rise though nothing stored does.
func (s *Service) readSnapshot(ctx context.Context, code rules.MatchCode, last snapshot) (snapshot, bool, error) {
	if last.rest > 0 {
		last.rest--
		return last, false, nil
	}
	r, err := s.results(ctx, code)
	if errors.Is(err, rules.ErrNotFound) {
		return snapshot{results: last.results, deleted: true}, true, nil
	}
	if err != nil {
		return last, false, err
	}
	next := snapshot{results: r, members: last.members, digests: digests(r)}
	if r.Match.Class != 0 && time.Since(last.members.asked) >= membersEvery {
		next.members.asked = time.Now()
		next.members.players, err = s.store.ClassMembers(ctx, r.Match.Class)
		if err != nil {
			return last, false, err
		}
	}
	next.rest = restAfter(r, next.digests[Leaders] != last.digests[Leaders])
	return next, true, nil
}

// restAfter returns how many ticks may pass without reading a match. One still
// shows a score within half a second. A crowd rests only after a reading that has
// redrawn all of its screens, which bounds that work and delays nothing else.
func restAfter(r rules.Results, redrawn bool) int {
	switch {
	case r.State() == rules.MatchClosed:
		return 3 // for a rematch, or a game that is voided
	case r.Match.CountingDown(r.Now), r.Match.Kind == rules.Race && len(r.Entries) <= SmallField:
		return 0
	case len(r.Entries) > SmallField && !redrawn:
		return 0
	}
	return 1
}

func leading(entries []rules.Entry) []rules.Entry {
	if len(entries) > SmallField {
		return entries[:leaders]
	}
	return entries
}

var digestSeed = maphash.MakeSeed()

// digests adds to one hash, so each detail includes those before it.
func digests(r rules.Results) (sums [details]uint64) {
	type milestone struct {
		state                 rules.MatchState
		countingDown, seeking bool
		owner                 rules.PlayerID
		rematch               rules.MatchCode
	}
	type row struct {
		name   string
		status rules.EntryStatus
		score  rules.Score
		rank   int
	}
	var h maphash.Hash
	h.SetSeed(digestSeed)
	maphash.WriteComparable(&h, milestone{r.State(), r.Match.CountingDown(r.Now), r.Match.Seeking(r.Now), r.Match.Owner, r.Match.Rematch})
	if len(r.Entries)+len(r.Lobby) <= SmallField {
		var ended uint64 // a sum, since the order changes with the scores
		for _, e := range r.Entries {
			if e.Status != rules.EntryPlaying {
				ended += maphash.Comparable(digestSeed, e.Player)
			}
		}
		maphash.WriteComparable(&h, ended)
		maphash.WriteComparable(&h, len(r.Lobby))
	}
	sums[Milestones] = h.Sum64()

	maphash.WriteComparable(&h, len(r.Entries))
	for _, e := range leading(r.Entries) {
		maphash.WriteComparable(&h, row{e.Name, e.Status, e.Score, e.Rank})
	}
	sums[Leaders] = h.Sum64()

	for _, e := range r.Entries {
		maphash.WriteComparable(&h, row{e.Name, e.Status, e.Score, e.Rank})
	}
	for _, waiter := range r.Lobby {
		maphash.WriteComparable(&h, waiter)
	}
	sums[Everything] = h.Sum64()
	return sums
}

// TimeLeft returns how long it is until a match opens or its viewer's time is up,
// as a screen shows it: rounded up to a second, or from an hour on to a minute. It
// is 0 once time is up, and for a match that is waiting to be started.
func TimeLeft(m rules.Match, now time.Time) time.Duration {
	next := m.Ends()
	if m.State(now) == rules.MatchWaiting {
		next = m.Opens
	}
	if next.IsZero() || !next.After(now) {
		return 0
	}
	left, unit := next.Sub(now), time.Second
	if left > time.Hour {
		unit = time.Minute
	}
	return (left + unit - 1).Truncate(unit)
}
