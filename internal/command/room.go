package command

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// supervising makes a command for admins, and for teachers over their own students.
func (e Env) supervising(run moderatorFunc) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		c, err := e.signIn(cmd.Context())
		if err != nil {
			return err
		}
		m, err := c.session.Supervisor(cmd.Context())
		if errors.Is(err, account.ErrNotAdmin) {
			return fault.Hint(fmt.Errorf("%s is for admins only, and for teachers with their own students", cmd.Name()),
				"`whoami` shows which key you signed in with; %s", wording.OtherKeyAdvice)
		}
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, m, args)
	}
}

// admit returns the caller's session. Where only members get in, anyone else is
// asked to sign in first.
func (e Env) admit(ctx context.Context, hub *play.Hub, asJSON bool) (*account.Session, error) {
	session, err := hub.Accounts.Greet(ctx, e.Caller)
	if err != nil || session.Admitted() {
		return session, err
	}
	return session, plain.Door{Console: e.Console, JSON: asJSON}.Admit(ctx, session)
}

func announceCommand(e Env) *cobra.Command {
	var className string
	cmd := &cobra.Command{
		Use: "announce TEXT", Short: "Show one line on every screen, or on those of one class", Args: Args(1, rules.LongestAnnouncement),
		RunE: e.supervising(func(ctx context.Context, c call, m account.Moderator, args []string) error {
			text, err := rules.CheckAnnouncement(strings.Join(args, " "))
			if err != nil {
				return Usage(err)
			}
			var to rules.Class
			if className != "" {
				taught, err := c.Classes.Open(ctx, c.session, className)
				if err != nil {
					return err
				}
				to = taught.Class
			}
			sessions, err := m.Announce(ctx, to, text)
			if err == nil {
				e.println(fmt.Sprintf("Announced to %s.", wording.Count(sessions, "session")))
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&className, "class", "", "only to the students and teachers of the class `C`; a teacher must give it")
	return cmd
}

func kickCommand(e Env) *cobra.Command {
	return &cobra.Command{
		Use: "kick NAME", Short: "End the sessions of somebody who is connected; they may come back", Args: Args(1, 1),
		RunE: e.supervising(func(ctx context.Context, _ call, m account.Moderator, args []string) error {
			name, sessions, err := m.Kick(ctx, args[0])
			if err == nil {
				e.println(fmt.Sprintf("Ended %s of %s.", wording.Count(sessions, "session"), name))
			}
			return err
		}),
	}
}

func listPlayersCommand(e Env) *cobra.Command {
	var names once
	var as format
	cmd := &cobra.Command{
		Use: "list", Short: "List the stored players, by name", Args: Args(0, 0),
		RunE: e.moderating(func(ctx context.Context, c call, m account.Moderator, _ []string) error {
			return report[rules.Activity]{
				record: activityRecord, empty: "There are no players to show.",
				text: func(page []rules.Activity, _ bool) []string {
					return activityTable(page, c.Clock.Zone).Lines(e.output())
				},
			}.print(e.Console, as, activityPages(ctx, m, rules.Pattern(names)))
		}),
	}
	cmd.Flags().Var(&names, "player", "only `P`: a name, or a pattern such as 'swift-*'")
	as.flags(cmd)
	return cmd
}

func activityPages(ctx context.Context, m account.Moderator, names rules.Pattern) iter.Seq2[[]rules.Activity, error] {
	const pageSize = 500
	return func(yield func([]rules.Activity, error) bool) {
		for after := ""; ; {
			page, err := m.Activities(ctx, names, after, pageSize)
			if !yield(page, err) || len(page) < pageSize {
				return
			}
			after = page[pageSize-1].Name
		}
	}
}

func activityRecord(a rules.Activity) record {
	return record{{"player", text(a.Name)}, {"games", number(a.Games)}, {"last_seen", instant(a.LastSeen)}, {"banned", boolean(a.Banned)}}
}

func activityTable(players []rules.Activity, zone *time.Location) wording.Table {
	t := wording.Table{Columns: []wording.Column{
		{Title: "Player", Kind: wording.FullName}, {Title: "Games", Kind: wording.Number}, {Title: "Last seen"}, {Title: "Banned"},
	}}
	for _, p := range players {
		banned := ""
		if p.Banned {
			banned = "yes"
		}
		t.Rows = append(t.Rows, []string{p.Name, fmt.Sprint(p.Games), lastSeen(p, zone), banned})
	}
	return t
}
