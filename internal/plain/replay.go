package plain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
)

// Replay prints every position in the valid part of a record.
func Replay(ctx context.Context, w io.Writer, r play.Record) {
	say(w, fmt.Sprintf("Played by %s, from %s", r.Log.Player, r.Log.Started.UTC().Format(time.RFC3339)), "")
	printEvents(ctx, w, r.Log, 0)
	if par := play.ParText(r.Game.Cleared, r.Par); par != "" {
		say(w, "Par: "+par+".")
	}
}

func eventCaption(before gamelog.Position, e gamelog.Event) string {
	return fmt.Sprintf("%d. %s, at %s", before.Move(), play.EventText(e), play.Clock(e.Elapsed))
}

// printEvents starts at a position: 0 is the board before the first event.
func printEvents(ctx context.Context, w io.Writer, log gamelog.Log, from int) {
	positions, _ := log.Positions() // only valid logs get here
	for i := from; i < len(positions) && ctx.Err() == nil; i++ {
		p := positions[i]
		board := position(log.Game, log.Mode, p)
		if i == 0 {
			fmt.Fprint(w, board)
			continue
		}
		e := log.Events[i-1]
		caption := eventCaption(positions[i-1], e) + "\n"
		switch e.Do {
		case gamelog.Finish:
			say(w, play.FinishLine(p))
		case gamelog.Hint, gamelog.Abandon:
			say(w, caption)
		default:
			fmt.Fprint(w, caption+board)
		}
	}
}

// watch prints each position as it comes, until the player leaves or the watcher has had enough.
func watch(ctx context.Context, console *term.Console, visit *play.Visit, star play.Star) error {
	console.SetWatching(true)
	defer console.SetWatching(false)
	visit.Watch(ctx, star)
	defer visit.StopWatching()
	ctx, stop := console.Interrupted(ctx)
	defer stop()
	say(console, fmt.Sprintf("Watching %s. Press Enter to stop.", star.Name))
	var game gamelog.ID
	next := 0 // the first position that has not been printed
	for !visit.Ousted(ctx) {
		live := visit.Live()
		if live.Log.Game != game {
			// A game that was under way is joined where it stands, and later ones from their start.
			if next = 0; game == 0 && live.Position.Events > 1 {
				fmt.Fprint(console, position(live.Log.Game, live.Log.Mode, live.Position))
				next = live.Position.Events + 1
			}
			game = live.Log.Game
		}
		if game != 0 && next <= live.Position.Events {
			printEvents(ctx, console, live.Log, next)
			next = live.Position.Events + 1
		}
		if live.Gone {
			say(console, star.Name+" has left.")
			return nil
		}
		select {
		case <-visit.Wake():
		case <-ctx.Done():
			if cause := context.Cause(ctx); !errors.Is(cause, term.ErrInterrupted) && !errors.Is(cause, io.EOF) {
				return cause
			}
			return nil
		}
	}
	return play.ErrBanned
}
