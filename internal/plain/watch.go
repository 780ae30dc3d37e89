package plain

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// watch prints each position as it comes, until the player leaves or the watcher has had enough.
func watch(ctx context.Context, console *term.Console, visit *play.Visit, screen event.WatchScreen) error {
	console.SetWatching(true)
	defer console.SetWatching(false)
	feed := visit.Hub().Queries.Watch(ctx, screen.Viewer, screen.Player.ID, visit.Presence().WakeUp)
	defer feed.Close()
	visit.Presence().SetWatching(screen.Player.ID)
	defer visit.Presence().SetWatching(0)
	ctx, stop := console.Interrupted(ctx)
	defer stop()

	say(console, fmt.Sprintf("Watching %s. Press Enter to stop.", screen.Player.Name))
	printed := follower{w: console, list: screen.List}
	for {
		game, gone := feed.Latest()
		printed.catchUp(ctx, game)
		announce(console, visit)
		if gone {
			say(console, screen.Player.Name+" has left.")
			return nil
		}
		select {
		case <-visit.Wake():
		case <-ctx.Done():
			return whyWatchEnded(ctx)
		}
	}
}

// whyWatchEnded is nil if the watcher has simply had enough.
func whyWatchEnded(ctx context.Context) error {
	cause := context.Cause(ctx)
	if errors.Is(cause, term.ErrInterrupted) || errors.Is(cause, io.EOF) {
		return nil
	}
	return cause
}

// catchUp joins a game that was under way where it stands, and later ones from their start.
func (f *follower) catchUp(ctx context.Context, live query.LiveGame) {
	switch {
	case live.Log.Game == 0: // there is no game that may be watched, or no longer one
		return
	case live.Log.Game == f.game:
	case f.game == 0 && live.Position.Events > 1:
		f.start(live.Log, live.Position)
	default:
		f.start(live.Log, gamelog.Start(live.Log.Board))
	}
	f.printRest(ctx, live.Log)
}

// announce is for a screen that stays open. Other news waits for its end.
func announce(w io.Writer, visit *play.Visit) {
	for _, e := range visit.Presence().Inbox.Take() {
		say(w, wording.Say(e).Lines()...)
	}
}
