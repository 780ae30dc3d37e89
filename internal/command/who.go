package command

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func whoCommand(e Env) *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "who", Short: "List who is connected, on every server; for a teacher, their students", Args: Args(0, 0),
		RunE: e.supervising(func(ctx context.Context, c call, _ account.Moderator, _ []string) error {
			visitors, err := c.Queries.Visitors(ctx, c.viewer)
			if err != nil {
				return err
			}
			return report[query.Visitor, visitorRecord]{
				record: newVisitorRecord, empty: "Nobody is connected.",
				text: func(all []query.Visitor, _ bool) []string { return visitorTable(all, c.Clock.Now()).Lines(e.output()) },
			}.print(e.Console, as, onePage(visitors))
		}),
	}
	as.flags(cmd)
	return cmd
}

func visitorTable(visitors []query.Visitor, now time.Time) wording.Table {
	t := wording.Table{Columns: []wording.Column{{Title: "Player", Kind: wording.FullName}, {Title: "Sign-in"}, {Title: "For"}, {Title: "Doing"}}}
	for _, v := range visitors {
		t.Rows = append(t.Rows, []string{v.Name, string(v.Method), now.Sub(v.Since).Round(time.Second).String(), doing(v)})
	}
	return t
}

func doing(v query.Visitor) string {
	g := v.Open
	switch {
	case v.WatchedName != "":
		return "watching " + v.WatchedName
	case g.ID != 0:
		return fmt.Sprintf("%s %s, %s, %s, %d/%d", g.State, g.ID, g.Mode, g.Size, g.Cleared, g.Squares)
	}
	return "no move yet"
}

type visitorRecord struct {
	Player   string       `json:"player"`
	Method   rules.Method `json:"method"`
	Game     *string      `json:"game"`
	Watching *string      `json:"watching"`
	Since    *string      `json:"since"`
}

func newVisitorRecord(v query.Visitor) visitorRecord {
	return visitorRecord{
		Player: v.Name, Method: v.Method, Game: given(v.Open.ID != 0, v.Open.ID.String()),
		Watching: optional(v.WatchedName), Since: instant(v.Since),
	}
}

type whoRecord struct {
	Name   string             `json:"name"`
	Method rules.Method       `json:"method"`
	Key    *rules.Fingerprint `json:"key"`
	Role   account.Role       `json:"role"`
}

func newWhoRecord(who account.Who) whoRecord {
	return whoRecord{
		Name: who.Name, Method: who.Method, Key: optional(who.Key), Role: who.Role,
	}
}

func whoamiCommand(e Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "whoami", Short: "Show your name, sign-in method, key and role", Args: Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			hub, err := e.Hub(cmd.Context())
			if err != nil {
				return err
			}
			// Anyone may ask, since it shows an admin who is locked out which key they came with.
			session, err := hub.Accounts.Greet(cmd.Context(), e.Caller)
			if err != nil {
				return err
			}
			session.ReserveName(cmd.Context())
			who := session.Who()
			if asJSON {
				return printObject(e, newWhoRecord(who))
			}
			e.println(wording.Who(who)...)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
