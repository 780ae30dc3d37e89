// Package play is one player's visit.
package play

import (
	"context"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// A Visit is who is here, their open game and the prompt. Each has its own
// engine and undo list. One goroutine at a time may call its methods.
type Visit struct {
	hub     *app.Hub
	session *account.Session
	link    *link

	open    openGame
	offered gamelog.ID // open in another connection, for `resume`
	last    *ended     // the latest game finished in this visit
	// dailiesSeen has who first saw each daily on this connection.
	dailiesSeen map[rules.Daily]rules.PlayerID

	seat      seat
	narration Narration
	arrival   arrival

	question  *Question
	nextPage  *rules.GameFilter           // for `more`
	reviewed  gamelog.ID                  // for `better` and `try`
	firstWord func(context.Context) Reply // nil once it has been acted on
	asksFirst bool
	shownCode account.Code
	watchers  int
}

// New begins a session's visit, which shows in `who` until it is closed.
func New(ctx context.Context, h *app.Hub, session *account.Session) *Visit {
	session.ReserveName(ctx)
	v := &Visit{hub: h, session: session, link: newLink(h, ctx, session), dailiesSeen: map[rules.Daily]rules.PlayerID{}}
	v.link.announce()
	logSignIn(v)
	return v
}

func logSignIn(v *Visit) {
	v.session.Log().Info("signed in", "player", v.player().Name, "method", v.session.Method(), "admin", v.session.Self().Admin)
}

// Start puts the player's latest game on the board, or a new one.
func (v *Visit) Start(ctx context.Context) Reply {
	if v.player().Banned { // an admin, who may still run commands
		return Reply{Err: account.ErrBanned, Exit: true}
	}
	return v.settle(v.resumeLatest(ctx, ""))
}

// AskBeforeAbandoning is for a front end on which one slipped key could lose a game.
func (v *Visit) AskBeforeAbandoning() { v.asksFirst = true }

// Close ends the visit. Its game stays open, for the next one to resume.
func (v *Visit) Close() {
	v.open.leave()
	v.seat.stopFollowing()
	v.link.close()
}

// Context ends with the one that the visit was given, and also when its player
// is banned or deleted. The cause is fit to show.
func (v *Visit) Context() context.Context { return v.link.ctx }

// Wake signals that something outside this visit has changed. The front end
// then calls Refresh, and draws again.
func (v *Visit) Wake() <-chan struct{} { return v.link.wake }

// WakeUp signals Wake. It never blocks, and any goroutine may call it.
func (v *Visit) WakeUp() { v.link.wakeUp() }

// SetWatching tells a player, and `who`, that this visit follows them. 0 stops that.
func (v *Visit) SetWatching(player rules.PlayerID) {
	v.link.presence.Watching = player
	v.link.announce()
}

// Hub returns the services that the visit is among.
func (v *Visit) Hub() *app.Hub { return v.hub }

// Playing reports whether the visit has a game on its board.
func (v *Visit) Playing() bool { return v.open.game.ID != 0 }

func (v *Visit) player() rules.Player { return v.session.Player() }

// may asks whether the player may do a thing to their open game.
func (v *Visit) may(action rules.Action) error {
	game := v.open.game
	game.Player = v.player().ID // which a game lacks until it is stored
	return rules.May(v.session.Self(), action, game, v.hub.Clock.Now())
}

// Status is what a front end draws.
type Status struct {
	Game     rules.Game
	Position gamelog.Position
	Target   rules.Par     // shown only if Solved
	Pace     Pace          // of the game that this one retries
	Last     *query.Result // the latest game finished in this visit

	Player   rules.Player
	Method   rules.Method
	Newcomer bool         // nothing is stored about them yet
	Code     account.Code // a sign-in code to keep in view, or ""
	Watchers int
	// Waiting says that the visit is in a lobby, and can do nothing to hasten the start.
	Waiting bool
}

// Status returns the visit as it stands. It reads nothing from the store.
func (v *Visit) Status() Status {
	s := Status{
		Game: v.open.game, Position: v.open.position, Target: v.open.target(), Pace: v.open.pace,
		Player: v.player(), Method: v.session.Method(), Newcomer: !v.session.Stored(),
		Code: v.session.Code(), Watchers: v.watchers, Waiting: v.seat.mustWait(),
	}
	if v.last != nil {
		s.Last = &v.last.Result
	}
	return s
}
