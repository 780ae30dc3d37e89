package store

import (
	"context"
	"fmt"
	"math"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A keptEntry is an entry as it is stored, read in one statement with its game
// and its match, so that a move made meanwhile cannot set them at odds.
type keptEntry struct {
	match            rules.Match // only its code and times
	entry            rules.Entry // only its player, game, start and score
	events           int
	state            gamelog.State
	belongs, settled bool
}

func scanKeptEntry(row scanner) (k keptEntry, err error) {
	m, e := &k.match, &k.entry
	err = row.Scan(&m.Code, (*timeColumn)(&m.Opens), (*timeColumn)(&m.Due), (*timeColumn)(&m.Closes), asJSON{&m.Extra},
		&e.Player, &e.Game, (*timeColumn)(&e.Started), &e.Cleared, (*durationColumn)(&e.Took), &k.events, &k.state, &k.belongs, &k.settled)
	return k, err
}

// verifyMatches works every entry's score out again from its log. Ranks are not
// stored, so right scores make right results.
func (s *Store) verifyMatches(ctx context.Context, report func(error)) error {
	for after := gamelog.ID(math.MinInt64); ; {
		entries, err := list(ctx, s.read, scanKeptEntry, `SELECT m.code, m.opens_at, m.due_at, m.closes_at, m.extra,
				e.player, e.game, g.started_at, e.best, e.best_ms, g.events, g.state,
				g.mode = 'match' AND g.board = m.board AND g.player = e.player AND g.hints = 0, m.settled
			FROM entries e JOIN games g ON g.id = e.game JOIN matches m ON m.code = e.code WHERE e.game > $1 ORDER BY e.game LIMIT $2`, after, page)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, e := range entries {
			events, err := readEvents(ctx, s.read, e.entry.Game, 0, e.events)
			if err != nil {
				return err
			}
			// A log that is short was deleted just now, or is reported with its game.
			fault := e.check(events)
			if fault != "" && len(events) == e.events {
				report(fmt.Errorf("match %s: game %s %s", e.match.Code, e.entry.Game, fault))
			}
			after = e.entry.Game
		}
	}
}

// check returns what is wrong with the entry, or "".
func (k keptEntry) check(events []gamelog.Event) string {
	m, e := k.match, k.entry
	var last time.Duration
	for _, event := range events {
		if event.Do != gamelog.Abandon {
			last = event.Elapsed
		}
	}
	logged := rules.Score{}.After(events)
	switch {
	case !k.belongs:
		return "is not its entrant's own unaided game on the match's board"
	case m.Opens.IsZero() || e.Started.Before(m.Opens):
		return "began before the match opened"
	case k.settled && e.Computer() == 0 && m.TimeUpFor(e.Player, e.Started.Add(last)):
		return "went on after the match closed for its player"
	case k.settled && k.state == gamelog.Playing:
		return "is still open, though the match has closed"
	case logged != e.Score:
		return fmt.Sprintf("is stored as clearing %d in %s, but its log makes %d in %s", e.Cleared, e.Took, logged.Cleared, logged.Took)
	}
	return ""
}
