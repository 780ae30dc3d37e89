package command

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/fault"
)

// usualMemory covers a command that prints a page of rows at a time.
const usualMemory = 1 * budget.MiB

// mostMemory is what the commands that hold more can need, for their largest input.
var mostMemory = map[string]int{
	"replay":        12 * budget.MiB,
	"review":        8 * budget.MiB,
	"verify":        8 * budget.MiB,
	"log":           4 * budget.MiB,
	"match show":    8 * budget.MiB,
	"class show":    8 * budget.MiB,
	"class code":    8 * budget.MiB,
	"class marks":   24 * budget.MiB,
	"class cards":   40 * budget.MiB,
	"class import":  40 * budget.MiB,
	"player list":   16 * budget.MiB,
	"player delete": 16 * budget.MiB,
	"void":          16 * budget.MiB,
}

// An admin's command may have every game to go through.
const longestCommand, longestForAdmin = 5 * time.Minute, 2 * time.Hour

var errTooLong = fault.Hint(errors.New("the command has run for longer than the server allows"),
	"send its output to a file, or ask for less at a time")

// bounds are the memory and time of one command over SSH. A nil *bounds is no
// limit, for a command that has a process to itself.
type bounds struct {
	memory *budget.Hold
	timer  *time.Timer
}

// bound makes every command in a tree wait for its memory, and stop at the time limit.
func (e Env) bound(cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		e.bound(child)
	}
	run := cmd.RunE
	if run == nil {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := strings.TrimPrefix(cmd.CommandPath(), cmd.Root().CommandPath()+" ")
		return e.within(cmd.Context(), cmp.Or(mostMemory[name], usualMemory), func(ctx context.Context) error {
			cmd.SetContext(ctx)
			return run(cmd, args)
		})
	}
}

func (e Env) within(ctx context.Context, bytes int, run func(context.Context) error) error {
	memory, err := e.Caller.Memory.Take(ctx, bytes)
	if err != nil {
		return err
	}
	defer memory.Release()

	limit := longestCommand
	if e.Caller.Admin {
		limit = longestForAdmin
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(limit, func() {
		stop(errTooLong)
		e.Console.WriteUntil(ctx)
	})
	defer timer.Stop()

	*e.bounds = bounds{memory, timer}
	err = run(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errTooLong) {
		return errTooLong
	}
	return err
}

// need gives back the memory that a command has found it can do without.
func (b *bounds) need(bytes int) {
	if b != nil {
		b.memory.Shrink(bytes)
	}
}

// lift is for a command that becomes a visit, which has the limits of a session instead.
func (b *bounds) lift() {
	if b != nil {
		b.timer.Stop()
		b.memory.Release()
	}
}
