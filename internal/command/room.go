package command

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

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
		Use: "kick NAME", Short: "End the sessions of somebody who is connected; they may come back", Args: Args(1, mostNameWords),
		RunE: e.supervising(func(ctx context.Context, _ call, m account.Moderator, args []string) error {
			name, sessions, err := m.Kick(ctx, strings.Join(args, " "))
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
			wanted, err := m.Named(ctx, string(names))
			if err != nil {
				return err
			}
			return report[rules.Activity, activityRecord]{
				record: newActivityRecord, empty: "There are no players to show.",
				text: func(page []rules.Activity, _ bool) []string {
					return activityTable(page, c.Clock.Zone).Lines(e.output())
				},
			}.print(e.Console, as, activityPages(ctx, m, rules.Pattern(wanted)))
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

type activityRecord struct {
	Player   string  `json:"player"`
	Games    int     `json:"games"`
	LastSeen *string `json:"last_seen"`
	Banned   bool    `json:"banned"`
}

func newActivityRecord(a rules.Activity) activityRecord {
	return activityRecord{
		Player: a.Name, Games: a.Games, LastSeen: instant(a.LastSeen), Banned: a.Banned,
	}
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
