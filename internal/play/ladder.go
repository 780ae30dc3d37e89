package play

import (
	"context"
	"sync"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// deal puts a ladder board in front of the player: their unplayed one of that
// size if they are stored, and else a new one.
func (v *Visit) deal(ctx context.Context, size engine.Size) Reply {
	fresh := sync.OnceValue(func() engine.Board { return v.hub.Config.Deal(size) })
	if !v.session.Stored() {
		return beginLadder(v, fresh())
	}
	kept, err := v.hub.Store.KeptBoard(ctx, v.player().ID, size, fresh)
	if err != nil {
		return beginLadder(v, fresh()) // the first move reports the trouble, if it lasts
	}
	reply := beginLadder(v, kept.Board)
	if kept.Passes >= rules.FreePasses {
		return reply.after("You have had your free pass: r on this board counts as 0 in your form.")
	}
	return reply
}

func beginLadder(v *Visit, board engine.Board) Reply {
	return v.begin(rules.Game{Mode: gamelog.Ladder, Board: board})
}

// redeal is `r` on the ladder.
func redeal(ctx context.Context, v *Visit) Reply {
	if v.session.Stored() && !v.open.stored() && !v.open.unsure {
		return pass(v)
	}
	size := v.open.game.Size
	return v.abandonFor(ctx, func() Reply { return v.deal(ctx, size) })
}

// pass swaps a stored player's unplayed board for another.
func pass(v *Visit) Reply {
	next := v.hub.Config.Deal(v.open.game.Size)
	kept, err := v.hub.Store.PassBoard(v.player().ID, v.open.game.Board, next, v.hub.Clock.Now())
	if err != nil {
		return v.failed(err)
	}
	reply := beginLadder(v, kept.Board)
	switch {
	case kept.Board != next:
		return reply.after("This board was dealt to you in another connection.")
	case kept.Passes > rules.FreePasses:
		return reply.after("That pass counts as 0 in your form.")
	}
	return reply.after("That pass was free. Another before you play counts as 0 in your form.")
}

// boardGone answers a first move on a board that another connection of the
// player's has played or passed over.
func boardGone(ctx context.Context, v *Visit) Reply {
	reply := v.deal(ctx, v.open.game.Size)
	reply.Err = rules.ErrBoardGone
	return reply
}

func chooseSize(ctx context.Context, v *Visit, arg string) Reply {
	size, err := rules.ParseLadderSize(arg)
	if err != nil {
		return Reply{Err: err}
	}
	reached := v.player().Reached
	if size.Rows > reached.Rows {
		return refuse("you have not reached %s yet: finish a ladder game at %s to go up a size", size, reached)
	}
	next := func() Reply {
		if err := v.session.SetSize(size); err != nil {
			return v.deal(ctx, v.player().Size).after(wording.Error(v.failed(err).Err))
		}
		return v.deal(ctx, size)
	}
	if !v.open.game.Rules().Redeals {
		return next()
	}
	return v.abandonFor(ctx, next)
}

func chooseLadder(ctx context.Context, v *Visit, _ string) Reply {
	if v.open.game.Mode == gamelog.Ladder {
		games, _ := v.hub.Store.OpenGames(ctx, v.player().ID, gamelog.Ladder)
		if len(games) == 0 || games[0].ID == v.open.game.ID {
			return say("This is your ladder game.")
		}
	}
	return v.resumeLatest(ctx, gamelog.Ladder)
}
