package play

import (
	"context"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/presence"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/seat"
)

// Status is what a front end draws.
type Status struct {
	Game     rules.Game // zero if the visit only shows a screen
	Position gamelog.Position
	Target   rules.Par     // shown only if Solved
	Pace     game.Pace     // of the game that this one retries
	Puzzle   *puzzle.Dealt // nil in other modes
	Last     *query.Result // the latest game finished in this visit

	Player   rules.Player
	Method   rules.Method
	Newcomer bool         // nothing is stored about them yet
	Code     account.Code // a sign-in code that was made in this visit, or ""
	Watchers int
	Match    rules.MatchCode // in which the player has a seat, or 0

	// Waiting says that the visit is in a lobby, and can do nothing to hasten the start.
	Waiting bool
	// Working says that slow work is under way.
	Working bool
}

// Status returns the visit as it stands. It reads nothing from the store.
func (v *Visit) Status() Status {
	return Status{
		Game: v.game.Game(), Position: v.game.Position(), Target: v.game.Target(), Pace: v.game.Pace(), Puzzle: v.game.Dealt(), Last: v.game.Last(),
		Player: v.player(), Method: v.session.Method(), Newcomer: !v.session.Stored(), Code: v.session.Code(),
		Watchers: v.watchers, Match: v.seat.Match(), Waiting: v.seat.MustWait(), Working: v.job != nil,
	}
}

// Asking returns what the visit waits for.
func (v *Visit) Asking() event.Ask {
	switch {
	case v.question != nil:
		return v.question.Ask
	case v.seat.MayStart():
		return event.Ask{For: event.TheStart}
	case v.seat.InLobby():
		return event.Ask{For: event.Patience}
	case v.game.Game().ID == 0:
		return event.Ask{}
	case v.game.Paused():
		return event.Ask{For: event.NextPuzzle}
	case v.game.Dealt() != nil:
		return event.Ask{For: event.APuzzleMove, Move: v.game.Position().Move()}
	}
	return event.Ask{For: event.AMove, Move: v.game.Position().Move()}
}

// Seen names the position on the board, for action.Meant.
func (v *Visit) Seen() action.Seen {
	return action.Seen{Game: v.game.Game().ID, Events: v.game.Position().Events}
}

// Contest returns the match whose board is the open game, if it is one. It does no I/O.
func (v *Visit) Contest() (c seat.Contest, competing bool) { return v.seat.Contest() }

// AwaitPar gives the solver a moment more for the pars that events will show.
// It is for output that cannot be redrawn.
func (v *Visit) AwaitPar(events []event.Event) { v.game.AwaitPar(events) }

// Presence returns the visit's tie to other connections, through which a screen
// that stays open has itself woken.
func (v *Visit) Presence() *presence.Presence { return v.presence }

// Context ends with the one that the visit was given, and also when its player
// is banned or deleted. The cause is fit to show.
func (v *Visit) Context() context.Context { return v.presence.Context() }

// Hub returns the services that the visit is among.
func (v *Visit) Hub() *app.Hub { return v.hub }

// Farewell returns what stays on the terminal.
func (v *Visit) Farewell(ctx context.Context) event.Farewell {
	f := event.Farewell{Player: v.player(), Method: v.session.Method(), Newcomer: !v.session.Stored(), Last: v.game.Last()}
	if v.game.Stored() && !v.game.Paused() {
		f.Saved = v.game.Game()
	}
	if f.Last != nil || f.Newcomer || v.game.Unsure() { // after a failed write, nothing is worth keeping the player for
		return f
	}
	for _, size := range slices.Backward(engine.Ladder()) {
		if f.Best.Rank == 0 && size.Rows <= f.Player.Reached.Rows {
			f.Size, f.Best = size, v.hub.Queries.StandingOf(ctx, rules.Table{Size: size}, f.Player.ID)
		}
	}
	return f
}
