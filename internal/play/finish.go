package play

import (
	"context"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// An ended is a finished game, whose par may still be on its way.
type ended struct {
	query.Result
	search *parSearch
}

// takePar adopts the solver's answer if it has come, and then the form that it makes.
func (e *ended) takePar(ctx context.Context, queries *query.Queries) {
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
	if e.Game.Rules().Ranks == rules.OnLadder {
		e.Form, _ = queries.Form(ctx, e.Game.Player, e.Game.Size) // without it, there is less news
	}
}

// finish reports the game that has just ended, and puts the next on the board.
func finish(ctx context.Context, v *Visit) Reply {
	game := v.open.game
	v.last = &ended{resultOf(v.hub, ctx, v.session.Self(), game, v.open.position), v.open.par}
	v.last.Before, v.last.Earlier, v.reviewed = v.open.before, v.open.pace.Game, 0
	v.last.takePar(ctx, v.hub.Queries)
	var next Reply
	if game.Rules().Ranks == rules.OnLadder {
		v.session.Climbed(game.Size)
		if v.player().Preferences.StayAtSize {
			_ = v.session.SetSize(game.Size) // if that fails, the player climbs this once
		}
		next = v.deal(ctx, v.player().Size)
	} else {
		next = v.resumeLatest(ctx, gamelog.Ladder)
	}
	// The move was saved, whatever became of the next game.
	if next.Err != nil {
		next.Text = append(next.Text, wording.Error(next.Err))
	}
	return Reply{Ended: &v.last.Result, Then: next.Text, Board: true}
}

// noteBefore reads how the player stands, if next is the end of their game, so
// that they can be told what it changed. A slow store does not hold the move up.
func noteBefore(ctx context.Context, v *Visit, next rules.Game) {
	if next.State != gamelog.Finished {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 700*time.Millisecond)
	defer cancel()
	next.Player = v.player().ID
	v.open.before = v.hub.Queries.Before(ctx, next)
}
