package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/query"
)

type replayFlags struct {
	filter
	state                  string
	text, cast, html, list bool
}

func replayCommand(e Env) *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use: "replay [ID|FILE|-]", Short: "Step through a game, or browse games", Args: Args(0, 1),
		Long: "Step through a game in a viewer, which needs a terminal: over SSH, use ssh -t.\n" +
			"With no argument, browse the games that you may read.",
	}
	cmd.Flags().BoolVar(&flags.text, "text", false, "print every position; the default with no terminal")
	cmd.Flags().BoolVar(&flags.cast, "cast", false, "write an asciicast v2 recording")
	cmd.Flags().BoolVar(&flags.html, "html", false, "write a web page, as one file that needs no server")
	cmd.Flags().BoolVar(&flags.list, "list", false, "show the undo list at each position")
	flags.gameFlags(cmd)
	cmd.Flags().StringVar(&flags.state, "state", "", "only games whose `STATE` is playing, finished or abandoned")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.html && (flags.text || flags.cast):
			return Usage(errors.New("choose one of --text, --cast and --html"))
		case len(args) == 0 && flags.html:
			return Usage(errors.New("--html needs a game: give its ID"))
		case flags.text && flags.cast:
			return Usage(errors.New("choose one of --text and --cast"))
		case len(args) == 0 && flags.cast:
			return Usage(errors.New("--cast needs a game: give its ID"))
		case len(args) == 0:
			return e.browse(cmd.Context(), flags)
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

func (e Env) browse(ctx context.Context, flags replayFlags) error {
	c, err := e.signIn(ctx)
	if err != nil {
		return err
	}
	wanted, err := flags.gameFilter(ctx, c)
	if err != nil {
		return err
	}
	wanted.State, err = parseFlag("state", flags.state, parseState)
	if err != nil {
		return err
	}
	list := event.BrowseScreen{Viewer: c.viewer, Filter: wanted}
	if e.Console.HasScreen() && !flags.text {
		return e.show(ctx, c, list, true)
	}
	return plain.Games(ctx, e.Console, c.Hub, list)
}

func parseState(name string) (gamelog.State, error) {
	state := gamelog.State(strings.ToLower(name))
	if slices.Contains(gamelog.States(), state) {
		return state, nil
	}
	return "", fmt.Errorf("%.20q is not playing, finished or abandoned", name)
}

func (e Env) replayFrom(ctx context.Context, from source, flags replayFlags) error {
	record, err := e.recordFrom(ctx, from)
	if err != nil {
		return err
	}
	e.bounds.need(usualMemory + gamelog.Memory(len(record.Log.Events)))
	switch {
	case flags.html:
		err = e.writePage(ctx, record)
	case flags.cast:
		err = plain.Cast(e.Console, record.Log)
	case flags.text:
		plain.Replay(ctx, e.Console, record, flags.list)
		err = context.Cause(ctx)
	default:
		err = e.view(ctx, event.ReplayScreen{Record: record, List: flags.list})
	}
	return errors.Join(err, from.blame(record.Fault))
}

func (e Env) recordFrom(ctx context.Context, from source) (query.Record, error) {
	if from.file != nil {
		defer from.file.Close()
		record, err := query.ReadRecord(from.file)
		return record, from.blame(err)
	}
	c, err := e.signIn(ctx)
	if err != nil {
		return query.Record{}, err
	}
	return c.Queries.Record(ctx, c.viewer, from.id)
}

func (e Env) view(ctx context.Context, screen event.ReplayScreen) error {
	if _, err := e.Hub(ctx); err != nil {
		e.Hub, e.unsaved = e.Files.Scratch, true // so that the viewer's retry works all the same
	}
	c, err := e.signIn(ctx)
	if err != nil {
		return err
	}
	screen.Viewer = c.viewer
	return e.show(ctx, c, screen, true)
}
