package play

import (
	"context"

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

// takePar adopts the solver's answer, if it has come.
func (e *ended) takePar() {
	if e == nil || e.search == nil {
		return
	}
	par, done := e.search.result()
	e.ParPending = !done && !e.Par.Solved
	if done && par.Solved {
		e.Par = par
	}
}

// finish reports the game that has just ended, and puts the next on the board.
func (v *Visit) finish(ctx context.Context) Reply {
	game := v.open.game
	v.last = &ended{v.hub.Queries.Result(ctx, v.session.Self(), game, v.open.position), v.open.par}
	v.last.takePar()
	var next Reply
	if game.Rules().Ranks == rules.OnLadder {
		v.session.Climbed(game.Size)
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
