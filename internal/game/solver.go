package game

import (
	"context"

	"example.org/gridmatch/internal/event"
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

// AwaitPar gives the solver a moment more for the pars that events will show.
// It is for output that cannot be redrawn.
func (o *Open) AwaitPar(events []event.Event) {
	finished := event.Has[event.Finished](events)
	showsTarget := o.game.Rules().ShowsPar && !o.Stored() && event.Has[event.Board](events)
	if !finished && !showsTarget {
		return
	}
	patience, cancel := context.WithTimeout(o.ctx, o.hub.Config.ParWait)
	defer cancel()
	if finished {
		o.last.search.await(patience)
		o.takePar()
	}
	if showsTarget {
		o.par.await(patience)
	}
}

func (o *Open) searchPar() {
	// A board that may have hints may have a par, and a clearable one needs no search.
	if o.par != nil || o.game.Rules().Clearable || o.may(rules.TakeHint) != nil {
		return
	}
	hub, board, owner, wake := o.hub, o.game.Board, solver.Owner(o.player().ID), o.presence.WakeUp
	ctx, cancel := context.WithCancel(hub.Ctx)
	search := &parSearch{cancel: cancel, done: make(chan struct{})}
	o.par = search
	hub.InBackground(func() {
		defer wake()
		defer close(search.done)
		defer cancel()
		search.par, _ = hub.FindPar(ctx, owner, board) // the hub's background work makes up for a failure
	})
}

// Target returns the par that may be shown while the game is being played.
func (o *Open) Target() (par rules.Par) {
	if o.par != nil && o.game.Rules().ShowsPar {
		par, _ = o.par.result()
	}
	return par
}

// Hint returns the search for a move. If a hint would cost the game its rank,
// the first call only warns of that.
func (o *Open) Hint() (Work, error) {
	if o.Paused() {
		return nil, errPaused
	}
	if err := o.may(rules.TakeHint); err != nil {
		return nil, err
	}
	if o.game.CouldRank() && !o.warned {
		o.warned = true
		o.out.Add(event.HintUnranks)
		return nil, nil
	}
	o.dropHint()
	board, owner := o.position.Board(), solver.Owner(o.player().ID)
	wanted, drop := context.WithCancel(o.ctx)
	o.cancelHint = drop
	return func(context.Context) func() error {
		best, err := o.hub.Solver.Hint(wanted, owner, board)
		return func() error {
			switch {
			case wanted.Err() != nil: // the board has moved on
				return nil
			case err != nil:
				return err
			}
			return o.showHint(best)
		}
	}, nil
}

// showHint shows a hint only once the log has it.
func (o *Open) showHint(best solver.Result) error {
	if err := o.act(gamelog.Event{Do: gamelog.Hint}); err != nil {
		return err
	}
	at := best.Moves[0]
	o.out.Add(event.Hinted{At: at, Size: o.position.Board().Group(at).Len(), Proven: best.Proven})
	return nil
}

func (o *Open) dropHint() {
	if o.cancelHint != nil {
		o.cancelHint()
	}
}
