package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// A filter is the flags that narrow a list.
type filter struct {
	player            once
	class, size, mode string
	since, until      string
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
	cmd.Flags().StringVar(&f.class, "class", "", "only the students of the class `C`")
	cmd.Flags().StringVar(&f.size, "size", "", "only boards of size `S`, such as 6x8")
	cmd.Flags().StringVar(&f.since, "since", "", "only from `T` on: YYYY-MM-DD, today, HH:MM or 'YYYY-MM-DD HH:MM' in the server's time zone, or RFC 3339")
	cmd.Flags().StringVar(&f.until, "until", "", "only before the time `T`, or up to the end of that date")
}

// gameFlags adds the flags that only a list of games has.
func (f *filter) gameFlags(cmd *cobra.Command) {
	f.flags(cmd)
	cmd.Flags().StringVar(&f.mode, "mode", "", "only games of the mode `M`: ladder, practice, daily, match or puzzle")
}

// period returns --since and --until. Either may be zero.
func (f filter) period(clock rules.Clock) (since, until time.Time, err error) {
	since, sinceErr := parseFlag("since", f.since, func(text string) (time.Time, error) {
		start, _, err := clock.ParseSpan(text)
		return start, err
	})
	until, untilErr := parseFlag("until", f.until, func(text string) (time.Time, error) {
		_, end, err := clock.ParseSpan(text)
		return end, err
	})
	err = cmp.Or(sinceErr, untilErr)
	if err == nil && !until.IsZero() && !until.After(since) {
		err = Usage(errors.New("--until must be later than --since"))
	}
	return since, until, err
}

// classID returns zero if there is no --class. Only a class's own people may narrow a list to it.
func (f filter) classID(ctx context.Context, c call) (rules.ClassID, error) {
	if f.class == "" {
		return 0, nil
	}
	return c.Classes.Attended(ctx, c.viewer, f.class)
}

// names returns --player, with a student's id or real name turned into their player.
func (f filter) names(ctx context.Context, c call, class rules.ClassID) (rules.Pattern, error) {
	name, err := c.session.Named(ctx, string(f.player), class)
	return rules.Pattern(name), err
}

// gameFilter returns the flags as a filter on all the games that the caller may read.
func (f filter) gameFilter(ctx context.Context, c call) (wanted rules.GameFilter, err error) {
	size, sizeErr := parseFlag("size", f.size, engine.ParseSize)
	mode, modeErr := parseFlag("mode", f.mode, parseMode)
	since, until, periodErr := f.period(c.Clock)
	if err := cmp.Or(sizeErr, modeErr, periodErr); err != nil {
		return wanted, err
	}
	class, err := f.classID(ctx, c)
	if err != nil {
		return wanted, err
	}
	names, err := f.names(ctx, c, class)
	return rules.GameFilter{Names: names, Class: class, Size: size, Mode: mode, Since: since, Until: until}, err
}

// overseenGames is gameFilter for the caller's own games, and those of players whom they oversee.
func (f filter) overseenGames(ctx context.Context, c call) (rules.GameFilter, error) {
	wanted, err := f.gameFilter(ctx, c)
	wanted.OwnOrTaught = true
	me := c.session.Player()
	if err != nil || c.viewer.Admin {
		return wanted, err
	}
	if f.player != "" && !rules.SameName(string(wanted.Names), me.Name) {
		return wanted, checkOversees(ctx, c, wanted.Names)
	}
	if !me.Teacher {
		wanted.Player = me.ID
	}
	return wanted, nil
}

// checkOversees refuses a name whose games would be left out, since an empty list would mislead.
func checkOversees(ctx context.Context, c call, names rules.Pattern) error {
	m, err := c.session.Supervisor(ctx)
	if errors.Is(err, account.ErrNotAdmin) {
		return fault.Hint(errors.New("only admins may list other players' games"), "`top --player` shows anyone's ranked results")
	}
	if err == nil && names.IsName() {
		_, err = m.Player(ctx, roster.PlayerPrefix+string(names))
	}
	return err
}

func parseMode(name string) (gamelog.Mode, error) {
	mode := gamelog.Mode(strings.ToLower(name))
	if slices.ContainsFunc(rules.Modes(), func(m rules.Mode) bool { return m.Name == mode }) {
		return mode, nil
	}
	return "", fmt.Errorf("%.20q is not ladder, practice, daily, match or puzzle", name)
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
	parsed, err = parse(value)
	if err != nil {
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
		e.note("There are more than these %s rows: add --limit 0 for all.", cmd.Flag("limit").DefValue)
	}
}

func parseID(arg string) (gamelog.ID, error) {
	id, err := gamelog.ParseID(arg)
	if err != nil {
		err = Usage(err)
	}
	return id, err
}
