package command

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/check"
	"example.org/gridmatch/internal/fault"
)

// Check returns the command that marks students' own programs. It is not in the
// shared tree, since the server must never run a program.
func (e Env) Check() *cobra.Command {
	var as format
	cmd := &cobra.Command{
		Use: "check PROGRAM...", Short: "Mark students' own GridMatch programs out of 55", Args: Args(1, math.MaxInt),
		Long: "Mark students' own GridMatch programs out of 55, by typing at each on a terminal.\n" +
			"A PROGRAM is a compiled program, or a command in quotes. It runs with your rights, and can do whatever you can.",
		Example: "  gridmatch check ./a.out\n  gridmatch check 'java GridMatch'\n  gridmatch check --csv handed-in/*/a.out > marks.csv",
		RunE: func(cmd *cobra.Command, programs []string) error {
			if err := check.Available(); err != nil {
				return fault.Hint(err, "run it on Linux or macOS, or on Windows inside WSL")
			}
			return e.check(cmd.Context(), as, programs)
		},
	}
	as.flags(cmd)
	return cmd
}

func (e Env) check(ctx context.Context, as format, programs []string) error {
	bar := e.Progress("programs")
	results := check.All(ctx, programs, func(done int) { bar.Show(done, len(programs)) })
	bar.Clear()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := report[check.Result, checkRecord]{record: newCheckRecord, text: checkLines}.print(e.Console, as, onePage(results))
	if err != nil {
		return err
	}
	for _, result := range results {
		if result.Err != nil {
			fault.Print(e.Console.Stderr(), fmt.Errorf("%s was not marked: %w", result.Program, result.Err))
			err = errReported
		}
	}
	return err
}

type checkRecord struct {
	Program   string  `json:"program"`
	Score     *int    `json:"score"`
	Moves     *int    `json:"moves"`
	UndoLimit *int    `json:"undo_limit"`
	Finish    *int    `json:"finish"`
	Problem   *string `json:"problem"`
}

func newCheckRecord(r check.Result) checkRecord {
	points := func(parts ...check.Part) *int {
		points, tried := r.Points(parts...)
		return given(tried, points)
	}
	return checkRecord{
		Program: fault.Printable(r.Program), Score: given(r.Err == nil, r.Score()),
		Moves: points(check.Moves, check.Undo), UndoLimit: points(check.UndoLimit), Finish: points(check.Finish),
		Problem: optional(r.Problem()),
	}
}

// checkLines ends a class's reports with a list of its marks.
func checkLines(results []check.Result, _ bool) (lines []string) {
	marks := []string{"Score  Program"}
	for _, r := range results {
		score := "-"
		if r.Err == nil {
			score = strconv.Itoa(r.Score())
			lines = append(append(lines, r.Report()...), "")
		}
		marks = append(marks, fmt.Sprintf("%5s  %s", score, fault.Printable(r.Program)))
	}
	if len(results) == 1 {
		return lines[:max(len(lines)-1, 0)]
	}
	return append(lines, marks...)
}
