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
			return report[rules.Verdict]{record: func(v rules.Verdict) record {
				move++
				return verdictRecord(move, v)
			}}.print(e.Console, format{json: true}, onePage(reviewed.Review))
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return cmd
}

func verdictRecord(move int, v rules.Verdict) record {
	better := missing
	if v.Better != nil {
		better = text(v.Better.String())
	}
	return record{
		{"move", number(move)}, {"at", text(v.At.String())},
		{"best_before", number(v.BestBefore)}, {"best_after", number(v.BestAfter)},
		{"better", better}, {"proven", boolean(v.Proven)},
	}
}
