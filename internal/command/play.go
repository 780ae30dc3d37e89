package command

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/tui"
)

// Play runs the game: on the full screen if there is one, and else in line mode.
func (e Env) Play(ctx context.Context) error { return e.play(ctx, e.Console.HasScreen()) }

func (e Env) plain() *cobra.Command {
	return &cobra.Command{
		Use: "plain", Short: "Play in line mode, for scripts and screen readers", Args: Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return e.play(cmd.Context(), false) },
	}
}

func (e Env) play(ctx context.Context, fullScreen bool) error {
	hub, err := e.Hub(ctx)
	if err != nil {
		return err
	}
	v, err := hub.Visit(ctx, e.Caller)
	if err != nil {
		return e.ended(ctx, nil, err)
	}
	defer v.Close()
	if fullScreen {
		return e.ended(ctx, v, tui.Run(ctx, e.Console, v, nil))
	}
	return e.ended(ctx, v, plain.Play(ctx, e.Console, v))
}

// ended tells the player why the game is over, on standard output like all the rest of it.
func (e Env) ended(ctx context.Context, v *play.Visit, cause error) error {
	switch {
	case errors.Is(cause, term.ErrIdle), errors.Is(cause, term.ErrRestarting):
		e.println(cause.Error() + ".")
	case errors.Is(cause, context.Canceled): // the client has gone, or the host's player was interrupted
	case cause != nil:
		e.println(play.ErrorText(cause))
		return errReported
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if v != nil {
		e.println(v.Farewell(ctx)...)
	}
	return nil
}

// show opens a screen if the terminal has one, and otherwise prints it.
func (e Env) show(ctx context.Context, v *play.Visit, screen play.Screen) error {
	if !e.Console.HasScreen() {
		return plain.Show(ctx, e.Console, v, screen)
	}
	err := tui.Run(ctx, e.Console, v, screen)
	if v.Playing() && !e.unsaved { // a retry led from the screen into a game
		return e.ended(ctx, v, err)
	}
	return err
}

func (e Env) watch() *cobra.Command {
	return &cobra.Command{
		Use: "watch [PLAYER]", Short: "Follow a game live, or list those being played", Args: Args(0, 1),
		RunE: e.visiting(func(ctx context.Context, v *play.Visit, args []string) error {
			if len(args) == 0 {
				return e.show(ctx, v, play.LiveScreen{})
			}
			star, err := v.FindStar(ctx, args[0])
			if err != nil {
				return err
			}
			return e.show(ctx, v, play.WatchScreen{Star: star})
		}),
	}
}

func (e Env) whoami() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "whoami", Short: "Show your name, sign-in method, key and role", Args: Args(0, 0),
		RunE: e.visiting(func(_ context.Context, v *play.Visit, _ []string) error {
			who := v.Who()
			if !asJSON {
				e.println(who.Lines()...)
				return nil
			}
			e.println(record{{"name", text(who.Name)}, {"method", text(who.Method)}, {"key", optional(who.Key)}, {"role", text(who.Role)}}.json())
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
