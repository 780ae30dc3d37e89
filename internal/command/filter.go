package command

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A filter is the flags that narrow a list.
type filter struct {
	player      once
	size, since string
}

// A once is a flag that may not be given twice, since the first would be dropped.
type once string

func (o *once) String() string { return string(*o) }

func (*once) Type() string { return "string" }

func (o *once) Set(value string) error {
	if *o != "" {
		return errors.New("it can be given only once: a pattern such as 'cs102-*' matches several players")
	}
	*o = once(value)
	return nil
}

func (f *filter) flags(cmd *cobra.Command) {
	cmd.Flags().Var(&f.player, "player", "only `P`: a name, or a pattern such as 'cs102-*'")
	cmd.Flags().StringVar(&f.size, "size", "", "only boards of size `S`, such as 6x8")
	cmd.Flags().StringVar(&f.since, "since", "", "only from the date `D` on, as YYYY-MM-DD in the server's time zone, or today")
}

func (f filter) games(clock rules.Clock) (rules.GameFilter, error) {
	size, sizeErr := parseFlag("size", f.size, engine.ParseSize)
	since, sinceErr := parseFlag("since", f.since, dayStart(clock))
	return rules.GameFilter{Names: rules.Pattern(f.player), Size: size, Since: since}, cmp.Or(sizeErr, sinceErr)
}

func dayStart(clock rules.Clock) func(string) (time.Time, error) {
	return func(text string) (time.Time, error) {
		start, _, err := clock.ParseDay(text)
		return start, err
	}
}

// parseFlag gives the zero value for a flag that was left out.
func parseFlag[T any](name, value string, parse func(string) (T, error)) (parsed T, err error) {
	if value == "" {
		return parsed, nil
	}
	if parsed, err = parse(value); err != nil {
		err = Usage(fmt.Errorf("--%s: %w", name, err))
	}
	return parsed, err
}

// A limit is the most rows to print, or 0 for all.
type limit uint32

func limitFlag(cmd *cobra.Command, what string) *limit {
	rows := new(limit(20))
	cmd.Flags().Var(rows, "limit", "at most `N` "+what+"; 0 or all means all")
	return rows
}

func (l *limit) String() string { return fmt.Sprint(uint32(*l)) }

func (*limit) Type() string { return "uint32" }

func (l *limit) Set(value string) error {
	if strings.EqualFold(value, "all") {
		value = "0"
	}
	rows, err := strconv.ParseUint(value, 0, 32)
	if err != nil {
		return errors.New("it takes a number of rows, or all")
	}
	*l = limit(rows)
	return nil
}

// noteCutShort says that the default limit has left rows out. Whoever gives
// --limit expects that.
func (e Env) noteCutShort(cmd *cobra.Command) {
	if !cmd.Flags().Changed("limit") {
		fmt.Fprintf(e.Console.Stderr(), "There are more than these %s rows: add --limit 0 for all.\n", cmd.Flag("limit").DefValue)
	}
}

func parseID(arg string) (gamelog.ID, error) {
	id, err := gamelog.ParseID(arg)
	if err != nil {
		err = Usage(err)
	}
	return id, err
}
