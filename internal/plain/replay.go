package plain

import (
	"context"
	"fmt"
	"io"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/wording"
)

// Replay prints every position in the valid part of a record.
func Replay(ctx context.Context, w io.Writer, r query.Record) {
	say(w, fmt.Sprintf("Played by %s, from %s", r.Log.Player, r.Log.Started.UTC().Format(time.RFC3339)), "")
	now := gamelog.Start(r.Log.Board)
	fmt.Fprint(w, position(r.Log.Game, r.Log.Mode, now))
	for _, e := range r.Log.Events {
		if ctx.Err() != nil {
			return
		}
		now = printEvent(w, r.Log.Header, now, e)
	}
	if r.Par.Solved {
		say(w, "Par: "+wording.AgainstPar(r.Game.Cleared, r.Par)+".")
	}
}

func eventCaption(before gamelog.Position, e gamelog.Event) string {
	return fmt.Sprintf("%d. %s, at %s", before.Move(), wording.Event(e), wording.Elapsed(e.Elapsed))
}

// printEvent prints what one event did, and returns the position after it.
func printEvent(w io.Writer, h gamelog.Header, before gamelog.Position, e gamelog.Event) gamelog.Position {
	after, _ := before.Do(e.Do, e.At) // only valid logs get here
	caption := eventCaption(before, e) + "\n"
	switch e.Do {
	case gamelog.Finish:
		say(w, wording.FinishLine(after))
	case gamelog.Hint, gamelog.Abandon:
		say(w, caption)
	default:
		fmt.Fprint(w, caption+position(h.Game, h.Mode, after))
	}
	return after
}

// Review prints the verdict on each move of a record.
func Review(w io.Writer, r query.Record) {
	say(w, fmt.Sprintf("Review of game %s: %s.", r.Log.Game, wording.AgainstPar(r.Game.Cleared, r.Par)))
	say(w, wording.Review(r.Review).Lines(wording.ToPipe)...)
	say(w, wording.ReviewSummary(r.Review))
}
