package play

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"charm.land/log/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Caller is what a connection has shown of itself.
type Caller struct {
	Login string            // proves nothing
	Key   rules.Fingerprint // proved, or empty
	Admin bool
	Host  bool // on the server's own command line; Key names the account
	Log   *log.Logger
}

// A Visit is one session, with its own engine and undo list. One goroutine at a
// time may call its methods.
type Visit struct {
	hub    *Hub
	caller Caller
	log    *log.Logger
	here   rules.Presence

	identity
	open     openGame
	offered  gamelog.ID // open in another connection, for `resume`
	last     *Result
	question *Question
	nextPage *rules.GameFilter // for `more`
	guesses  int               // wrong ones, at codes and passwords
	watchers int

	attending bool
	panel     rules.Table // whose leaders it shows
	feed      *feed       // that it is watching
	wake      chan struct{}
	nudged    atomic.Bool
}

// ErrBanned ends the sessions of a banned player, and refuses new ones.
var ErrBanned = errors.New("this player is banned from the server")

// Visit finds out who a caller is. It stores nothing. Close the visit when done.
func (h *Hub) Visit(ctx context.Context, c Caller) (*Visit, error) {
	v := &Visit{hub: h, caller: c, log: cmp.Or(c.Log, h.config.Log), wake: make(chan struct{}, 1)}
	v.here = rules.Presence{ID: rules.NewVisitID(), Since: h.Now()}
	if err := v.identify(ctx); err != nil {
		return nil, err
	}
	if v.player.Banned && !c.Admin {
		v.log.Info("refused a banned player", "player", v.player.Name)
		return nil, ErrBanned
	}
	return v, nil
}

// Attend shows the visit to `who`, and has Wake signal what concerns it.
// Anything that stays on screen should attend.
func (v *Visit) Attend() {
	if v.attending {
		return
	}
	v.attending = true
	v.hub.mu.Lock()
	v.hub.visits[v.here.ID] = v
	v.hub.mu.Unlock()
	v.announce()
	v.log.Info("signed in", "player", v.player.Name, "method", v.method, "admin", v.caller.Admin)
}

func (v *Visit) presence() rules.Presence {
	v.here.Player, v.here.Name, v.here.Method = v.player.ID, v.player.Name, v.method
	return v.here
}

func (v *Visit) announce() {
	if v.attending {
		v.hub.node.Announce(v.presence())
	}
}

// Close ends the visit. Its game stays open, for the next one to resume.
func (v *Visit) Close() {
	v.open.leave()
	v.hub.leaders.leave(v)
	v.hub.feeds.leave(v)
	if v.attending {
		v.attending = false
		v.hub.mu.Lock()
		delete(v.hub.visits, v.here.ID)
		v.hub.mu.Unlock()
		v.hub.node.Leave(v.here.ID)
	}
}

// Wake signals that something outside this visit has changed. The front end
// then calls Refresh, and draws again.
func (v *Visit) Wake() <-chan struct{} { return v.wake }

// wakeUp never blocks, so no visit ever waits for another.
func (v *Visit) wakeUp() {
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// Status is what a front end draws.
type Status struct {
	Game     rules.Game
	Position gamelog.Position
	Target   rules.Par // shown only if Solved
	Last     *Result   // the latest game finished in this visit

	Name     string
	Method   rules.Method
	Newcomer bool   // nothing is stored about them yet
	Code     string // the line with a sign-in code to keep in view, or ""
	Reached  engine.Size
	Watchers int
}

// Status returns the visit as it stands. It reads nothing from the store.
func (v *Visit) Status() Status {
	return Status{
		Game: v.open.game, Position: v.open.position, Target: v.target(), Last: v.last,
		Name: v.player.Name, Method: v.method, Newcomer: !v.stored, Code: v.code.line(),
		Reached: v.player.Reached, Watchers: v.watchers,
	}
}

// Hub returns the hub that the visit is in.
func (v *Visit) Hub() *Hub { return v.hub }

// Player returns the ID of whoever is playing.
func (v *Visit) Player() rules.PlayerID { return v.player.ID }

// Admin reports whether the visit has an admin's rights.
func (v *Visit) Admin() bool { return v.caller.Admin }

// Playing reports whether the visit has a game on its board.
func (v *Visit) Playing() bool { return v.open.game.ID != 0 }

func (v *Visit) viewer() rules.Viewer {
	return rules.Viewer{Player: v.player.ID, Admin: v.caller.Admin}
}
