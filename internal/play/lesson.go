package play

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

func review(ctx context.Context, v *Visit, arg string) Reply {
	viewer, id, err := gameMeant(ctx, v, arg)
	if err != nil {
		return v.failed(err)
	}
	return inBackground(v,
		func(ctx context.Context) (query.Record, error) { return v.hub.Queries.Review(ctx, viewer, id) },
		func(_ context.Context, r query.Record) Reply {
			v.reviewed = id
			return Reply{Show: ReplayScreen{Record: r}}
		})
}

// lessonMeant reads "[MOVE] [ID]". A move of 0 stands for the costliest.
func lessonMeant(ctx context.Context, v *Visit, arg string) (viewer rules.Viewer, id gamelog.ID, move int, err error) {
	const longestMove = 3 // digits, which no game's ID is
	first, rest, _ := strings.Cut(arg, " ")
	if first != "" && len(first) <= longestMove {
		move, err = strconv.Atoi(first)
		if err != nil || move < 1 {
			return viewer, 0, 0, fmt.Errorf("%q is not the number of a move: the first is 1", first)
		}
		arg = strings.TrimSpace(rest)
	}
	if arg == "" && v.reviewed != 0 {
		arg = v.reviewed.String()
	}
	viewer, id, err = gameMeant(ctx, v, arg)
	return viewer, id, move, err
}

func better(ctx context.Context, v *Visit, arg string) Reply {
	viewer, id, move, err := lessonMeant(ctx, v, arg)
	if err != nil {
		return v.failed(err)
	}
	find := func(ctx context.Context) (screen BetterScreen, err error) {
		screen.Lesson, err = v.hub.Queries.Lesson(ctx, viewer, id, move)
		if err == nil {
			screen.Line, err = v.hub.Queries.BetterLine(ctx, viewer, screen.Lesson)
		}
		return screen, err
	}
	return inBackground(v, find, func(_ context.Context, screen BetterScreen) Reply { return Reply{Show: screen} })
}

func tryFromHere(ctx context.Context, v *Visit, arg string) Reply {
	viewer, id, move, err := lessonMeant(ctx, v, arg)
	if err == nil {
		_, err = v.hub.Queries.Game(ctx, viewer, rules.RetryGame, id)
	}
	if err != nil {
		return v.failed(err)
	}
	find := func(ctx context.Context) (query.Lesson, error) { return v.hub.Queries.Lesson(ctx, viewer, id, move) }
	return blocking(v, find, func(_ context.Context, lesson query.Lesson) Reply {
		board, verdict, already := lesson.Before.Board(), lesson.Verdict(), lesson.Before.Cleared()
		// The target is the review's own figure, so that the two agree.
		par := rules.Par{Best: verdict.BestBefore - already, Solved: true, Proven: verdict.Proven}
		if err := v.hub.Store.RaisePar(board, par); err != nil {
			return v.failed(err)
		}
		reply := practise(v, board, lesson.Game.Chosen)
		reply.Text = []string{fmt.Sprintf("From move %d, that game cleared %d more. Any line that reaches par is right.",
			lesson.Move, lesson.Game.Cleared-already)}
		return reply
	})
}
