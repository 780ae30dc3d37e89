package play

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

func (v *Visit) chooseDaily(ctx context.Context, arg string) Reply {
	day, size := v.hub.today(), v.player.Size
	if arg != "" {
		var err error
		if size, err = ParseLadderSize(arg); err != nil {
			return Reply{Err: err}
		}
	}
	board, err := v.hub.store.Daily(ctx, day, size)
	if err == nil {
		return v.openDaily(ctx, day, board)
	} else if !errors.Is(err, rules.ErrNotFound) {
		return v.failed(err)
	}
	// The first to ask makes the board, so that it exists nowhere beforehand.
	hub, owner, game := v.hub, solver.Owner(v.player.ID), v.open.game
	return Reply{Later: func(ctx context.Context) func() Reply {
		board, err := hub.solver.Clearable(ctx, owner, size, rand.New(runtimeSource{}))
		if err == nil {
			board, err = hub.store.OfferDaily(day, board)
		}
		return func() Reply {
			if err != nil {
				return v.failed(err)
			} else if v.open.game != game {
				return say("Today's %s board is ready: type daily %[1]s", size)
			}
			return v.openDaily(ctx, day, board)
		}
	}}
}

func (v *Visit) openDaily(ctx context.Context, day rules.Day, board engine.Board) Reply {
	counted, err := v.hub.store.CountedDaily(ctx, v.player.ID, day, board.Size())
	first := errors.Is(err, rules.ErrNotFound)
	switch {
	case err != nil && !first:
		return v.failed(err)
	case counted.State == gamelog.Playing:
		reply := v.resume(ctx, counted.ID, false)
		if errors.Is(reply.Err, rules.ErrHeld) {
			v.offered = counted.ID
			return refuse("your daily is open in another connection: type resume to take it over")
		}
		return reply
	}
	reply := v.begin(rules.Game{Mode: gamelog.Daily, Board: board, Day: day, Counted: first})
	if !first {
		return reply.after(fmt.Sprintf("Your first game on this daily cleared %d, and that is the one that counts.", counted.Cleared))
	}
	return reply.after(fmt.Sprintf("The daily for %s. It can be cleared fully, and your first game counts.", day))
}

// shareLine gives nothing of the board away.
func shareLine(g rules.Game, streak int) string {
	const width = 10
	filled := g.Cleared * width / g.Squares
	return fmt.Sprintf("GridMatch %s %s [%s%s] %d/%d, %s, streak %d", g.Day, g.Size,
		strings.Repeat("#", filled), strings.Repeat("-", width-filled), g.Cleared, g.Squares, Count(g.Undos, "undo"), streak)
}
