package command

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/rules"
)

func reviewCommand(e Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "review ID", Short: "Show the best score still possible before and after each move", Args: Args(1, 1),
		RunE: e.signedIn(func(ctx context.Context, c call, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			reviewed, err := c.Queries.Review(ctx, c.viewer, id)
			if err != nil {
				return err
			}
			if !asJSON {
				plain.Review(e.Console, reviewed)
				return nil
			}
			move := 0
			return printJSON(e.Console, onePage(reviewed.Review), func(v rules.Verdict) verdictRecord {
				move++
				return newVerdictRecord(move, v)
			})
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return cmd
}

type verdictRecord struct {
	Move       int     `json:"move"`
	At         string  `json:"at"`
	BestBefore int     `json:"best_before"`
	BestAfter  int     `json:"best_after"`
	Better     *string `json:"better"`
	Proven     bool    `json:"proven"`
}

func newVerdictRecord(move int, v rules.Verdict) verdictRecord {
	var better *string
	if v.Better != nil {
		better = new(v.Better.String())
	}
	return verdictRecord{
		Move: move, At: v.At.String(), BestBefore: v.BestBefore, BestAfter: v.BestAfter, Better: better, Proven: v.Proven,
	}
}
