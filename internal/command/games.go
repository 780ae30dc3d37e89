package command

import (
	"context"
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

func (e Env) games() *cobra.Command {
	var flags filter
	var as format
	cmd := &cobra.Command{Use: "games", Short: "List your games, newest first; for an admin, everyone's", Args: Args(0, 0)}
	flags.flags(cmd)
	limit := limitFlag(cmd, "games")
	as.flags(cmd)
	cmd.RunE = e.visiting(func(ctx context.Context, v *play.Visit, _ []string) error {
		wanted, err := flags.games(v.Hub())
		if err != nil {
			return err
		}
		if !v.Admin() {
			if wanted.Player = v.Player(); flags.player != "" && !rules.SameName(flags.player, v.Who().Name) {
				return fault.Hint(errors.New("only admins may list other players' games"), "`top --player` shows anyone's ranked results")
			}
		}
		return report[rules.Game]{
			record: gameRecord, empty: play.NoGames,
			text: func(page []rules.Game, _ bool) []string { return v.Hub().GamesTable(page).Lines() },
		}.print(e.Console, as, gamePages(ctx, v, wanted, int(*limit)))
	})
	return cmd
}

func gamePages(ctx context.Context, v *play.Visit, f rules.GameFilter, limit int) iter.Seq2[[]rules.Game, error] {
	return func(yield func([]rules.Game, error) bool) {
		for listed := 0; limit == 0 || listed < limit; {
			want := 500
			if limit > 0 {
				want = min(want, limit-listed)
			}
			page, err := v.Browse(ctx, f, want)
			if !yield(page, err) || len(page) < want {
				return
			}
			listed, f.After = listed+want, &page[want-1]
		}
	}
}

func gameRecord(g rules.Game) record {
	return record{
		{"game", text(g.ID.String())}, {"player", text(g.Name)}, {"mode", text(g.Mode)}, {"size", text(g.Size.String())},
		{"state", text(g.State)}, {"cleared", number(g.Cleared)}, {"squares", number(g.Squares)},
		{"moves", number(g.Moves)}, {"undos", number(g.Undos)}, {"ranked", boolean(g.Ranked)},
		{"started_at", instant(g.Started)}, {"finished_at", instant(g.Finished)},
	}
}

func (e Env) log() *cobra.Command {
	return &cobra.Command{
		Use: "log ID", Short: "Print a game's log as JSON Lines", Args: Args(1, 1),
		RunE: e.visiting(func(ctx context.Context, v *play.Visit, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			game, err := v.Readable(ctx, id)
			if err != nil {
				return err
			}
			log, err := v.Hub().Store().Log(ctx, game)
			if err != nil {
				return err
			}
			return log.Write(e.Console)
		}),
	}
}
