package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

func matchCommand(e Env) *cobra.Command {
	cmd := &cobra.Command{Use: "match", Short: "Set one board for many players, and see how they do", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown}
	cmd.AddCommand(newMatchCommand(e), listMatchesCommand(e), showMatchCommand(e), watchMatchCommand(e),
		controlMatchCommand(e, "start", "Open a waiting match, after a countdown for those who wait", (*match.Service).Start),
		controlMatchCommand(e, "close", "Close a match now", (*match.Service).Close),
		controlMatchCommand(e, "delete", "Delete a match and its results; its games stay with their players", (*match.Service).Delete))
	return cmd
}

// withMatch makes a command whose one argument is a match's code.
func (e Env) withMatch(run func(ctx context.Context, c call, code rules.MatchCode) error) runFunc {
	return e.signedIn(func(ctx context.Context, c call, args []string) error {
		code, err := rules.ParseMatchCode(args[0])
		if err != nil {
			return Usage(err)
		}
		return slowIfWrong(ctx, run(ctx, c, code))
	})
}

// wrongCodePause is the same for every guess, since a command makes only one.
const wrongCodePause = 500 * time.Millisecond

// slowIfWrong pauses after a code that names no match. A right code never waits.
func slowIfWrong(ctx context.Context, err error) error {
	if errors.Is(err, match.ErrNoMatch) && !errors.Is(err, match.ErrClassOnly) {
		select {
		case <-time.After(wrongCodePause):
		case <-ctx.Done():
		}
	}
	return err
}

type matchControl func(*match.Service, context.Context, rules.Viewer, rules.MatchCode) (match.Listed, error)

func controlMatchCommand(e Env, verb, short string, control matchControl) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: verb + " CODE", Short: short, Args: Args(1, 1),
		RunE: e.withMatch(func(ctx context.Context, c call, code rules.MatchCode) error {
			m, err := control(c.Matches, ctx, c.viewer, code)
			if err != nil {
				return err
			}
			logMatchAction(ctx, c, "match "+verb, code)
			switch {
			case asJSON:
				e.println(matchRecord(m.Match, m.Now).json())
			case verb == "delete":
				e.println(wording.MatchTitle(m.Match) + " is deleted.")
			default:
				e.println(wording.MatchLine(m.Match, m.Now))
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the match as one JSON object")
	return cmd
}

// logMatchAction puts what an admin or a teacher has done in the admin log.
func logMatchAction(ctx context.Context, c call, action string, code rules.MatchCode) {
	moderator, err := c.session.Supervisor(ctx)
	if err == nil {
		_ = moderator.Log(action, code.String()) // it has been done, so the caller must hear that it has
	}
}

func matchRecord(m rules.Match, now time.Time) record {
	return record{
		{"match", text(m.Code.String())}, {"title", optional(m.Title)}, {"size", text(m.Size.String())}, {"state", text(m.State(now))},
		{"opens_at", instant(m.Opens)}, {"closes_at", instant(m.Closes)},
	}
}

func listMatchesCommand(e Env) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "list", Short: "List your matches and your classes', newest first; for an admin, all", Args: Args(0, 0),
		RunE: e.signedIn(func(ctx context.Context, c call, _ []string) error {
			matches, now, err := c.Matches.List(ctx, c.viewer)
			if err != nil {
				return err
			}
			return report[rules.Match]{
				record: func(m rules.Match) record { return append(matchRecord(m, now), field{"entries", number(m.Entries)}) },
				text:   func(all []rules.Match, _ bool) []string { return wording.Matches(all, now).Lines(e.output()) },
				empty:  "There are no matches to show.",
			}.print(e.Console, as, onePage(matches))
		}),
	}
	as.flags(cmd)
	return cmd
}

func watchMatchCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "watch CODE", Short: "Show a match live, in large type for a projector", Args: Args(1, 1),
		RunE: e.withMatch(func(ctx context.Context, c call, code rules.MatchCode) error {
			m, err := c.Matches.Find(ctx, c.viewer, code)
			if err != nil {
				return err
			}
			return e.show(ctx, c, play.ProjectorScreen{Match: m}, e.Console.HasScreen())
		}),
	}
}

func joinCommand(e Env) *cobra.Command {
	var lineMode bool
	cmd := &cobra.Command{Use: "join CODE", Short: "Enter a match, wait for it, or see its results", Args: Args(1, 1)}
	cmd.Flags().BoolVar(&lineMode, "plain", false, "play in line mode, for scripts and screen readers")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		code, err := rules.ParseMatchCode(args[0])
		if err != nil {
			return Usage(err)
		}
		if err := e.checkInvitation(cmd.Context(), code); err != nil {
			return err
		}
		run := frontEnd(plain.Play)
		if e.Console.HasScreen() && !lineMode {
			run = fullScreen
		}
		return e.play(cmd.Context(), joining(code, run))
	}
	return cmd
}

// checkInvitation fails the command for a code that leads nowhere. Whatever
// signing in could mend is left for the game, where the player can.
func (e Env) checkInvitation(ctx context.Context, code rules.MatchCode) error {
	c, err := e.signIn(ctx)
	if err != nil {
		return nil //nolint:nilerr // the game says why, or asks for a sign-in code
	}
	to, err := c.Matches.Invite(ctx, c.viewer, code)
	switch {
	case errors.Is(err, match.ErrClassOnly):
		return nil
	case err == nil && to.State() == rules.MatchClosed && to.Opens.IsZero():
		return fmt.Errorf("%w, so it has no results", match.ClosedError(to.Listed))
	}
	return slowIfWrong(ctx, err)
}

func joining(code rules.MatchCode, run frontEnd) frontEnd {
	return func(ctx context.Context, console *term.Console, v *play.Visit) error {
		v.JoinAtStart(code)
		return run(ctx, console, v)
	}
}
