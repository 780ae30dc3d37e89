package play

import (
	"context"
	"fmt"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// A parSearch finds a board's par while it is played, so that it is ready when
// the game ends.
type parSearch struct {
	cancel context.CancelFunc
	done   chan struct{}
	par    rules.Par // once done
}

func (s *parSearch) result() (par rules.Par, done bool) {
	select {
	case <-s.done:
		return s.par, true
	default:
		return rules.Par{}, false
	}
}

func (s *parSearch) await(ctx context.Context) {
	if s == nil {
		return
	}
	select {
	case <-s.done:
	case <-ctx.Done():
	}
}

// AwaitPar gives the solver a moment more for the pars that a reply will show.
// It is for output that cannot be redrawn.
func (v *Visit) AwaitPar(ctx context.Context, reply Reply) {
	showsTarget := reply.Board && v.open.game.Rules().ShowsPar && !v.open.stored()
	if reply.Ended == nil && !showsTarget {
		return
	}
	patience, cancel := context.WithTimeout(ctx, v.hub.Config.ParWait)
	defer cancel()
	if reply.Ended != nil {
		v.last.search.await(patience)
		v.last.takePar(ctx, v.hub.Queries)
	}
	if showsTarget {
		v.open.par.await(patience)
	}
}

func (v *Visit) searchPar() {
	// A board that may have hints may have a par, and a clearable one needs no search.
	if v.open.par != nil || v.open.game.Rules().Deals == rules.Clearable || v.may(rules.TakeHint) != nil {
		return
	}
	hub, board, owner := v.hub, v.open.game.Board, solver.Owner(v.player().ID)
	ctx, cancel := context.WithCancel(hub.Ctx)
	search := &parSearch{cancel: cancel, done: make(chan struct{})}
	v.open.par = search
	hub.InBackground(func() {
		defer v.WakeUp()
		defer close(search.done)
		defer cancel()
		search.par, _ = hub.FindPar(ctx, owner, board) // a parFinder makes up for a failure
	})
}

// target is the par that may be shown while the game is being played.
func (o *openGame) target() (par rules.Par) {
	if o.par != nil && o.game.Rules().ShowsPar {
		par, _ = o.par.result()
	}
	return par
}

func hint(_ context.Context, v *Visit, _ string) Reply {
	if err := v.may(rules.TakeHint); err != nil {
		return Reply{Err: err}
	}
	if v.open.game.CouldRank() && !v.open.warned {
		v.open.warned = true
		return say("A game with a hint will not rank. Type hint again to take one anyway.")
	}
	v.open.dropHint()
	board, owner := v.open.position.Board(), solver.Owner(v.player().ID)
	wanted, drop := context.WithCancel(v.hub.Ctx)
	v.open.cancelHint = drop
	search := func(context.Context) (solver.Result, error) {
		best, err := v.hub.Solver.Hint(wanted, owner, board)
		if wanted.Err() != nil {
			return best, nil
		}
		return best, err
	}
	return inBackground(v, search, func(ctx context.Context, best solver.Result) Reply {
		if wanted.Err() != nil { // the board has moved on
			return Reply{}
		}
		return showHint(ctx, v, board, best)
	})
}

// showHint shows a hint only once the log has it.
func showHint(ctx context.Context, v *Visit, board engine.Board, best solver.Result) Reply {
	reply := v.act(ctx, gamelog.Event{Do: gamelog.Hint})
	if reply.Err != nil {
		return reply
	}
	quality := "the best move found"
	if best.Proven {
		quality = "a best move"
	}
	at := best.Moves[0]
	reply.Hint = &at
	return reply.after(fmt.Sprintf("Hint: %s, a group of %d, is %s.", at, board.Group(at).Len(), quality))
}
