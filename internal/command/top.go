package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

type topFlags struct {
	filter
	daily, puzzles bool
	date, by       string
}

func topCommand(e Env) *cobra.Command {
	var flags topFlags
	var as format
	cmd := &cobra.Command{
		Use: "top [SIZE]", Short: "Show the leaderboards", Args: Args(0, 1),
		Example: "  top --size 6x8 --since 2027-01-04\n  top --by form\n  top --puzzles\n  top --class cs102 --limit 0 --csv",
	}
	flags.flags(cmd)
	cmd.Flags().BoolVar(&flags.daily, "daily", false, "the daily board instead of the ladder")
	cmd.Flags().StringVar(&flags.date, "date", "", "with --daily, the day `D` instead of today")
	cmd.Flags().StringVar(&flags.by, "by", "best", "the `ORDER`: best game, total cleared, or form")
	cmd.Flags().BoolVar(&flags.puzzles, "puzzles", false, "the ratings at puzzles instead of the ladder")
	limit := limitFlag(cmd, "rows for each size")
	as.flags(cmd)
	cmd.RunE = e.signedIn(func(ctx context.Context, c call, args []string) error {
		if len(args) > 0 && flags.size != "" {
			return Usage(errors.New("give the size once: as an argument, or with --size"))
		} else if len(args) > 0 {
			flags.size = args[0]
		}
		show := e.topGames
		if strings.EqualFold(flags.size, "puzzles") { // as at the prompt
			flags.size, flags.puzzles = "", true
		}
		if flags.puzzles {
			show = e.topPuzzles
		}
		cutShort, err := show(ctx, c, flags, as, int(*limit))
		if err == nil && cutShort {
			e.noteCutShort(cmd)
		}
		return err
	})
	return cmd
}

// topGames reports whether the limit has left rows out.
func (e Env) topGames(ctx context.Context, c call, flags topFlags, as format, limit int) (cutShort bool, err error) {
	table, sizes, err := flags.table(c.Clock)
	if err != nil {
		return false, err
	}
	table.Class, err = flags.classID(ctx, c)
	if err != nil {
		return false, err
	}
	names, err := flags.names(ctx, c, table.Class)
	if err != nil {
		return false, err
	}
	list := topList{table: table, sizes: sizes, names: names, limit: limit, forScripts: as.json || as.csv}
	var headed engine.Size
	err = report[rules.Standing, standingRecord]{
		record: newStandingRecord, empty: wording.NobodyBy(table.By),
		text: func(rows []rules.Standing, first bool) []string {
			lines := wording.Standings(rows, c.Clock.Zone).Lines(e.output())
			if rows[0].Size == headed {
				return lines
			}
			headed = rows[0].Size
			return append([]string{topHeading(table, headed, first)}, lines...)
		},
	}.print(e.Console, as, list.pages(ctx, c))
	return list.cutShort, err
}

func topHeading(t rules.Table, size engine.Size, first bool) string {
	heading := size.String()
	if t.Day != "" {
		heading += ", the daily of " + string(t.Day)
	}
	if !first {
		heading = "\n" + heading
	}
	return heading
}

// A topList is one table at several sizes.
type topList struct {
	table      rules.Table
	sizes      []engine.Size
	names      rules.Pattern
	limit      int  // rows for each size, or 0 for all
	forScripts bool // which get par and form as well

	cutShort bool // the limit has left rows out
}

func (l *topList) pages(ctx context.Context, c call) iter.Seq2[[]rules.Standing, error] {
	return func(yield func([]rules.Standing, error) bool) {
		for _, l.table.Size = range l.sizes {
			left := cmp.Or(l.limit, math.MaxInt)
			// One row more than is wanted shows whether any are left out.
			for rows, err := range c.Queries.TopPages(ctx, l.table, l.names, l.limit+min(l.limit, 1)) {
				if len(rows) > left {
					rows, l.cutShort = rows[:left], true
				}
				left -= len(rows)
				if err == nil && l.forScripts {
					err = c.Queries.AddParAndForm(ctx, l.table, rows)
				}
				if !yield(rows, err) {
					return
				}
			}
		}
	}
}

func (f topFlags) choices() query.Choices {
	return query.Choices{By: f.by, Since: f.since, Until: f.until, Daily: f.daily, Date: f.date}
}

func (f topFlags) table(clock rules.Clock) (rules.Table, []engine.Size, error) {
	size, err := parseFlag("size", f.size, rules.ParseLadderSize)
	if err != nil {
		return rules.Table{}, nil, err
	}
	t, err := f.choices().Table(size, clock)
	if wrong, refused := errors.AsType[query.ChoiceError](err); refused {
		return t, nil, Usage(fmt.Errorf("--%s: %w", wrong.Choice, wrong))
	}
	if f.size == "" {
		return t, engine.Ladder(), nil
	}
	return t, []engine.Size{size}, nil
}

type standingRecord struct {
	Rank         int          `json:"rank"`
	Player       string       `json:"player"`
	Size         string       `json:"size"`
	Cleared      *int         `json:"cleared"`
	Squares      *int         `json:"squares"`
	Undos        *int         `json:"undos"`
	Game         *string      `json:"game"`
	FinishedAt   *string      `json:"finished_at"`
	Games        int          `json:"games"`
	TotalCleared int          `json:"total_cleared"`
	Form         *json.Number `json:"form"`
	Par          *int         `json:"par"`
}

func newStandingRecord(s rules.Standing) standingRecord {
	hasGame := s.Game != 0 // by form, a player may have no ranked game
	return standingRecord{
		Rank: s.Rank, Player: s.Name, Size: s.Size.String(), Cleared: given(hasGame, s.Cleared),
		Squares: given(hasGame, s.Squares), Undos: given(hasGame, s.Undos), Game: given(hasGame, s.Game.String()),
		FinishedAt: instant(s.Finished), Games: s.Games, TotalCleared: s.Total,
		Form: given(s.Form.Games > 0, json.Number(s.Form.String())), Par: given(s.Par > 0, s.Par),
	}
}
