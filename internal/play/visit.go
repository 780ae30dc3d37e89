// Package play is one player's visit. It takes an action, asks the owner of the
// state concerned, and returns the events that follow. Front ends only turn
// input into actions, and draw events.
package play

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/presence"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/seat"
)

// A Visit is who is here, their open game and their seat in a match. Each has its
// own engine and undo list. One goroutine at a time may call its methods.
type Visit struct {
	hub      *app.Hub
	session  *account.Session
	presence *presence.Presence
	game     *game.Open
	seat     *seat.Seat
	out      event.Outbox

	job      *job      // slow work, or nil
	question *question // or nil
	// first is what the player came for. It is nil once it has been acted on.
	first     action.Action
	reviewed  gamelog.ID   // for Better and Try
	record    *budget.Hold // the memory of the whole game that a screen shows
	shownCode account.Code
	watchers  int
}

// New begins a session's visit, which shows in `who` until it is closed.
func New(ctx context.Context, hub *app.Hub, session *account.Session) *Visit {
	session.ReserveName(ctx)
	v := &Visit{hub: hub, session: session, presence: presence.New(ctx, hub, session), record: session.Memory().Hold()}
	v.game = game.New(hub, session, v.presence, &v.out)
	v.seat = seat.New(hub, session, v.presence, v.game, &v.out)
	v.logSignIn()
	return v
}

func (v *Visit) logSignIn() {
	v.session.Log().Info("signed in", "player", v.player().Name, "method", v.session.Method(), "admin", v.session.Self().Admin)
}

// Close ends the visit. Its game stays open, for the next one to resume.
func (v *Visit) Close() {
	v.job.drop()
	v.record.Release()
	v.game.Close()
	v.seat.Close()
	v.presence.Close()
}

// Start puts the player's latest game on the board, or a new one, and then does
// what they came for, unless that is nil.
func (v *Visit) Start(first action.Action) []event.Event {
	if v.player().Banned { // an admin, who may still run commands
		return []event.Event{event.Left{Err: account.ErrBanned}}
	}
	v.first = first
	return v.settle(v.arrive())
}

// arrive opens a player's game, at the start and after a login.
func (v *Visit) arrive() error {
	if v.first == nil {
		err := v.game.ResumeLatest("")
		v.greet()
		return err
	}
	// The action's answer takes the place of the greeting, whose news keeps for the next visit.
	v.out.Quietly(func() { _ = v.game.ResumeLatest("") })
	first := v.first
	v.first = nil
	err := v.act(first)
	if errors.Is(err, match.ErrClassOnly) { // a student who arrives as a guest joins once they have signed in
		v.first = first
	}
	if !v.seat.InLobby() {
		v.out.Add(event.Board{}) // the latest game, if the action has opened no other
	}
	return err
}

// mostInvitations is how many matches a player is told of as they sign in.
const mostInvitations = 3

// greet tells of what has happened in a player's matches since they were last here.
func (v *Visit) greet() {
	if !v.session.Stored() {
		return
	}
	news := v.hub.Matches.News(v.Context(), v.session.Self())
	if len(news.Challenges) > 0 {
		v.out.Add(event.Challenged{News: news.Challenges})
	}
	for i, m := range news.Awaiting {
		if i == mostInvitations {
			v.out.Add(event.InvitedToMore{Count: len(news.Awaiting) - i})
			break
		}
		v.out.Add(event.Invited{Match: match.Listed{Match: m, Now: news.Now}})
	}
}

// Do carries out an action, and returns what has happened. If that sets slow work
// going, the rest comes as News.
func (v *Visit) Do(a action.Action) []event.Event { return v.settle(v.act(a)) }

// settle ends every turn. It lets each owner follow what the others have done,
// and returns the events with any refusal first.
func (v *Visit) settle(err error) []event.Event {
	if errors.Is(err, game.ErrTooLate) {
		v.seat.TooLate()
	}
	if code := v.session.Code(); code != v.shownCode && v.job == nil { // or it comes with the end of the work
		if v.shownCode = code; code != "" {
			v.out.Add(event.CodeMade{Code: code})
		}
	}
	ended := v.game.Report()
	v.seat.FollowGame()
	if ended {
		v.reviewed = 0
		v.game.GoOn()
	}
	v.game.KeepUp()
	v.presence.Announce()
	if err != nil {
		v.refuse(err)
	}
	return v.out.Take()
}

func (v *Visit) refuse(err error) {
	if rules.IsTrouble(err) {
		v.session.Log().Error("the store refused a request", "player", v.player().Name, "err", err)
	}
	v.out.Lead(event.Refused{Err: err, Unsaved: rules.IsTrouble(err) || errors.Is(err, game.ErrUnsaved)})
	if errors.Is(err, account.ErrDeleted) {
		v.out.Add(event.Left{Err: err})
	}
}

func (v *Visit) player() rules.Player { return v.session.Player() }
