package command

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func gamesCommand(e Env) *cobra.Command {
	var flags filter
	var as format
	cmd := &cobra.Command{Use: "games", Short: "List your games, newest first; for a teacher, their students' too; for an admin, everyone's", Args: Args(0, 0)}
	flags.gameFlags(cmd)
	code := cmd.Flags().String("match", "", "only the entries in the match with this `CODE`")
	limit := limitFlag(cmd, "games")
	as.flags(cmd)
	cmd.RunE = e.signedIn(func(ctx context.Context, c call, _ []string) error {
		wanted, err := flags.overseenGames(ctx, c)
		if err != nil {
			return err
		}
		wanted.Match, err = matchFilter(ctx, c, *code)
		if err != nil {
			return err
		}
		pages := gamePages(ctx, c, wanted, int(*limit), func() { e.noteCutShort(cmd) })
		if as.json || as.csv {
			return report[query.Detail, gameRecord]{record: newGameRecord}.print(e.Console, as, withDetails(ctx, c, pages))
		}
		text := func(page []rules.Game, _ bool) []string { return wording.Games(page, c.Clock.Zone).Lines(e.output()) }
		return printText(e.Console, pages, text, wording.NoGames)
	})
	return cmd
}

// matchFilter refuses a match that the caller may not see, since an empty list would mislead.
func matchFilter(ctx context.Context, c call, flag string) (rules.MatchCode, error) {
	code, err := parseFlag("match", flag, rules.ParseMatchCode)
	if err != nil || code == 0 {
		return 0, err
	}
	_, err = c.Matches.Find(ctx, c.viewer, code)
	if errors.Is(err, match.ErrNoMatch) {
		c.session.SlowDown(ctx)
	}
	return code, err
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

type gameRecord struct {
	Game         string        `json:"game"`
	Player       string        `json:"player"`
	Mode         gamelog.Mode  `json:"mode"`
	Size         string        `json:"size"`
	State        gamelog.State `json:"state"`
	Cleared      int           `json:"cleared"`
	Squares      int           `json:"squares"`
	Moves        int           `json:"moves"`
	Undos        int           `json:"undos"`
	Ranked       bool          `json:"ranked"`
	StartedAt    *string       `json:"started_at"`
	FinishedAt   *string       `json:"finished_at"`
	Par          *int          `json:"par"`
	Void         bool          `json:"void"`
	Counted      bool          `json:"counted"`
	FirstMoveMS  *int64        `json:"first_move_ms"`
	MedianMoveMS *int64        `json:"median_move_ms"`
}

func newGameRecord(d query.Detail) gameRecord {
	g := d.Game
	return gameRecord{
		Game: g.ID.String(), Player: g.Name, Mode: g.Mode, Size: g.Size.String(), State: g.State, Cleared: g.Cleared,
		Squares: g.Squares, Moves: g.Moves, Undos: g.Undos, Ranked: g.Ranked, StartedAt: instant(g.Started),
		FinishedAt: instant(g.Finished), Par: given(d.Par > 0, d.Par), Void: g.Void, Counted: g.CountsForDaily(),
		FirstMoveMS:  given(d.Tempo.Moved, d.Tempo.FirstMove.Milliseconds()),
		MedianMoveMS: given(d.Tempo.Moved, d.Tempo.MedianMove.Milliseconds()),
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
