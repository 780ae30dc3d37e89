package command

import (
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/prompt"
)

// openingCommand makes a command of a word of the prompt, so that shared text can lead straight to a board.
func openingCommand(e Env, use, short string, args cobra.PositionalArgs) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: args,
		RunE: func(cmd *cobra.Command, args []string) error {
			line := cmd.Name() + " " + strings.Join(args, " ")
			hub, err := e.Hub(cmd.Context())
			if err != nil {
				return err
			}
			return e.play(cmd.Context(), e.frontEnd(), prompt.Parse(line, event.Ask{}, hub.Clock))
		},
	}
}

func dailyCommand(e Env) *cobra.Command {
	return openingCommand(e, "daily [SIZE] [DATE]", "Play today's daily board, or practise a past one", Args(0, 2))
}

func duelCommand(e Env) *cobra.Command {
	return openingCommand(e, "duel [LEVEL]", "Race a person now, or else the computer", Args(0, 1))
}

func puzzleCommand(e Env) *cobra.Command {
	return openingCommand(e, "puzzle [rated]", "Clear every square of a small position, in one try", Args(0, 1))
}

func retryCommand(e Env) *cobra.Command {
	return openingCommand(e, "retry ID", "Play a finished game's board, against that game", Args(1, 1))
}

func boardCommand(e Env) *cobra.Command {
	return openingCommand(e, "board CODE", "Practise any board, such as aab/abb/ccc", Args(1, 1))
}
