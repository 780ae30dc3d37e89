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

// Replay prints every position in the valid part of a record, with its undo list if that is wanted.
func Replay(ctx context.Context, w io.Writer, r query.Record, list bool) {
	say(w, fmt.Sprintf("Played by %s, from %s", r.Log.Player, r.Log.Started.UTC().Format(time.RFC3339)), "")
	f := follower{w: w, list: list}
	f.start(r.Log, gamelog.Start(r.Log.Board))
	f.printRest(ctx, r.Log)
	if counted := wording.CountedScore(r.Log); counted != "" {
		say(w, counted)
	}
	if r.Par.Solved {
		say(w, "Score: "+wording.AgainstPar(r.Game.Cleared, r.Par)+".")
	}
}

// playOut prints a line of the solver's from a position, and then what it comes to.
func playOut(ctx context.Context, w io.Writer, line gamelog.Log, from gamelog.Position, outcome string) {
	f := follower{w: w}
	f.start(line, from)
	f.printRest(ctx, line)
	say(w, outcome)
}

func eventCaption(before gamelog.Position, e gamelog.Event) string {
	return fmt.Sprintf("%d. %s, at %s", before.Move(), wording.Event(e), wording.Elapsed(e.Elapsed))
}

// A follower remembers the position that it printed last, so that a new event
// costs the same however long the game is.
type follower struct {
	w    io.Writer
	list bool // each board has its undo list
	game gamelog.ID
	now  gamelog.Position
}

func (f *follower) start(log gamelog.Log, at gamelog.Position) {
	f.game, f.now = log.Game, at
	f.printBoard("", log)
}

func (f *follower) printBoard(caption string, log gamelog.Log) {
	text := caption + position(log.Game, log.Mode, f.now)
	if f.list {
		text += wording.UndoList(f.now.Game) + "\n\n"
	}
	fmt.Fprint(f.w, text)
}

// printRest prints the events of a valid log that have not been printed yet.
func (f *follower) printRest(ctx context.Context, log gamelog.Log) {
	for f.now.Events < len(log.Events) && ctx.Err() == nil {
		e := log.Events[f.now.Events]
		caption := eventCaption(f.now, e) + "\n"
		f.now, _ = f.now.Do(e.Do, e.At)
		switch e.Do {
		case gamelog.Finish:
			say(f.w, wording.FinishLine(f.now))
		case gamelog.Hint, gamelog.Abandon:
			say(f.w, caption)
		default:
			f.printBoard(caption, log)
		}
	}
}

// Review prints the verdict on each move of a record.
func Review(w io.Writer, r query.Record) {
	say(w, fmt.Sprintf("Review of game %s: %s.", r.Log.Game, wording.AgainstPar(r.Game.Cleared, r.Par)))
	say(w, wording.Review(r.Review).Lines(wording.ToPipe)...)
	say(w, wording.ReviewSummary(r.Review))
	if worst := r.Review.Worst(); worst >= 0 && len(r.Review[worst].Stranded) > 0 {
		say(w, wording.Why(r.Review[worst]))
	}
}
