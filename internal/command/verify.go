package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/wording"
)

func verifyCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "verify [ID|FILE|-]", Short: "Replay one log, or all, and check every score and leaderboard row", Args: Args(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !e.Caller.Admin {
				return refusal(cmd, adminsOnly)
			}
			if len(args) == 0 {
				return e.VerifyStore(cmd.Context())
			}
			a := e.audit()
			return a.verdict(a.one(cmd.Context(), args[0]))
		},
	}
}

// VerifyStore is `verify` with no argument.
func (e Env) VerifyStore(ctx context.Context) error {
	a := e.audit()
	return a.verdict(a.everything(ctx))
}

type audit struct {
	env     Env
	bar     *Progress
	faults  int
	checked string
}

func (e Env) audit() *audit { return &audit{bar: e.Progress("games"), env: e} }

func (a *audit) verdict(failure error) error {
	a.bar.Clear()
	if failure != nil {
		return failure
	} else if a.faults > 0 {
		return fmt.Errorf("found %s in %s", wording.Count(a.faults, "fault"), a.checked)
	}
	a.env.println("No faults in " + a.checked + ".")
	return nil
}

func (a *audit) fault(err error) {
	a.faults++
	a.bar.Clear()
	a.env.println(fault.Printable(err.Error()))
}

func (a *audit) everything(ctx context.Context) error {
	c, err := a.env.signIn(ctx)
	if err != nil {
		return err
	}
	games, err := c.Queries.Verify(ctx, c.viewer, a.fault, a.bar.Show)
	a.checked = wording.Count(games, "game") + " and the leaderboards"
	return err
}

func (a *audit) one(ctx context.Context, arg string) error {
	from, err := a.env.source(arg)
	if err != nil {
		return err
	}
	if from.file == nil {
		a.checked = "game " + from.id.String()
		c, err := a.env.signIn(ctx)
		if err != nil {
			return err
		}
		return c.Queries.VerifyGame(ctx, c.viewer, from.id, a.fault)
	}
	defer from.file.Close()
	a.checked = from.name
	log, damage := gamelog.Read(from.file)
	if log.Game == 0 {
		return from.blame(damage)
	}
	_, faults := log.Audit()
	if damage != nil {
		faults = append(faults, damage)
	}
	for _, err := range faults {
		a.fault(from.blame(err))
	}
	return nil
}
