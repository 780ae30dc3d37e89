package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

type topFlags struct {
	filter
	daily    bool
	date, by string
}

func (e Env) top() *cobra.Command {
	var flags topFlags
	var as format
	cmd := &cobra.Command{
		Use: "top [SIZE]", Short: "Show the leaderboards", Args: Args(0, 1),
		Example: "  top --size 6x8 --since 2027-01-04\n  top --player 'cs102-*' --limit 0 --csv",
	}
	flags.flags(cmd)
	cmd.Flags().BoolVar(&flags.daily, "daily", false, "the daily board instead of the ladder")
	cmd.Flags().StringVar(&flags.date, "date", "", "with --daily, the day `D` instead of today")
	cmd.Flags().StringVar(&flags.by, "by", "best", "the `ORDER`: best game, or total cleared")
	limit := limitFlag(cmd, "rows for each size")
	as.flags(cmd)
	cmd.RunE = e.signedIn(func(ctx context.Context, c call, args []string) error {
		if len(args) > 0 && flags.size != "" {
			return Usage(errors.New("give the size once: as an argument, or with --size"))
		} else if len(args) > 0 {
			flags.size = args[0]
		}
		table, sizes, err := flags.table(c.Clock)
		if err != nil {
			return err
		}
		return report[rules.Standing]{
			record: standingRecord, empty: wording.NoStandings,
			text: func(rows []rules.Standing, first bool) []string {
				heading := rows[0].Size.String()
				if table.Day != "" {
					heading += ", the daily of " + string(table.Day)
				}
				if !first {
					heading = "\n" + heading
				}
				return append([]string{heading}, wording.Standings(rows, c.Clock.Zone).Lines(e.output())...)
			},
		}.print(e.Console, as, func(yield func([]rules.Standing, error) bool) {
			cutShort := false
			for _, table.Size = range sizes {
				// One row more than is wanted shows whether any are left out.
				wanted := int(*limit)
				rows, err := c.Queries.Top(ctx, table, rules.Pattern(flags.player), wanted+min(wanted, 1))
				if wanted > 0 && len(rows) > wanted {
					rows, cutShort = rows[:wanted], true
				}
				if !yield(rows, err) {
					return
				}
			}
			if cutShort {
				e.noteCutShort(cmd)
			}
		})
	})
	return cmd
}

func (f topFlags) table(clock rules.Clock) (t rules.Table, sizes []engine.Size, err error) {
	f.by = strings.ToLower(f.by)
	switch {
	case f.by != "best" && f.by != "total":
		return t, nil, Usage(fmt.Errorf("--by takes best or total, not %.20q", f.by))
	case f.date != "" && !f.daily:
		return t, nil, Usage(errors.New("--date goes with --daily: for the ladder, use --since"))
	case f.since != "" && f.daily:
		return t, nil, Usage(errors.New("a daily has one day: use --date, not --since"))
	}
	size, sizeErr := parseFlag("size", f.size, rules.ParseLadderSize)
	since, sinceErr := parseFlag("since", f.since, dayStart(clock))
	day, dayErr := parseFlag("date", f.date, dayStart(clock))
	t = rules.Table{Since: since, ByTotal: f.by == "total"}
	if f.date != "" {
		t.Day = rules.DayOf(day)
	} else if f.daily {
		t.Day = clock.Today()
	}
	if sizes = engine.Ladder(); f.size != "" {
		sizes = []engine.Size{size}
	}
	return t, sizes, errors.Join(sizeErr, sinceErr, dayErr)
}

func standingRecord(s rules.Standing) record {
	return record{
		{"rank", number(s.Rank)}, {"player", text(s.Name)}, {"size", text(s.Size.String())},
		{"cleared", number(s.Cleared)}, {"squares", number(s.Squares)}, {"undos", number(s.Undos)},
		{"game", text(s.Game.String())}, {"finished_at", instant(s.Finished)},
		{"games", number(s.Games)}, {"total_cleared", number(s.Total)},
	}
}
