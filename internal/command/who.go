package command

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

type visitor struct {
	rules.Presence
	game     rules.Game // zero if none is stored yet
	watching string
}

func (e Env) who() *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "who", Short: "List who is connected, on every server", Args: Args(0, 0),
		RunE: e.asAdmin(func(ctx context.Context, v *play.Visit, _ []string) error {
			visitors, err := visitors(ctx, v.Hub().Store())
			if err != nil {
				return err
			}
			now := v.Hub().Now()
			return report[visitor]{
				record: visitor.record, empty: "Nobody is connected.",
				text: func(all []visitor, _ bool) []string {
					t := play.Table{Head: []string{"Player", "Sign-in", "For", "Doing"}}
					for _, v := range all {
						t.Rows = append(t.Rows, []string{v.Name, string(v.Method), now.Sub(v.Since).Round(time.Second).String(), v.doing()})
					}
					return t.Lines()
				},
			}.print(e.Console, as, onePage(visitors))
		}),
	}
	as.flags(cmd)
	return cmd
}

func visitors(ctx context.Context, s *store.Store) ([]visitor, error) {
	visits, err := s.Visits(ctx)
	if err != nil {
		return nil, err
	}
	names := map[rules.PlayerID]string{}
	for _, visit := range visits {
		names[visit.Player] = visit.Name
	}
	all := make([]visitor, len(visits))
	for i, visit := range visits {
		all[i] = visitor{Presence: visit, watching: names[visit.Watching]}
		if all[i].game, err = s.Game(ctx, visit.Game); err != nil && !errors.Is(err, rules.ErrNotFound) {
			return nil, err
		}
	}
	return all, nil
}

func (v visitor) doing() string {
	switch g := v.game; {
	case v.watching != "":
		return "watching " + v.watching
	case g.ID != 0:
		return fmt.Sprintf("%s %s, %s, %s, %d/%d", g.State, g.ID, g.Mode, g.Size, g.Cleared, g.Squares)
	}
	return "no move yet"
}

func (v visitor) record() record {
	game := missing
	if v.game.ID != 0 {
		game = text(v.game.ID.String())
	}
	return record{{"player", text(v.Name)}, {"method", text(v.Method)}, {"game", game}, {"watching", optional(v.watching)}, {"since", instant(v.Since)}}
}
