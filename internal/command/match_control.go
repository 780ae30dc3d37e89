package command

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func matchJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the match as one JSON object")
}

func (e Env) printMatch(m match.Listed, asJSON bool, text ...string) error {
	if asJSON {
		return printObject(e, newMatchRecord(m.Match, m.Now))
	}
	e.println(text...)
	return nil
}

type matchControl func(*match.Service, context.Context, rules.Viewer, rules.MatchCode) (match.Listed, error)

func controlMatchCommand(e Env, verb, short string, control matchControl) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " CODE", Short: short, Args: Args(1, 1)}
	asJSON := matchJSONFlag(cmd)
	cmd.RunE = e.withMatch(func(ctx context.Context, c call, code rules.MatchCode) error {
		m, err := auditedIfStaff(ctx, c, "match "+verb, code.String(), func() (match.Listed, error) { return control(c.Matches, ctx, c.viewer, code) })
		if err != nil {
			return err
		}
		return e.printMatch(m, *asJSON, wording.MatchLine(m.Match, m.Now))
	})
	return cmd
}

func extendMatchCommand(e Env) *cobra.Command {
	cmd := &cobra.Command{Use: "extend CODE DURATION", Short: "Give everybody, or some students, more time in a waiting or open match", Args: Args(2, 2)}
	cmd.Example = "  match extend 7KQ2M9 5m\n  match extend 7KQ2M9 10m --student s1001 --student s1002"
	students := cmd.Flags().StringArray("student", nil, "give the time only to this `STUDENT`; repeat it for several")
	asJSON := matchJSONFlag(cmd)
	cmd.RunE = e.withMatch(func(ctx context.Context, c call, code rules.MatchCode) error {
		by, err := rules.ParseDuration(cmd.Flags().Arg(1))
		if err != nil {
			return Usage(err)
		}
		if err := noneEmpty("student", *students); err != nil {
			return err
		}
		subject := fmt.Sprintf("%s by %s", code, by)
		if *students != nil { // who may have been given by their real names, which no log holds
			subject += " for " + wording.Count(len(*students), "student")
		}
		m, err := auditedIfStaff(ctx, c, "match extend", subject, func() (match.Listed, error) { return c.Matches.Extend(ctx, c.viewer, code, by, *students) })
		if err != nil {
			return err
		}
		if *students == nil && !m.Due.IsZero() && !m.Due.Add(-by).After(m.Now) {
			e.note("The common time was already up, and entries that have ended do not open again.")
		}
		if *students == nil || *asJSON {
			return e.printMatch(m, *asJSON, wording.MatchLine(m.Match, m.Now))
		}
		sheet, err := c.Matches.Sheet(ctx, c.viewer, code)
		if err != nil {
			return fmt.Errorf("the time has been given, but cannot be listed: %w", err)
		}
		e.println(sheetHeading(sheet))
		return nil
	})
	return cmd
}

func deleteMatchCommand(e Env) *cobra.Command {
	cmd := &cobra.Command{Use: "delete CODE", Short: "Delete a match and its results; its games stay with their players", Args: Args(1, 1)}
	sure := cmd.Flags().Bool("yes", false, "do not ask first")
	asJSON := matchJSONFlag(cmd)
	cmd.RunE = e.withMatch(func(ctx context.Context, c call, code rules.MatchCode) error {
		r, err := c.Matches.Deletable(ctx, c.viewer, code)
		if err != nil {
			return err
		}
		if len(r.Entries) > 0 && !*sure {
			e.note("%s", wording.MatchLoss(r))
			if *sure = e.Console.IsTerminal() && e.confirm(ctx, "Delete it? (yes/no) "); !*sure {
				return notConfirmed("nothing was deleted")
			}
		}
		m, err := auditedIfStaff(ctx, c, "match delete", code.String(), func() (match.Listed, error) { return c.Matches.Delete(ctx, c.viewer, code, *sure) })
		if err != nil {
			return err
		}
		return e.printMatch(m, *asJSON, wording.MatchTitle(m.Match)+" is deleted.")
	})
	return cmd
}
