// Package game is the open game of one visit: it tries an event, has the store
// commit it, and only then adopts it. It also chooses which game is open.
package game

import (
	"context"
	"fmt"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/presence"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// An Open is the game on one visit's board, with its engine and undo list. One
// goroutine at a time may call its methods.
type Open struct {
	ctx      context.Context // the visit's
	hub      *app.Hub
	session  *account.Session
	presence *presence.Presence
	out      *event.Outbox

	current
	offered     gamelog.ID // open in another connection, for Resume
	last        *ended     // the latest game finished here, other than a puzzle
	latest      gamelog.ID // or puzzles included
	toldOfPrice bool       // that undo has in form
	// dailiesSeen has who first saw each daily on this connection.
	dailiesSeen map[rules.Daily]rules.PlayerID
}

// current is all that goes when another game is put on the board.
type current struct {
	game     rules.Game
	position gamelog.Position

	// unsure is set after a failed write, which may yet have reached the disk.
	unsure bool

	warned     bool // that a hint costs the ranking
	par        *parSearch
	cancelHint context.CancelFunc

	puzzle   *puzzle.Dealt
	ofPuzzle bool // the game practises one
	reported bool // its end has been told

	earlier *earlier
	before  query.Before // its last move
}

// Work is slow, and may run on any goroutine. What it returns is the rest of
// the job, for the visit's own.
type Work func(context.Context) (rest func() error)

// Slowly makes Work of a slow step and what follows if that succeeds.
func Slowly[T any](slow func(context.Context) (T, error), then func(T) error) Work {
	return func(ctx context.Context) func() error {
		result, err := slow(ctx)
		return func() error {
			if err != nil {
				return err
			}
			return then(result)
		}
	}
}

// New returns an empty board, which tells out of all that happens on it.
func New(hub *app.Hub, session *account.Session, p *presence.Presence, out *event.Outbox) *Open {
	return &Open{ctx: p.Context(), hub: hub, session: session, presence: p, out: out}
}

// Close drops the solver's work, but for the par of a finished game.
func (o *Open) Close() {
	o.dropHint()
	o.earlier.stop()
	if o.par != nil && o.game.State != gamelog.Finished {
		o.par.cancel()
	}
}

// Game returns the game on the board. Its ID is 0 if there is none yet.
func (o *Open) Game() rules.Game { return o.game }

// Position returns where the game stands, with its undo list.
func (o *Open) Position() gamelog.Position { return o.position }

// Stored reports whether the store has the game. An entry is there before its first event.
func (o *Open) Stored() bool { return o.game.Events > 0 || o.game.Rules().InMatch }

// Unsure reports whether the store has failed, and has not been heard from since.
func (o *Open) Unsure() bool { return o.unsure }

// Forget drops what belonged to a player who has signed out.
func (o *Open) Forget() { o.last, o.latest, o.offered = nil, 0, 0 }

func (o *Open) player() rules.Player { return o.session.Player() }

// may asks whether the player may do a thing to their open game.
func (o *Open) may(action rules.Action) error {
	game := o.game
	game.Player = o.player().ID // which a game lacks until it is stored
	return rules.May(o.session.Self(), action, game, o.hub.Clock.Now())
}

// begin puts a new game on the board. It is stored with its first event.
func (o *Open) begin(g rules.Game) {
	// Watchers are left a game that has ended, until the next one is stored.
	if o.game.State == gamelog.Playing {
		o.presence.LetGo()
	}
	g.ID, g.Started = gamelog.NewID(), o.hub.Clock.Now()
	g.Played = g.Started
	o.place(g, gamelog.Start(g.Board))
}

func (o *Open) place(g rules.Game, position gamelog.Position) {
	o.Close()
	o.current = current{game: g.At(position), position: position}
	if g.Rules().ShowsPar {
		o.searchPar()
	}
	o.noteDailySeen()
	o.out.Add(event.Board{})
}

// load puts a stored game on the board, undo list and all, by replaying its log.
func (o *Open) load(g rules.Game) error {
	log, err := o.hub.Store.Log(o.ctx, g)
	if err != nil {
		return err
	}
	position, err := log.Last()
	if err != nil || position.Events != g.Events {
		o.session.Log().Error("a stored game is damaged", "game", g.ID, "err", err)
		return fmt.Errorf("the log of game %s is damaged: ask an admin to run verify", g.ID)
	}
	o.place(g, position)
	o.presence.Holds(g.ID)
	o.resumeAgainst()
	if g.Rules().OneTry && g.State == gamelog.Playing {
		dealt, _ := o.hub.Puzzles.Of(o.ctx, g) // without it, only its title is missing
		o.showPuzzle(dealt)
	}
	return nil
}
