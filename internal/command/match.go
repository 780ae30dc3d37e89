package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
	"example.org/gridmatch/tui"
)

func matchCommand(e Env) *cobra.Command {
	cmd := &cobra.Command{Use: "match", Short: "Set one board for many players, and see how they do", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown}
	cmd.AddCommand(newMatchCommand(e), listMatchesCommand(e), showMatchCommand(e), watchMatchCommand(e),
		controlMatchCommand(e, "start", "Open a waiting match, after a countdown for those who wait", (*match.Service).Start),
		controlMatchCommand(e, "close", "Close a match now", (*match.Service).Close),
		extendMatchCommand(e), deleteMatchCommand(e))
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

// auditedIfStaff logs what an admin or a teacher is about to do. A player's own matches are not logged.
func auditedIfStaff(ctx context.Context, c call, action, subject string, do func() (match.Listed, error)) (m match.Listed, err error) {
	moderator, err := c.session.Supervisor(ctx)
	if errors.Is(err, account.ErrNotAdmin) {
		return do()
	}
	if err != nil {
		return m, err
	}
	err = moderator.Audited(action, subject, func() (err error) {
		m, err = do()
		return err
	})
	return m, err
}

type matchRecord struct {
	Match    string           `json:"match"`
	Title    *string          `json:"title"`
	Size     string           `json:"size"`
	State    rules.MatchState `json:"state"`
	OpensAt  *string          `json:"opens_at"`
	ClosesAt *string          `json:"closes_at"`
}

func newMatchRecord(m rules.Match, now time.Time) matchRecord {
	return matchRecord{
		Match: m.Code.String(), Title: optional(m.Title), Size: m.Size.String(), State: m.State(now),
		OpensAt: instant(m.Opens), ClosesAt: instant(m.Closes),
	}
}

type listedMatchRecord struct {
	matchRecord
	Entries int `json:"entries"`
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
			return report[rules.Match, listedMatchRecord]{
				record: func(m rules.Match) listedMatchRecord { return listedMatchRecord{newMatchRecord(m, now), m.Entries} },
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
			return e.show(ctx, c, event.ProjectorScreen{Match: m}, e.Console.HasScreen())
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
			run = tui.Run
		}
		return e.play(cmd.Context(), run, action.Join{Code: code})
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
