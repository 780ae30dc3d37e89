package play

import (
	"context"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// deal puts a new ladder board in front of the player.
func (v *Visit) deal(_ context.Context, size engine.Size) Reply {
	return v.begin(rules.Game{Mode: gamelog.Ladder, Board: v.hub.config.Deal(size)})
}

// redeal is `r` on the ladder.
func redeal(ctx context.Context, v *Visit) Reply {
	size := v.open.game.Size
	return v.abandonFor(ctx, func() Reply { return v.deal(ctx, size) })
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
		games, _ := v.hub.store.OpenGames(ctx, v.player().ID, gamelog.Ladder)
		if len(games) == 0 || games[0].ID == v.open.game.ID {
			return say("This is your ladder game.")
		}
	}
	return v.resumeLatest(ctx, gamelog.Ladder)
}
