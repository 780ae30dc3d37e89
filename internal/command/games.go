package command

import (
	"cmp"
	"context"
	"iter"
	"math"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func gamesCommand(e Env) *cobra.Command {
	var flags filter
	var as format
	cmd := &cobra.Command{Use: "games", Short: "List your games, newest first; for a teacher, their students' too; for an admin, everyone's", Args: Args(0, 0)}
	flags.gameFlags(cmd)
	limit := limitFlag(cmd, "games")
	as.flags(cmd)
	cmd.RunE = e.signedIn(func(ctx context.Context, c call, _ []string) error {
		wanted, err := flags.overseenGames(ctx, c)
		if err != nil {
			return err
		}
		pages := gamePages(ctx, c, wanted, int(*limit), func() { e.noteCutShort(cmd) })
		if as.json || as.csv {
			return report[query.Detail]{record: detailRecord}.print(e.Console, as, withDetails(ctx, c, pages))
		}
		return report[rules.Game]{
			empty: wording.NoGames,
			text:  func(page []rules.Game, _ bool) []string { return wording.Games(page, c.Clock.Zone).Lines(e.output()) },
		}.print(e.Console, as, pages)
	})
	return cmd
}

// gamePages calls cutShort if the limit has left games out.
func gamePages(ctx context.Context, c call, f rules.GameFilter, limit int, cutShort func()) iter.Seq2[[]rules.Game, error] {
	const pageSize = 500
	return func(yield func([]rules.Game, error) bool) {
		for left := cmp.Or(limit, math.MaxInt); left > 0; {
			page, err := c.Queries.Games(ctx, c.viewer, f, min(left, pageSize))
			if !yield(page.Games, err) || page.Next == nil {
				return
			}
			left -= len(page.Games)
			f = *page.Next
		}
		cutShort()
	}
}

func withDetails(ctx context.Context, c call, pages iter.Seq2[[]rules.Game, error]) iter.Seq2[[]query.Detail, error] {
	return func(yield func([]query.Detail, error) bool) {
		for games, err := range pages {
			var details []query.Detail
			if err == nil {
				details, err = c.Queries.Details(ctx, c.viewer, games)
			}
			if !yield(details, err) {
				return
			}
		}
	}
}

func detailRecord(d query.Detail) record {
	ms := func(t time.Duration) value { return orMissing(d.Tempo.Moved, number(int(t.Milliseconds()))) }
	return append(gameRecord(d.Game), record{
		{"par", orMissing(d.Par > 0, number(d.Par))}, {"void", boolean(d.Game.Void)}, {"counted", boolean(d.Game.CountsForDaily())},
		{"first_move_ms", ms(d.Tempo.FirstMove)}, {"median_move_ms", ms(d.Tempo.MedianMove)},
	}...)
}

func gameRecord(g rules.Game) record {
	return record{
		{"game", text(g.ID.String())}, {"player", text(g.Name)}, {"mode", text(g.Mode)}, {"size", text(g.Size.String())},
		{"state", text(g.State)}, {"cleared", number(g.Cleared)}, {"squares", number(g.Squares)},
		{"moves", number(g.Moves)}, {"undos", number(g.Undos)}, {"ranked", boolean(g.Ranked)},
		{"started_at", instant(g.Started)}, {"finished_at", instant(g.Finished)},
	}
}

func logCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "log ID", Short: "Print a game's log as JSON Lines", Args: Args(1, 1),
		RunE: e.signedIn(func(ctx context.Context, c call, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			log, err := c.Queries.Log(ctx, c.viewer, id)
			if err != nil {
				return err
			}
			return log.Write(e.Console)
		}),
	}
}
