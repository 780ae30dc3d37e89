package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/solver"
)

type replayFlags struct {
	filter
	state      string
	text, cast bool
}

func (e Env) replay() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use: "replay [ID|FILE|-]", Short: "Step through a game, or browse games", Args: Args(0, 1),
		Long: "Step through a game in a viewer, which needs a terminal: over SSH, use ssh -t.\n" +
			"With no argument, browse the games that you may read.",
	}
	cmd.Flags().BoolVar(&flags.text, "text", false, "print every position; the default with no terminal")
	cmd.Flags().BoolVar(&flags.cast, "cast", false, "write an asciicast v2 recording")
	flags.flags(cmd)
	cmd.Flags().StringVar(&flags.state, "state", "", "only games whose `STATE` is playing, finished or abandoned")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.text && flags.cast:
			return Usage(errors.New("choose one of --text and --cast"))
		case len(args) == 0 && flags.cast:
			return Usage(errors.New("--cast needs a game: give its ID"))
		case len(args) == 0:
			return e.withVisit(cmd.Context(), nil, func(ctx context.Context, v *play.Visit, _ []string) error { return e.browse(ctx, v, flags) })
		case flags.filter != filter{} || flags.state != "":
			return Usage(errors.New("filters are for browsing: leave them out, or leave out the game"))
		}
		from, err := e.source(args[0])
		if err != nil {
			return err
		}
		// Standard input cannot be both the log and the keyboard.
		flags.text = flags.text || args[0] == "-" || !e.Console.HasScreen()
		return e.replayFrom(cmd.Context(), from, flags)
	}
	return cmd
}

func (e Env) browse(ctx context.Context, v *play.Visit, flags replayFlags) error {
	wanted, err := flags.games(v.Hub())
	if err == nil {
		wanted.State, err = parseFlag("state", flags.state, parseState)
	}
	if err != nil {
		return err
	} else if flags.text {
		return plain.Show(ctx, e.Console, v, play.BrowseScreen{Filter: wanted})
	}
	return e.show(ctx, v, play.BrowseScreen{Filter: wanted})
}

func parseState(name string) (gamelog.State, error) {
	if state := gamelog.State(name); slices.Contains(gamelog.States(), state) {
		return state, nil
	}
	return "", fmt.Errorf("%.20q is not playing, finished or abandoned", name)
}

func (e Env) replayFrom(ctx context.Context, from source, flags replayFlags) (err error) {
	var record play.Record
	view := func(ctx context.Context, v *play.Visit, _ []string) (err error) {
		if from.file == nil {
			if record, err = v.Record(ctx, from.id); err != nil {
				return err
			}
		}
		switch {
		case flags.cast:
			err = plain.Cast(e.Console, record.Log)
		case flags.text:
			plain.Replay(ctx, e.Console, record)
		default:
			err = e.show(ctx, v, play.ReplayScreen{Record: record})
		}
		return errors.Join(err, from.blame(record.Fault))
	}
	if from.file == nil {
		return e.withVisit(ctx, nil, view)
	}
	defer from.file.Close()
	if record, err = play.ReadRecord(from.file); err != nil {
		return from.blame(err)
	} else if flags.cast || flags.text {
		return view(ctx, nil, nil)
	}
	if _, err := e.Hub(ctx); err != nil {
		e.Hub, e.unsaved = e.Files.Scratch, true // so that the viewer's retry works all the same
	}
	return e.withVisit(ctx, nil, view)
}

func (e Env) review() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "review ID", Short: "Show the best score still possible before and after each move", Args: Args(1, 1),
		RunE: e.visiting(func(ctx context.Context, v *play.Visit, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			reply := v.Review(ctx, id)
			if reply.Later != nil {
				reply = reply.Later(ctx)()
			}
			if reply.Err != nil {
				return reply.Err
			} else if !asJSON {
				return plain.Show(ctx, e.Console, v, reply.Show)
			}
			move := 0
			return report[solver.Step]{record: func(step solver.Step) record {
				move++
				return stepRecord(move, step)
			}}.print(e.Console, format{json: true}, onePage(reply.Show.(play.ReplayScreen).Record.Review))
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON array")
	return cmd
}

func stepRecord(move int, step solver.Step) record {
	better := missing
	if step.Better != nil {
		better = text(step.Better.String())
	}
	return record{
		{"move", number(move)}, {"at", text(step.At.String())},
		{"best_before", number(step.BestBefore)}, {"best_after", number(step.BestAfter)},
		{"better", better}, {"proven", boolean(step.Proven)},
	}
}
