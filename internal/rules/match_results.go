package rules

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
)

// An EntryStatus says how far a player has got in a match.
type EntryStatus string

// The statuses.
const (
	EntryPlaying    EntryStatus = "playing"
	EntryFinished   EntryStatus = "finished"   // no legal move was left
	EntryUnfinished EntryStatus = "unfinished" // the match closed first, or the player gave up
	EntryVoid       EntryStatus = "void"
	EntryAbsent     EntryStatus = "absent"  // a student who has not entered, or whose time ended with no move
	EntryWaiting    EntryStatus = "waiting" // a student in the lobby
)

// StatusOf returns the status of an entry from that of its game.
func StatusOf(state gamelog.State, void, timeUp bool) EntryStatus {
	switch {
	case void:
		return EntryVoid
	case state == gamelog.Finished:
		return EntryFinished
	case state == gamelog.Playing && !timeUp:
		return EntryPlaying
	}
	return EntryUnfinished
}

// A Score is the most that an entry has had cleared, and how long after its
// start it first had that many.
type Score struct {
	Cleared int
	Took    time.Duration
}

// After returns the score once some more events have happened.
func (s Score) After(events []gamelog.Event) Score {
	for _, e := range events {
		if e.Cleared > s.Cleared {
			s = Score{e.Cleared, e.Elapsed}
		}
	}
	return s
}

// Compare is negative if s beats other, and zero for a tie.
func (s Score) Compare(other Score) int {
	return cmp.Or(cmp.Compare(other.Cleared, s.Cleared), cmp.Compare(s.Took, other.Took))
}

// Counted returns how many of a log's events lead to the position that counts. In
// a match that is the first with the best score, if the game ended with less.
func Counted(log gamelog.Log) (events int) {
	best := Score{}.After(log.Events).Cleared
	if log.Mode != gamelog.Match || best == 0 || log.Events[len(log.Events)-1].Cleared == best {
		return len(log.Events)
	}
	return 1 + slices.IndexFunc(log.Events, func(e gamelog.Event) bool { return e.Cleared == best })
}

// A Pace is every score that an entry has had, in order. It holds no moves.
type Pace []Score

// At returns the score that the entry had so long after its start.
func (p Pace) At(elapsed time.Duration) Score {
	reached, _ := slices.BinarySearchFunc(p, elapsed+1, func(s Score, t time.Duration) int { return cmp.Compare(s.Took, t) })
	if reached == 0 {
		return Score{}
	}
	return p[reached-1]
}

// An Entry is one player's row in a match.
type Entry struct {
	Rank   int // zero for an entry that does not rank
	Player PlayerID
	Name   string
	Game   gamelog.ID
	Status EntryStatus
	Score
	Percent float64 // of par, to one decimal
	Undos   int
	// Looked marks a player who saw the board or another's moves before their
	// own entry had ended.
	Looked          bool
	Started, Played time.Time
}

// Moved reports whether the entry has had a move, even one that was undone.
func (e Entry) Moved() bool { return e.Cleared > 0 }

// Scored reports whether the row has figures.
func (e Entry) Scored() bool { return e.Status != EntryAbsent && e.Status != EntryWaiting }

// Ranks reports whether the entry competes for a place.
func (e Entry) Ranks() bool { return e.Scored() && e.Status != EntryVoid && !e.Looked }

// Timed returns the score of a game that began at some time, as the match times it.
func (m Match) Timed(s Score, started time.Time) Score {
	if m.CommonStart && s.Cleared > 0 && !m.Opens.IsZero() {
		s.Took += started.Sub(m.Opens)
	}
	return s
}

// A Waiter is a player who is connected, and waiting for a match to open.
type Waiter struct {
	Player PlayerID
	Name   string
}

// Results are a match as it stood at one moment. They hold no moves.
type Results struct {
	Match   Match
	Now     time.Time // by the database's clock
	Entries []Entry   // best first
	Lobby   []Waiter  // earliest first

	places map[PlayerID]int
}

// NewResults ranks the entries, which it keeps. An entry that beats a par which
// was not proved raises it, so that nobody has over 100 percent.
func NewResults(m Match, now time.Time, entries []Entry, lobby []Waiter) Results {
	for i, e := range entries {
		if m.Class != 0 && e.Status == EntryUnfinished && !e.Moved() {
			entries[i].Status = EntryAbsent
		}
	}
	slices.SortFunc(entries, CompareEntries)
	r := Results{Match: m, Now: now, Entries: entries, Lobby: lobby, places: make(map[PlayerID]int, len(entries))}
	r.Match.Entries = len(entries)
	for place, e := range entries {
		entries[place].Rank = e.RankAt(place, entries[max(place-1, 0)])
		r.places[e.Player] = place
		r.Match.Par = max(r.Match.Par, e.Cleared)
	}
	for i, e := range entries {
		if e.Status != EntryVoid {
			entries[i].Percent = math.Round(1000*float64(e.Cleared)/float64(max(r.Match.Par, 1))) / 10
		}
	}
	return r
}

// CompareEntries is negative if a is listed before b. Entries that do not rank come last.
func CompareEntries(a, b Entry) int {
	switch {
	case a.Ranks() && !b.Ranks(), a.Scored() && !b.Scored():
		return -1
	case b.Ranks() && !a.Ranks(), b.Scored() && !a.Scored():
		return 1
	}
	return cmp.Or(a.Compare(b.Score), a.Started.Compare(b.Started), cmp.Compare(a.Game, b.Game))
}

// RankAt returns the rank of an entry that is listed at an index, below another.
// Equal scores share a rank, and the next rank is skipped.
func (e Entry) RankAt(place int, above Entry) int {
	switch {
	case !e.Ranks():
		return 0
	case place > 0 && e.Score == above.Score:
		return above.Rank
	}
	return place + 1
}

// State returns where the match stood.
func (r Results) State() MatchState { return r.Match.State(r.Now) }

// TimeUp reports whether the viewer's own time had ended, as it has in any closed match.
func (r Results) TimeUp() bool { return r.Match.TimeUp(r.Now) }

// Place returns the index of a player's entry, at the same cost however many there are.
func (r Results) Place(player PlayerID) (place int, entered bool) {
	place, entered = r.places[player]
	return place, entered
}

// EntryOf returns a player's entry.
func (r Results) EntryOf(player PlayerID) (Entry, bool) {
	place, entered := r.places[player]
	if !entered {
		return Entry{}, false
	}
	return r.Entries[place], true
}

// Winners returns the entries that share the first rank.
func (r Results) Winners() []Entry {
	after := slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Rank != 1 })
	if after < 0 {
		return r.Entries
	}
	return r.Entries[:after]
}

// A ChallengeNews is an entry that the owner of a challenge has not heard of.
type ChallengeNews struct {
	Code  MatchCode
	Name  string
	Game  gamelog.ID
	Score Score
	Own   Score // the owner's
}

// MatchAccess is how one viewer stands to the match of a game. The zero value
// allows least: the match has not closed, and the viewer has no part in it.
type MatchAccess struct {
	Code    MatchCode // zero if the match has been deleted
	Closed  bool
	Entrant bool
	Teacher bool // of the match's class
}

// ScoringGroups returns the line by which a log first reached its best score. It
// names each group by its first square, whichever of them was typed.
func ScoringGroups(log gamelog.Log) (groups []string) {
	position := gamelog.Start(log.Board)
	best := position
	for _, e := range log.Events {
		position, _ = position.Do(e.Do, e.At) // a damaged log is for verify to report
		if position.Cleared() > best.Cleared() {
			best = position
		}
	}
	board := log.Board
	for _, at := range best.Line() {
		moves := board.Moves()
		groups = append(groups, moves[slices.IndexFunc(moves, board.Group(at).Has)].String())
		board, _ = board.Play(at) // it has just been played
	}
	return groups
}
