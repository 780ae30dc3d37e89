package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// FindPar stores a board's par, unless it is known, and returns it. The par is
// not Solved if the solver could not look.
func (h *Hub) FindPar(ctx context.Context, owner solver.Owner, board engine.Board) (rules.Par, error) {
	known, _ := h.Store.Par(ctx, board)
	if known.Solved {
		return known, nil
	}
	return h.solvePar(ctx, owner, board, known)
}

func (h *Hub) solvePar(ctx context.Context, owner solver.Owner, board engine.Board, known rules.Par) (rules.Par, error) {
	best, err := h.Solver.Par(ctx, owner, board)
	if err != nil {
		return known, err
	}
	par := rules.Par{Best: max(best.Cleared, known.Best), Solved: true, Proven: best.Proven}
	if best.Hurried {
		return par, h.Store.RaiseHurriedPar(board, par)
	}
	return par, h.Store.RaisePar(board, par)
}

// A parFinder works out the pars that form is waiting for: those of games that
// were abandoned, cut off by a crash, or played before there was form. When
// the solver is calm, it goes on to those that any server has hurried. It asks for
// one at a time, so it takes one player's share of the solver.
type parFinder struct {
	hub  *Hub
	busy sync.Mutex
}

const (
	parsAtOnce = 20
	// parRest follows a failure, so that a full disk does not keep a core busy.
	parRest = 10 * time.Second
	// noPlayer is the finder's place in the solver's queue.
	noPlayer solver.Owner = 0
)

func (f *parFinder) poll(context.Context) {
	if !f.busy.TryLock() {
		return
	}
	f.hub.InBackground(func() {
		defer f.busy.Unlock()
		if f.findAll(f.hub.Ctx) == nil {
			return
		}
		select {
		case <-time.After(parRest):
		case <-f.hub.Ctx.Done():
		}
	})
}

func (f *parFinder) findAll(ctx context.Context) error {
	for {
		boards, err := f.hub.Store.BoardsWithoutPar(ctx, parsAtOnce)
		if err != nil {
			return err
		}
		if len(boards) == 0 {
			err = f.improveOne(ctx)
		}
		if errors.Is(err, rules.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		for _, board := range boards {
			if err := f.find(ctx, board); err != nil {
				return err
			}
		}
	}
}

func (f *parFinder) find(ctx context.Context, board engine.Board) error {
	known, err := f.hub.Store.Par(ctx, board)
	switch {
	case err != nil:
		return err
	case known.Solved: // before the game began, so its form has yet to hear
		return f.hub.Store.RaisePar(board, known)
	}
	_, err = f.hub.solvePar(ctx, noPlayer, board, known)
	return err
}

// improveOne returns ErrNotFound if there is nothing to search again just now.
func (f *parFinder) improveOne(ctx context.Context) error {
	if !f.hub.Solver.Calm() {
		return rules.ErrNotFound
	}
	return f.hub.searchAgain(ctx)
}

func (h *Hub) searchAgain(ctx context.Context) error {
	board, err := h.Store.TakeHurriedBoard(ctx, time.Now())
	if err != nil {
		return err
	}
	best, err := h.Solver.ParAgain(ctx, board)
	if err != nil {
		return err
	}
	return h.Store.SettleHurriedPar(board, rules.Par{Best: best.Cleared, Solved: true, Proven: best.Proven})
}
