package plain

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/term"
)

// watch prints each position as it comes, until the player leaves or the watcher has had enough.
func watch(ctx context.Context, console *term.Console, visit *play.Visit, screen play.WatchScreen) error {
	console.SetWatching(true)
	defer console.SetWatching(false)
	feed := visit.Hub().Queries.Watch(ctx, screen.Viewer, screen.Player.ID, visit.WakeUp)
	defer feed.Close()
	visit.SetWatching(screen.Player.ID)
	defer visit.SetWatching(0)
	ctx, stop := console.Interrupted(ctx)
	defer stop()

	say(console, fmt.Sprintf("Watching %s. Press Enter to stop.", screen.Player.Name))
	printed := follower{w: console}
	for {
		game, gone := feed.Latest()
		printed.catchUp(ctx, game)
		say(console, visit.TakeAnnouncements()...)
		if gone {
			say(console, screen.Player.Name+" has left.")
			return nil
		}
		select {
		case <-visit.Wake():
		case <-ctx.Done():
			cause := context.Cause(ctx)
			if errors.Is(cause, term.ErrInterrupted) || errors.Is(cause, io.EOF) {
				return nil
			}
			return cause
		}
	}
}

// A follower remembers the position that it printed last, so that a new event
// costs the same however long the game is.
type follower struct {
	w    io.Writer
	game gamelog.ID
	now  gamelog.Position
}

func (f *follower) catchUp(ctx context.Context, live query.LiveGame) {
	log := live.Log
	if log.Game == 0 {
		return
	}
	if log.Game != f.game {
		// A game that was under way is joined where it stands, and later ones from their start.
		f.now = gamelog.Start(log.Board)
		if f.game == 0 && live.Position.Events > 1 {
			f.now = live.Position
		}
		f.game = log.Game
		fmt.Fprint(f.w, position(log.Game, log.Mode, f.now))
	}
	for f.now.Events < len(log.Events) && ctx.Err() == nil {
		f.now = printEvent(f.w, log.Header, f.now, log.Events[f.now.Events])
	}
}
