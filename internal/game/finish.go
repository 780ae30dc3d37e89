package game

import (
	"context"
	"time"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// An ended is a finished game, whose par may still be on its way.
type ended struct {
	query.Result
	search *parSearch
}

// Last returns the latest game finished here, or nil.
func (o *Open) Last() *query.Result {
	if o.last == nil {
		return nil
	}
	return &o.last.Result
}

// noteBefore reads how the player stands, if next is the end of their game, so
// that they can be told what it changed. A slow store does not hold the move up.
func (o *Open) noteBefore(next rules.Game) {
	if next.State != gamelog.Finished {
		return
	}
	ctx, cancel := context.WithTimeout(o.ctx, 700*time.Millisecond)
	defer cancel()
	o.before = o.hub.Queries.Before(ctx, next)
}

// Latest returns the last game or puzzle that ended here, or 0.
func (o *Open) Latest() gamelog.ID { return o.latest }

// Report tells of the game on the board, if it has just ended. GoOn must follow.
func (o *Open) Report() (told bool) {
	oneTry := o.game.Rules().OneTry
	if o.reported || o.game.State != gamelog.Finished && (!oneTry || o.game.State != gamelog.Abandoned) {
		return false
	}
	o.reported, o.latest = true, o.game.ID
	if oneTry {
		o.reportPuzzle()
		return true
	}
	o.last = &ended{o.hub.Result(o.ctx, o.session.Self(), o.game, o.position), o.par}
	o.last.Before, o.last.Earlier = o.before, o.Pace().Game
	o.takePar()
	o.out.Add(event.Finished{Result: &o.last.Result})
	return true
}

// GoOn has the finished game's mode supply the next board.
func (o *Open) GoOn() {
	if err := o.game.Rules().Next(o); err != nil {
		o.out.Add(event.Failed{Err: err}) // the move was saved, whatever became of the next game
	}
}

// KeepUp takes in what has changed with time: the last game's par, and a retry's pace.
func (o *Open) KeepUp() {
	o.takePar()
	o.keepPace()
}

// takePar adopts the solver's answer if it has come, and then the form that it makes.
func (o *Open) takePar() {
	e := o.last
	if e == nil || e.search == nil {
		return
	}
	par, done := e.search.result()
	e.ParPending = !done && !e.Par.Solved
	if e.ParPending {
		return
	}
	e.search = nil
	if par.Solved {
		e.Par = par
	}
	if e.Game.Rules().Ends(e.Game).Form {
		e.Form, _ = o.hub.Queries.Form(o.ctx, e.Game.Player, e.Game.Size) // without it, there is less news
	}
}
