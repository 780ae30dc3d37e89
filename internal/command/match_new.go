package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// matchFlags are those of `match new`, as they were typed.
type matchFlags struct {
	size, board, class, title string
	sections, students        []string
	opens, length, closes     string
	wait, json                bool
}

func newMatchCommand(e Env) *cobra.Command {
	var f matchFlags
	cmd := &cobra.Command{Use: "new", Short: "Make a match, which opens now for 7 days unless told otherwise", Args: Args(0, 0)}
	cmd.Example = `  match new --title "Friday lunch" --size 8x10 --opens 12:30 --for 20m
  match new --class cs101 --section "Lab A" --title "Week 3" --wait --for 15m`
	flags := cmd.Flags()
	flags.StringVar(&f.size, "size", "", "the board's `SIZE`, from 6x8 (the default) to 14x16")
	flags.StringVar(&f.board, "board", "", "play the board with this `CODE`, not a random one (teachers and admins)")
	flags.StringVar(&f.class, "class", "", "only this `CLASS` may enter (its teachers and admins)")
	flags.StringArrayVar(&f.sections, "section", nil, "only this `SECTION` of the class may enter; repeat it for several")
	flags.StringArrayVar(&f.students, "student", nil, "only this `STUDENT` may enter, even with an entry for the title; repeat it for several")
	flags.StringVar(&f.title, "title", "", "the `TEXT` that heads it, and its column of marks")
	flags.StringVar(&f.opens, "opens", "", "open at `TIME`: HH:MM, \"YYYY-MM-DD HH:MM\" or RFC 3339")
	flags.BoolVar(&f.wait, "wait", false, "open when match start is run")
	flags.StringVar(&f.length, "for", "", "stay open for `DURATION`, such as 20m, 2h or 7d")
	flags.StringVar(&f.closes, "closes", "", "close at `TIME`")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return f.check(cmd) }
	cmd.RunE = e.signedIn(func(ctx context.Context, c call, _ []string) error {
		now, err := c.Matches.ReadClock(ctx)
		if err != nil {
			return err
		}
		plan, err := f.plan(now)
		if err != nil {
			return err
		}
		owner, err := e.matchOwner(ctx, c)
		if err != nil {
			return err
		}
		m, err := auditedIfStaff(ctx, c, "match new", f.subject(), func() (match.Listed, error) { return c.Matches.Create(ctx, owner, plan) })
		if err != nil {
			return err
		}
		e.noteShutOut(ctx, c, m.Match)
		return e.printMatch(m, f.json, e.nextSteps(c, m)...)
	})
	return cmd
}

func (f matchFlags) check(cmd *cobra.Command) error {
	// A script's unset variable must not make a match for everybody, or one that opens at once.
	for _, name := range []string{"size", "board", "class", "opens", "for", "closes"} {
		flag := cmd.Flags().Lookup(name)
		if flag.Changed && flag.Value.String() == "" {
			return Usage(fmt.Errorf("--%s is empty", name))
		}
	}
	switch {
	case f.wait && f.opens != "":
		return Usage(errors.New("choose one of --opens and --wait"))
	case f.length != "" && f.closes != "":
		return Usage(errors.New("choose one of --for and --closes"))
	case f.sections != nil && f.students != nil:
		return Usage(errors.New("choose one of --section and --student"))
	case f.sections != nil && f.class == "":
		return Usage(errors.New("--section goes with --class"))
	case f.students != nil && f.class == "":
		return Usage(errors.New("--student goes with --class"))
	}
	return cmp.Or(noneEmpty("section", f.sections), noneEmpty("student", f.students))
}

func noneEmpty(flag string, values []string) error {
	if slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" }) {
		return Usage(fmt.Errorf("--%s is empty", flag))
	}
	return nil
}

// noteShutOut warns a teacher whose title has been used before. The match has been
// made, so a count that cannot be read is no reason to fail.
func (e Env) noteShutOut(ctx context.Context, c call, m rules.Match) {
	if m.Class == 0 {
		return
	}
	admitted, shutOut, err := c.Matches.Expected(ctx, m)
	if err == nil && shutOut > 0 {
		e.note("%s", wording.ShutOut(m, shutOut, len(admitted)))
	}
}

// subject names a match in the admin log, before it has a code.
func (f matchFlags) subject() string {
	return fmt.Sprintf("%.80s, for %.40s", cmp.Or(f.title, "no title"), cmp.Or(f.class, "everybody"))
}

// readFlag is parseFlag for a list of flags that are read one after another.
func readFlag[T any](into *T, name, typed string, parse func(string) (T, error)) (err error) {
	*into, err = parseFlag(name, typed, parse)
	return err
}

func (f matchFlags) plan(now time.Time) (match.Plan, error) {
	plan := match.Plan{Kind: rules.Contest, Class: f.class, Sections: f.sections, Students: f.students, Schedule: rules.Schedule{Wait: f.wait}}
	parseSize := rules.ParseLadderSize
	if f.board != "" {
		parseSize = engine.ParseSize
	}
	err := cmp.Or(
		readFlag(&plan.Title, "title", f.title, rules.CheckTitle),
		readFlag(&plan.Size, "size", f.size, parseSize),
		readFlag(&plan.Board, "board", f.board, engine.ParseBoard),
		readFlag(&plan.Length, "for", f.length, rules.ParseDuration),
		readFlag(&plan.Opens, "opens", f.opens, func(text string) (time.Time, error) { return rules.ParseTime(text, now) }))
	if err != nil {
		return plan, err
	}
	day := now
	if !plan.Opens.IsZero() {
		day = plan.Opens // a bare HH:MM closes on the day that the match opens
	}
	err = readFlag(&plan.Closes, "closes", f.closes, func(text string) (time.Time, error) { return rules.ParseTime(text, day) })
	return plan, err
}

// matchOwner returns the viewer who is to own a new match. On the host, an admin
// who has never played makes one that has no owner.
func (e Env) matchOwner(ctx context.Context, c call) (rules.Viewer, error) {
	owner := c.viewer
	switch {
	case c.session.Stored():
	case e.Caller.Host:
		owner.Player = 0
	case owner.Admin:
		err := c.session.Enrol(ctx)
		owner.Player = c.session.Player().ID
		return owner, err
	default:
		return owner, fault.Hint(errors.New("only a stored player may make a match with this command"),
			"connect with an SSH key and make a move first; with no key, connect and type race or challenge")
	}
	return owner, nil
}

// nextSteps describes a new match, and the commands that run it.
func (e Env) nextSteps(c call, m match.Listed) []string {
	command := func(verb string) string { return fmt.Sprintf("%s match %s %s", c.Address.SSH(), verb, m.Code) }
	watch := c.Address.SSH("match", "watch", m.Code.String())
	if e.Caller.Host {
		command = func(verb string) string { return fmt.Sprintf("gridmatch match %s %s", verb, m.Code) }
		watch = command("watch")
	}
	lines := append([]string{wording.MatchLine(m.Match, m.Now)}, c.HowToJoin(m.Match)...)
	lines = append(lines, "On a projector:   "+watch)
	if m.Opens.IsZero() {
		lines = append(lines, "To start it:      "+command("start"))
	}
	return append(lines, "For the results:  "+command("show"))
}
