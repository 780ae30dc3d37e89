package play

import (
	"context"
	"fmt"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// withheld says why the solver must keep quiet about a game's board. These two
// rules are what keep it from winning the leaderboards.
func (v *Visit) withheld(g rules.Game, what string) error {
	switch {
	case g.Day >= v.hub.today():
		return fmt.Errorf("today's daily has no %s until the day ends", what)
	case g.Chosen && !v.caller.Admin:
		return fmt.Errorf("a board that was typed in has no %s", what)
	}
	return nil
}

// A parSearch finds a board's par while it is played, so that it is ready when
// the game ends.
type parSearch struct {
	cancel context.CancelFunc
	done   chan struct{}
	wait   time.Duration // the most that await takes
	par    rules.Par     // once done
}

func (s *parSearch) result() (par rules.Par, done bool) {
	select {
	case <-s.done:
		return s.par, true
	default:
		return rules.Par{}, false
	}
}

func (s *parSearch) await() {
	if s != nil {
		select {
		case <-s.done:
		case <-time.After(s.wait):
		}
	}
}

// AwaitTarget is Result.AwaitPar for a practice game that has not begun.
func (v *Visit) AwaitTarget() {
	if v.open.game.Mode == gamelog.Practice && !v.open.stored() {
		v.open.par.await()
	}
}

func (v *Visit) searchPar() {
	if v.open.par != nil || v.withheld(v.open.game, "par") != nil {
		return
	}
	hub, board, owner := v.hub, v.open.game.Board, solver.Owner(v.player.ID)
	ctx, cancel := context.WithCancel(hub.ctx)
	search := &parSearch{cancel: cancel, done: make(chan struct{}), wait: hub.config.ParWait}
	v.open.par = search
	hub.inBackground(func() {
		defer v.wakeUp()
		defer close(search.done)
		defer cancel()
		if search.par, _ = hub.store.Par(ctx, board); search.par.Solved {
			return
		}
		if best, err := hub.solver.Par(ctx, owner, board); err == nil {
			search.par = rules.Par{Best: max(best.Cleared, search.par.Best), Solved: true, Proven: best.Proven}
			_ = hub.store.RaisePar(board, search.par) // a par that is lost can be found again
		}
	})
}

// target is the par that may be shown while the game is being played.
func (v *Visit) target() (par rules.Par) {
	if v.open.game.Mode == gamelog.Practice && v.open.par != nil {
		par, _ = v.open.par.result()
	}
	return par
}

func (v *Visit) hint(context.Context, string) Reply {
	game := v.open.game
	if err := v.withheld(game, "hints"); err != nil {
		return Reply{Err: err}
	}
	if (game.Mode == gamelog.Ladder || game.Counted) && game.Hints == 0 && !v.open.warned {
		v.open.warned = true
		return say("A game with a hint will not rank. Type hint again to take one anyway.")
	}
	v.open.dropHint()
	hub, board, owner := v.hub, v.open.position.Board(), solver.Owner(v.player.ID)
	wanted, drop := context.WithCancel(hub.ctx)
	v.open.cancelHint = drop
	return Reply{Later: func(ctx context.Context) func() Reply {
		best, err := hub.solver.Hint(wanted, owner, board)
		return func() Reply {
			if wanted.Err() != nil { // the board has moved on
				return Reply{}
			} else if err != nil {
				return v.failed(err)
			}
			// The hint is shown only once the log has it.
			reply := v.act(ctx, gamelog.Event{Do: gamelog.Hint})
			if reply.Err != nil {
				return reply
			}
			quality := "the best move found"
			if reply.Hint = &best.Moves[0]; best.Proven {
				quality = "a best move"
			}
			return reply.after(fmt.Sprintf("Hint: %s, a group of %d, is %s.", reply.Hint, board.Group(*reply.Hint).Len(), quality))
		}
	}}
}
