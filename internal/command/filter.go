package command

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

// A filter is the flags that narrow a list.
type filter struct{ player, size, since string }

func (f *filter) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.player, "player", "", "only `P`: a name, or a pattern such as 'cs102-*'")
	cmd.Flags().StringVar(&f.size, "size", "", "only boards of size `S`, such as 6x8")
	cmd.Flags().StringVar(&f.since, "since", "", "only from the date `D` on, as YYYY-MM-DD in the server's time zone")
}

func (f filter) games(hub *play.Hub) (g rules.GameFilter, err error) {
	g.Names = rules.Pattern(f.player)
	if g.Size, err = parseFlag("size", f.size, engine.ParseSize); err == nil {
		g.Since, err = parseFlag("since", f.since, hub.ParseDate)
	}
	return g, err
}

// parseFlag gives the zero value for a flag that was left out.
func parseFlag[T engine.Size | time.Time | gamelog.State](name, value string, parse func(string) (T, error)) (parsed T, err error) {
	if value == "" {
		return parsed, nil
	}
	if parsed, err = parse(value); err != nil {
		err = Usage(fmt.Errorf("--%s: %w", name, err))
	}
	return parsed, err
}

func limitFlag(cmd *cobra.Command, what string) *uint32 {
	return cmd.Flags().Uint32("limit", 20, "at most `N` "+what+"; 0 means all")
}

func parseID(arg string) (gamelog.ID, error) {
	id, err := gamelog.ParseID(arg)
	if err != nil {
		err = Usage(err)
	}
	return id, err
}
