package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A playerAction does something to one player, and says what.
type playerAction func(m account.Moderator, p rules.Player, args []string) (done string, err error)

func (e Env) player() *cobra.Command {
	cmd := &cobra.Command{Use: "player", Short: "Ban, rename, restore or delete a player", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown}
	cmd.AddCommand(e.deletePlayers(),
		e.playerCommand("ban NAME", "End a player's sessions and refuse new ones; their scores stay", ban),
		e.playerCommand("unban NAME", "Lift a ban", unban),
		e.playerCommand("rename NAME NEW", "Change a player's name", rename),
		e.playerCommand("code NAME", "Give a locked-out player a new sign-in code, and drop their password", restore))
	return cmd
}

func (e Env) playerCommand(use, short string, act playerAction) *cobra.Command {
	arguments := len(strings.Fields(use)) - 1
	return &cobra.Command{
		Use: use, Short: short, Args: Args(arguments, arguments),
		RunE: e.moderating(func(ctx context.Context, _ call, m account.Moderator, args []string) error {
			p, err := m.Player(ctx, args[0])
			if err != nil {
				return err
			}
			done, err := act(m, p, args[1:])
			if err == nil {
				e.println(done)
			}
			return err
		}),
	}
}

// outcome picks the sentence for an action that worked, or that had nothing to do.
func outcome(err error, done, already string) (string, error) {
	if errors.Is(err, account.ErrUnchanged) {
		return already + ", so nothing changed.", nil
	}
	return done, err
}

func ban(m account.Moderator, p rules.Player, _ []string) (string, error) {
	return outcome(m.SetBanned(p, true), p.Name+" is banned.", p.Name+" was banned already")
}

func unban(m account.Moderator, p rules.Player, _ []string) (string, error) {
	return outcome(m.SetBanned(p, false), p.Name+" is no longer banned.", p.Name+" was not banned")
}

func rename(m account.Moderator, p rules.Player, args []string) (string, error) {
	name, err := rules.CheckName(args[0], true)
	if err != nil {
		return "", Usage(err)
	}
	return outcome(m.Rename(p, name), fmt.Sprintf("%s is now %s.", p.Name, name), p.Name+" had that name already")
}

func restore(m account.Moderator, p rules.Player, _ []string) (string, error) {
	code, err := m.Restore(p)
	advice := fmt.Sprintf("Give it to %s, who types login and this code. Their old code and password no longer work.", p.Name)
	return wording.Code(code) + "\n" + advice, err
}
