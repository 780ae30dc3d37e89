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

func playerCommand(e Env) *cobra.Command {
	cmd := &cobra.Command{Use: "player", Short: "List players, or ban, rename, restore or delete one", Args: cobra.ArbitraryArgs, RunE: HelpOrUnknown}
	cmd.AddCommand(listPlayersCommand(e), deletePlayersCommand(e), renamePlayerCommand(e),
		e.playerCommand(e.moderating, "ban NAME", "End a player's sessions and refuse new ones; their scores stay", ban),
		e.playerCommand(e.moderating, "unban NAME", "Lift a ban", unban),
		e.playerCommand(e.supervising, "unlock NAME", "Let a player change their own name again", unlock),
		e.playerCommand(e.moderating, "code NAME", "Give a player a new sign-in code, end their sessions, and drop their password and keys", restore))
	return cmd
}

func (e Env) playerCommand(allow func(moderatorFunc) runFunc, use, short string, act playerAction) *cobra.Command {
	after := len(strings.Fields(use)) - 2 // the arguments that follow the name
	return &cobra.Command{
		Use: use, Short: short, Args: Args(1+after, mostNameWords+after),
		RunE: allow(func(ctx context.Context, _ call, m account.Moderator, args []string) error {
			name, rest := args[:len(args)-after], args[len(args)-after:]
			p, err := m.Player(ctx, strings.Join(name, " "))
			if err != nil {
				return err
			}
			done, err := act(m, p, rest)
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

func renamePlayerCommand(e Env) *cobra.Command {
	var lock bool
	cmd := e.playerCommand(e.supervising, "rename NAME NEW", "Change a player's name", func(m account.Moderator, p rules.Player, args []string) (string, error) {
		name, err := rules.CheckName(args[0], m.Viewer().Admin)
		if err != nil {
			return "", Usage(err)
		}
		done := fmt.Sprintf("%s is now %s.", p.Name, name)
		if lock {
			done += fmt.Sprintf(" They cannot change it until `player unlock %s`.", name)
		}
		return outcome(m.Rename(p, name, lock), done, p.Name+" had that name already")
	})
	cmd.Flags().BoolVar(&lock, "lock", false, "stop the player from changing it again")
	return cmd
}

func unlock(m account.Moderator, p rules.Player, _ []string) (string, error) {
	return outcome(m.Unlock(p), p.Name+" can change their name again.", p.Name+"'s name was not locked")
}

func restore(m account.Moderator, p rules.Player, _ []string) (string, error) {
	code, err := m.Restore(p)
	advice := fmt.Sprintf("Give it to %s, who types login and this code. Their sessions have ended, and their old code, password and keys no longer work.", p.Name)
	return wording.Code(code) + "\n" + advice, err
}
