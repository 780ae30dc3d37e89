package match

import (
	"slices"

	"example.org/gridmatch/internal/rules"
)

// A Rival is a row beside the board.
type Rival struct {
	rules.Entry
	Own bool
	// Recorded marks an earlier entry, whose score is the one that it had after
	// as much time as the player has now had.
	Recorded bool
}

// Rivals returns the rows to show beside the board, best first: everybody in a
// small field, and otherwise the leaders and the player. own is the player's
// score, which may be newer than the last reading.
func (f *Follower) Rivals(name string, own rules.Score) []Rival {
	r, _ := f.Results()
	entry := f.entry.Load()
	if entry == nil {
		return nil
	}
	rows := make([]Rival, 0, len(leading(r.Entries))+len(entry.paces)+1)
	for _, e := range leading(r.Entries) {
		_, paced := entry.paces[e.Player]
		if e.Player != entry.player && !paced {
			rows = append(rows, Rival{Entry: e})
		}
	}
	for player, pace := range entry.paces {
		e, there := r.EntryOf(player)
		if there {
			rows = append(rows, recorded(e, pace.At(r.Now.Sub(entry.started)), entry))
		}
	}
	self, read := r.EntryOf(entry.player)
	if !read {
		self = rules.Entry{Player: entry.player, Game: entry.game, Status: rules.EntryPlaying, Started: entry.started, Rank: len(r.Entries) + 1}
	}
	self.Name = name
	own = r.Match.Timed(own, entry.started)
	if own.Compare(self.Score) < 0 {
		self.Score = own
	}
	rows = append(rows, Rival{Entry: self, Own: true})
	rank(rows)
	// Below the leaders, only the whole field can say what the player's rank is.
	last := &rows[len(rows)-1]
	if last.Own && len(rows) < len(r.Entries) && len(entry.paces) == 0 {
		last.Rank = max(last.Rank, self.Rank)
	}
	return rows
}

// recorded shows an entry as it was, unless its player has come back to it.
func recorded(e rules.Entry, then rules.Score, own *ownEntry) Rival {
	if e.Played.After(own.started) {
		return Rival{Entry: e}
	}
	if then != e.Score {
		e.Score, e.Status = then, rules.EntryPlaying
	}
	return Rival{Entry: e, Recorded: true}
}

func rank(rows []Rival) {
	slices.SortFunc(rows, func(a, b Rival) int { return rules.CompareEntries(a.Entry, b.Entry) })
	for i := range rows {
		var above rules.Entry
		if i > 0 {
			above = rows[i-1].Entry
		}
		rows[i].Rank = rows[i].RankAt(i, above)
	}
}
