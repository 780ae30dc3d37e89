package play

import (
	"cmp"
	"context"
	"errors"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

func showOrChooseBoard(ctx context.Context, v *Visit, code string) Reply {
	if code == "" {
		return Reply{Board: true}
	}
	return unlessCompeting(chooseBoard)(ctx, v, code)
}

func chooseBoard(_ context.Context, v *Visit, code string) Reply {
	board, err := engine.ParseBoard(code)
	if err != nil {
		return Reply{Err: err}
	}
	return practise(v, board, true)
}

// practise opens a board. A chosen one could be any board at all, so it gets no help.
func practise(v *Visit, board engine.Board, chosen bool) Reply {
	if !board.HasMove() {
		return refuse("that board has no legal move: it needs a group of %d or more", engine.MinGroup)
	}
	reply := v.begin(rules.Game{Mode: gamelog.Practice, Board: board, Chosen: chosen})
	reply.ToGame = true
	return reply.after("A practice game does not rank. Type ladder to leave it.")
}

func retry(ctx context.Context, v *Visit, arg string) Reply {
	viewer, id, err := gameMeant(ctx, v, arg)
	if err != nil {
		return v.failed(err)
	}
	g, err := v.hub.Queries.Game(ctx, viewer, rules.RetryGame, id)
	if err != nil {
		return v.failed(err)
	}
	reply := practise(v, g.Board, g.Chosen)
	playAgainst(ctx, v, viewer, id)
	return reply
}

// Retry starts a practice game on the board of a replay.
func (v *Visit) Retry(ctx context.Context, r query.Record) Reply {
	if !r.Stored {
		return v.settle(practise(v, r.Log.Board, true))
	}
	return v.settle(retry(ctx, v, r.Log.Game.String()))
}

// gameMeant reads an ID that defaults to the player's last finished game.
func gameMeant(ctx context.Context, v *Visit, arg string) (rules.Viewer, gamelog.ID, error) {
	viewer, err := v.session.Viewer(ctx)
	switch {
	case err != nil:
		return viewer, 0, err
	case arg != "":
		id, err := gamelog.ParseID(arg)
		return viewer, id, err
	case v.last != nil:
		return viewer, v.last.Game.ID, nil
	}
	page, err := v.hub.Queries.Games(ctx, viewer, rules.GameFilter{Player: viewer.Player, State: gamelog.Finished}, 1)
	if len(page.Games) == 0 {
		return viewer, 0, cmp.Or(err, errors.New("you have not finished a game yet: finish one, or give a game's ID"))
	}
	return viewer, page.Games[0].ID, nil
}
