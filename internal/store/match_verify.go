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
	code                   rules.MatchCode
	game                   gamelog.ID
	score                  rules.Score
	events                 int
	state                  gamelog.State
	started, opens, closes time.Time
	belongs, settled       bool
}

func scanKeptEntry(row scanner) (e keptEntry, err error) {
	var ms int64
	err = row.Scan(&e.code, &e.game, &e.score.Cleared, &ms, &e.events, &e.state,
		(*timeColumn)(&e.started), (*timeColumn)(&e.opens), (*timeColumn)(&e.closes), &e.belongs, &e.settled)
	e.score.Took = time.Duration(ms) * time.Millisecond
	return e, err
}

// verifyMatches works every entry's score out again from its log. Ranks are not
// stored, so right scores make right results.
func (s *Store) verifyMatches(ctx context.Context, report func(error)) error {
	for after := gamelog.ID(math.MinInt64); ; {
		entries, err := list(ctx, s.read, scanKeptEntry, `SELECT e.code, e.game, e.best, e.best_ms, g.events, g.state, g.started_at, m.opens_at, m.closes_at,
				g.mode = 'match' AND g.board = m.board AND g.player = e.player AND g.hints = 0, m.settled
			FROM entries e JOIN games g ON g.id = e.game JOIN matches m ON m.code = e.code WHERE e.game > $1 ORDER BY e.game LIMIT $2`, after, page)
		if err != nil || len(entries) == 0 {
			return err
		}
		for _, e := range entries {
			events, err := readEvents(ctx, s.read, e.game, 0, e.events)
			if err != nil {
				return err
			}
			// A log that is short was deleted just now, or is reported with its game.
			fault := e.check(events)
			if fault != "" && len(events) == e.events {
				report(fmt.Errorf("match %s: game %s %s", e.code, e.game, fault))
			}
			after = e.game
		}
	}
}

// check returns what is wrong with the entry, or "".
func (e keptEntry) check(events []gamelog.Event) string {
	var last time.Duration
	for _, event := range events {
		if event.Do != gamelog.Abandon {
			last = event.Elapsed
		}
	}
	logged := rules.Score{}.After(events)
	switch {
	case !e.belongs:
		return "is not its entrant's own unaided game on the match's board"
	case e.opens.IsZero() || e.started.Before(e.opens):
		return "began before the match opened"
	case e.settled && !e.started.Add(last).Before(e.closes):
		return "went on after the match closed"
	case e.settled && e.state == gamelog.Playing:
		return "is still open, though the match has closed"
	case logged != e.score:
		return fmt.Sprintf("is stored as clearing %d in %s, but its log makes %d in %s", e.score.Cleared, e.score.Took, logged.Cleared, logged.Took)
	}
	return ""
}
