package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/solver"
)

type solution struct {
	board engine.Board
	solver.Result
}

// Solve returns the command that runs the solver. It is not in the shared tree,
// since it would solve any player's ladder board.
func (e Env) Solve() *cobra.Command {
	var as format
	var budget time.Duration
	cmd := &cobra.Command{
		Use: "solve CODE|-", Short: "Find the best line for a board, or for each board on standard input", Args: Args(1, 1),
		Example: "  gridmatch solve aab/abb/ccc\n  gridmatch solve - --time 200ms --json < boards.txt",
		RunE: func(cmd *cobra.Command, args []string) error {
			if budget <= 0 {
				return Usage(errors.New("--time must be more than 0, such as 500ms or 10s"))
			}
			var input io.Reader = e.Console
			if args[0] != "-" {
				if _, err := engine.ParseBoard(args[0]); err != nil {
					return Usage(err)
				}
				input = strings.NewReader(args[0])
			}
			var failure error
			err := report[solution, solutionRecord]{record: newSolutionRecord, text: solutionLines, empty: "There were no boards to solve."}.
				print(e.Console, as, solutions(cmd.Context(), input, budget, func(err error) {
					fault.Print(e.Console.Stderr(), err)
					failure = errReported
				}))
			return errors.Join(err, failure)
		},
	}
	cmd.Flags().DurationVar(&budget, "time", time.Second, "the most time `D` for each board, on one core")
	cmd.Flags().BoolVar(&as.json, "json", false, "print one JSON array")
	return cmd
}

// solutions goes on past a bad line, so that one does not waste the rest.
func solutions(ctx context.Context, input io.Reader, budget time.Duration, bad func(error)) iter.Seq2[[]solution, error] {
	return func(yield func([]solution, error) bool) {
		lines := bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
		for number := 1; lines.Scan() && ctx.Err() == nil; number++ {
			fields := strings.Fields(lines.Text())
			if len(fields) == 0 {
				continue
			}
			board, err := engine.ParseBoard(fields[0])
			if err != nil {
				bad(&gamelog.LineError{Line: number, Cause: err})
			} else if !yield([]solution{{board, solver.Solve(ctx, board, budget)}}, nil) {
				return
			}
		}
		if err := errors.Join(lines.Err(), context.Cause(ctx)); err != nil {
			bad(err)
		}
	}
}

func (s solution) moves() (moves []string) {
	for _, at := range s.Moves {
		moves = append(moves, at.String())
	}
	return moves
}

type solutionRecord struct {
	Board   string   `json:"board"`
	Cleared int      `json:"cleared"`
	Squares int      `json:"squares"`
	Proven  bool     `json:"proven"`
	Moves   []string `json:"moves"`
}

func newSolutionRecord(s solution) solutionRecord {
	return solutionRecord{
		Board: s.board.String(), Cleared: s.Cleared, Squares: s.board.Count(), Proven: s.Proven,
		Moves: append([]string{}, s.moves()...),
	}
}

func solutionLines(page []solution, _ bool) []string {
	s := page[0]
	return []string{fmt.Sprintf("%s\t%d\t%d\t%t\t%s", s.board, s.Cleared, s.board.Count(), s.Proven, strings.Join(s.moves(), " "))}
}
