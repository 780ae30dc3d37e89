package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// A selection is the flags of a command that acts on every player who matches a pattern.
type selection struct {
	since string
	sure  bool
}

func (s *selection) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.since, "since", "", "with a pattern, only players who were new on the date `D` or later")
	cmd.Flags().BoolVar(&s.sure, "yes", false, "do not ask first")
}

// choose returns the players who match. It lists those that a pattern has found.
func (e Env) choose(ctx context.Context, c call, m account.Moderator, s selection, text string) (account.Selection, error) {
	since, err := parseFlag("since", s.since, dayStart(c.Clock))
	if err != nil {
		return account.Selection{}, err
	}
	found, err := m.Select(ctx, text, since)
	if err == nil && found.ByPattern {
		lines := []string{fmt.Sprintf("The pattern matches %s:", wording.Count(len(found.Players), "player"))}
		for _, p := range found.Players {
			lines = append(lines, "  "+p.Name)
		}
		e.println(lines...)
	}
	if found.LeftOut > 0 {
		e.println(fmt.Sprintf("Left out %s, since a pattern never matches a student or a teacher.", wording.Count(found.LeftOut, "player")))
	}
	return found, err
}

// subject returns one player's name, or how many there are.
func subject(players []rules.Player) string {
	if len(players) == 1 {
		return players[0].Name
	}
	return wording.Count(len(players), "player")
}

func (e Env) confirm(ctx context.Context, question string) bool {
	answer, err := e.Console.ReadLine(ctx, term.Prompt{Text: question})
	return err == nil && prompt.IsYes(answer)
}

func notConfirmed(outcome string) error {
	return fault.Hint(errors.New(outcome), "answer yes, or pass --yes in a script")
}

// manyToErase is how many players take long enough for a silence to look like a fault.
const manyToErase = 100

// showErasing draws a bar. With no terminal to draw it on, it says that a long job has begun.
func (e Env) showErasing(bar *Progress) func(done, total int) {
	return func(done, total int) {
		if done == 0 && total >= manyToErase && !e.Console.StderrIsTerminal() {
			e.note("Erasing %d players and their games. This can take a while.", total)
		}
		bar.Show(done, total)
	}
}

func deletePlayersCommand(e Env) *cobra.Command {
	var flags selection
	cmd := &cobra.Command{
		Use: "delete NAME|PATTERN", Short: "Erase a player and all of their games, or every player who matches", Args: Args(1, mostNameWords),
		RunE: e.moderating(func(ctx context.Context, c call, m account.Moderator, args []string) error {
			found, err := e.choose(ctx, c, m, flags, strings.Join(args, " "))
			if err != nil {
				return err
			}
			players := found.Players
			if !flags.sure && !e.confirm(ctx, fmt.Sprintf("Erase %s and all of their games and marks, for good? (yes/no) ", subject(players))) {
				return notConfirmed("nothing was deleted")
			}
			bar := e.Progress("players")
			err = m.Erase(players, e.showErasing(bar))
			bar.Clear()
			if err != nil {
				return err
			}
			if len(players) == 1 {
				e.println(subject(players) + " is deleted.")
			} else {
				e.println(subject(players) + " are deleted.")
			}
			return nil
		}),
	}
	flags.flags(cmd)
	return cmd
}

func voidCommand(e Env) *cobra.Command {
	var flags selection
	var player once
	var undo bool
	cmd := &cobra.Command{
		Use: "void ID|PATTERN", Short: "Take a game off the leaderboards, or all the games of the players who match", Args: Args(0, 1),
		RunE: e.supervising(func(ctx context.Context, c call, m account.Moderator, args []string) error {
			switch {
			case len(args) == 0 && player != "":
				return e.voidPlayers(ctx, c, m, flags, string(player), !undo)
			case len(args) == 0 || player != "":
				return Usage(errors.New("give a game's ID, a pattern of players' names, or --player"))
			case strings.ContainsAny(args[0], "*?"):
				return e.voidPlayers(ctx, c, m, flags, args[0], !undo)
			}
			return e.voidGame(ctx, c, m, args[0], !undo)
		}),
	}
	flags.flags(cmd)
	cmd.Flags().Var(&player, "player", "all the games of `P`: a name, or a pattern")
	cmd.Flags().BoolVar(&undo, "undo", false, "put the games back")
	return cmd
}

func voidness(void bool) string {
	if void {
		return "void"
	}
	return "no longer void"
}

func (e Env) voidGame(ctx context.Context, c call, m account.Moderator, arg string, void bool) error {
	id, err := parseID(arg)
	if err != nil {
		return err
	}
	game, err := c.Queries.Game(ctx, c.viewer, rules.VoidGame, id)
	if err != nil {
		return err
	}
	which, already := fmt.Sprintf("Game %s, by %s,", id, game.Name), " was not void"
	if void {
		already = " was void already"
	}
	done, err := outcome(m.SetVoid(game, void), which+" is "+voidness(void)+".", which+already)
	if err != nil {
		return err
	}
	e.println(done)
	if void && !game.Void && game.Match.Code != 0 {
		if held, err := c.Matches.Find(ctx, c.viewer, game.Match.Code); err == nil && held.Class != 0 {
			e.println(fmt.Sprintf("Their mark for %q is now 0. `void --undo %s` takes that back.", held.Column(), id))
		}
	}
	return nil
}

func (e Env) voidPlayers(ctx context.Context, c call, m account.Moderator, flags selection, names string, void bool) error {
	if !c.viewer.Admin {
		return fault.Hint(errors.New("voiding all of a player's games is for admins only"), "give one game's ID: `games --player` lists them")
	}
	found, err := e.choose(ctx, c, m, flags, names)
	if err != nil {
		return err
	}
	players, which := found.Players, "every game"
	if found.ByPattern && !void {
		which = "every game that a pattern voided"
	}
	if !flags.sure && !e.confirm(ctx, fmt.Sprintf("Mark %s by %s as %s? (yes/no) ", which, subject(players), voidness(void))) {
		return notConfirmed("nothing changed")
	}
	games, err := m.SetAllVoid(found, void)
	if err != nil {
		return err
	}
	if games == 0 {
		e.println("There was no game to mark, so nothing changed.")
	} else {
		e.println(fmt.Sprintf("Marked %s by %s as %s.", wording.Count(games, "game"), subject(players), voidness(void)))
	}
	return nil
}
