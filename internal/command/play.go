package command

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
	"example.org/gridmatch/tui"
)

// farewellPatience is how long a player who is leaving waits to be told their rank.
const farewellPatience = 500 * time.Millisecond

// A frontEnd runs a visit until the player leaves, or something else ends it.
type frontEnd func(console *term.Console, visit *play.Visit, first action.Action) error

func (e Env) frontEnd() frontEnd {
	if e.Console.HasScreen() {
		return tui.Run
	}
	return plain.Play
}

// Play runs the game: on the full screen if there is one, and else in line mode.
func (e Env) Play(ctx context.Context) error { return e.play(ctx, e.frontEnd(), nil) }

func plainCommand(e Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "plain", Short: "Play in line mode, for scripts and screen readers", Args: Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return e.playJSON(cmd.Context())
			}
			return e.play(cmd.Context(), plain.Play, nil)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "answer each line with one JSON object, for a bot")
	return cmd
}

// playJSON keeps standard output for the objects, so whatever ends it goes to standard error.
func (e Env) playJSON(ctx context.Context) error {
	hub, err := e.Hub(ctx)
	if err != nil {
		return err
	}
	session, err := e.admit(ctx, hub, true)
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return err
	}
	v := play.New(ctx, hub, session)
	defer v.Close()
	e.Console.WriteUntil(v.Context())
	return plain.PlayJSON(e.Console, v)
}

func (e Env) play(ctx context.Context, run frontEnd, first action.Action) error {
	hub, err := e.Hub(ctx)
	if err != nil {
		return err
	}
	session, err := e.admit(ctx, hub, false)
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return e.ended(ctx, nil, err)
	}
	v := play.New(ctx, hub, session)
	e.Console.WriteUntil(v.Context())
	defer v.Close()
	return e.ended(ctx, v, run(e.Console, v, first))
}

// ended tells the player why the game is over, on standard output like all the rest of it.
func (e Env) ended(ctx context.Context, v *play.Visit, cause error) error {
	switch {
	case errors.Is(cause, term.ErrIdle), errors.Is(cause, term.ErrRestarting):
		e.println(cause.Error() + ".")
	case errors.Is(cause, context.Canceled): // the client has gone, or the host's player was interrupted
	case cause != nil:
		e.println(wording.Error(cause))
		return errReported
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellPatience)
	defer cancel()
	if v != nil {
		e.println(wording.Farewell(v.Farewell(ctx))...)
	}
	return nil
}

// show opens a screen, or else prints it.
func (e Env) show(ctx context.Context, c call, screen event.Screen, onScreen bool) error {
	e.bounds.lift()
	v := play.New(ctx, c.Hub, c.session)
	e.Console.WriteUntil(v.Context())
	defer v.Close()
	if !onScreen {
		return plain.Show(e.Console, v, screen)
	}
	err := tui.Show(e.Console, v, screen)
	if v.Status().Game.ID != 0 && !e.unsaved { // a retry led from the screen into a game
		return e.ended(ctx, v, err)
	}
	return err
}

func watchCommand(e Env) *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use: "watch [PLAYER]", Short: "Follow a game live, or list those being played", Args: Args(0, 1),
		RunE: e.signedIn(func(ctx context.Context, c call, args []string) error {
			if len(args) == 0 {
				return e.show(ctx, c, event.LiveScreen{Viewer: c.viewer}, e.Console.HasScreen())
			}
			name, err := c.session.Named(ctx, args[0], 0)
			if err != nil {
				return err
			}
			player, err := c.Queries.FindToWatch(ctx, name, 0)
			if err != nil {
				return err
			}
			return e.show(ctx, c, event.WatchScreen{Viewer: c.viewer, Player: player, List: list}, e.Console.HasScreen())
		}),
	}
	cmd.Flags().BoolVar(&list, "list", false, "show the undo list")
	return cmd
}

// admit returns the caller's session. Where only members get in, anyone else is
// asked to sign in first.
func (e Env) admit(ctx context.Context, hub *app.Hub, asJSON bool) (*account.Session, error) {
	e.bounds.lift()
	session, err := hub.Accounts.Greet(ctx, e.Caller)
	if err != nil || session.Admitted() {
		return session, err
	}
	return session, plain.Door{Console: e.Console, JSON: asJSON}.Admit(ctx, session)
}
