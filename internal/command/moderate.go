package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
)

func (e Env) void() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use: "void ID", Short: "Take a game off the leaderboards", Args: Args(1, 1),
		RunE: e.asAdmin(func(ctx context.Context, v *play.Visit, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			game, err := v.Readable(ctx, id)
			if err == nil {
				err = v.Hub().Store().SetVoid(id, !undo)
			}
			if err != nil {
				return err
			}
			action, now := "void", "void"
			if undo {
				action, now = "void --undo", "no longer void"
			}
			e.println(fmt.Sprintf("Game %s, by %s, is %s.", id, game.Name, now))
			return v.LogAdminAction(action, id.String())
		}),
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "put the game back")
	return cmd
}

// A playerAction does something to a player, and says what.
type playerAction func(ctx context.Context, hub *play.Hub, p rules.Player, args []string) (done string, err error)

func (e Env) player() *cobra.Command {
	var sure bool
	remove := e.playerCommand("delete NAME", "Erase a player and all of their games",
		func(ctx context.Context, hub *play.Hub, p rules.Player, _ []string) (string, error) {
			if !sure && !e.confirm(ctx, fmt.Sprintf("Erase %s and all of their games, for good? (yes/no) ", p.Name)) {
				return "", fault.Hint(errors.New("nothing was deleted"), "answer yes, or pass --yes in a script")
			}
			return p.Name + " is deleted.", hub.Store().Delete(p.ID)
		})
	remove.Flags().BoolVar(&sure, "yes", false, "do not ask first")

	cmd := &cobra.Command{Use: "player", Short: "Ban, rename, restore or delete a player", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown}
	cmd.AddCommand(remove,
		e.playerCommand("ban NAME", "End a player's sessions and refuse new ones; their scores stay", ban),
		e.playerCommand("unban NAME", "Lift a ban", unban),
		e.playerCommand("rename NAME NEW", "Change a player's name", rename),
		e.playerCommand("code NAME", "Give a locked-out player a new sign-in code, and drop their password", restore))
	return cmd
}

func (e Env) playerCommand(use, short string, act playerAction) *cobra.Command {
	words := strings.Fields(use)
	return &cobra.Command{
		Use: use, Short: short, Args: Args(len(words)-1, len(words)-1),
		RunE: e.asAdmin(func(ctx context.Context, v *play.Visit, args []string) error {
			p, err := v.Hub().Store().PlayerNamed(ctx, args[0])
			if errors.Is(err, rules.ErrNotFound) {
				return fault.Hint(fmt.Errorf("there is no player named %.40q", args[0]), "a visitor becomes a player at their first move")
			} else if err != nil {
				return err
			}
			done, err := act(ctx, v.Hub(), p, args[1:])
			if err != nil {
				return err
			}
			e.println(done)
			return v.LogAdminAction("player "+words[0], strings.Join(append([]string{p.Name}, args[1:]...), " "))
		}),
	}
}

func ban(_ context.Context, hub *play.Hub, p rules.Player, _ []string) (string, error) {
	return p.Name + " is banned.", hub.Store().SetBanned(p.ID, true)
}

func unban(_ context.Context, hub *play.Hub, p rules.Player, _ []string) (string, error) {
	return p.Name + " is no longer banned.", hub.Store().SetBanned(p.ID, false)
}

func rename(_ context.Context, hub *play.Hub, p rules.Player, args []string) (string, error) {
	name, err := rules.CheckName(args[0], true)
	if err != nil {
		return "", Usage(err)
	}
	return fmt.Sprintf("%s is now %s.", p.Name, name), hub.Store().Rename(p.ID, name)
}

func restore(_ context.Context, hub *play.Hub, p rules.Player, _ []string) (string, error) {
	line, err := hub.Restore(p.ID)
	return fmt.Sprintf("%s\nGive it to %s, who types login and this code. Their old code and password no longer work.", line, p.Name), err
}

func (e Env) confirm(ctx context.Context, question string) bool {
	answer, err := e.Console.ReadLine(ctx, term.Prompt{Text: question})
	return err == nil && play.IsYes(answer)
}
