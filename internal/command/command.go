// Package command is the command tree that the host and `ssh HOST COMMAND`
// share. The host adds its own commands and flags to it.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
)

// An Env is where a command runs.
type Env struct {
	Console *term.Console
	Caller  account.Caller
	// Hub opens the store, if it is not open yet.
	Hub func(context.Context) (*app.Hub, error)
	// Files is nil over SSH, so that no command can open a path on the server.
	Files Files

	bounds  *bounds
	unsaved bool // Hub is Files.Scratch
}

// Files is what only the host can do.
type Files interface {
	Open(path string) (io.ReadCloser, error)
	// Scratch returns a hub whose games are not kept, for a machine with no store.
	Scratch(context.Context) (*app.Hub, error)
}

// The groups in help.
const (
	playGroup  = "play"
	adminGroup = "admin"
	teachGroup = "teach"
)

// Tree returns the shared commands.
func (e Env) Tree() *cobra.Command {
	root := &cobra.Command{
		Use:   "gridmatch",
		Short: "GridMatch is a puzzle that is played over SSH: clear groups of 3 or more like squares.",
		Args:  cobra.ArbitraryArgs,
		RunE:  HelpOrUnknown,

		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddGroup(
		&cobra.Group{ID: playGroup, Title: "For everyone:"},
		&cobra.Group{ID: teachGroup, Title: "For teachers and admins:"},
		&cobra.Group{ID: adminGroup, Title: "For admins:"})
	for group, commands := range map[string][]*cobra.Command{
		playGroup: {
			plainCommand(e), dailyCommand(e), puzzleCommand(e), duelCommand(e), retryCommand(e), boardCommand(e), joinCommand(e), matchCommand(e),
			whoamiCommand(e), topCommand(e), gamesCommand(e), logCommand(e), replayCommand(e), reviewCommand(e), watchCommand(e),
		},
		teachGroup: {classCommand(e), announceCommand(e), kickCommand(e), whoCommand(e), voidCommand(e)},
		adminGroup: {verifyCommand(e), playerCommand(e)},
	} {
		for _, cmd := range commands {
			cmd.GroupID = group
			root.AddCommand(cmd)
		}
	}
	root.SetHelpCommand(&cobra.Command{Use: "help [COMMAND]", Short: "Show help for a command", GroupID: playGroup, RunE: help})
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return Usage(err) })
	root.SetOut(e.Console)
	root.SetErr(e.Console.Stderr())
	return root
}

// remoteName stands for the program in help and errors over SSH.
const remoteName = "ssh HOST"

// Remote runs an SSH session's command, or the game if it has none, and returns
// the exit status.
func Remote(ctx context.Context, hub *app.Hub, console *term.Console, caller account.Caller, args []string) int {
	e := Env{Console: console, Caller: caller, Hub: func(context.Context) (*app.Hub, error) { return hub, nil }}
	if len(args) == 0 {
		return e.status(e.Play(ctx), "")
	}
	// Cobra's hidden completion commands write to this process's standard error.
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, cobra.ShellCompRequestCmd) }) {
		args = []string{"completion"}
	}
	e.bounds = new(bounds)
	root := e.Tree()
	e.bound(root)
	root.CompletionOptions.DisableDefaultCmd = true
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: remoteName}
	root.Long = root.Short + "\nConnect with no command to play."
	return e.Execute(ctx, root, args)
}

// Execute runs a tree, reports any error, and returns the exit status.
func (e Env) Execute(ctx context.Context, root *cobra.Command, args []string) int {
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	cmd, err := root.ExecuteContextC(ctx)
	return e.status(err, cmd.CommandPath())
}

func (e Env) status(err error, path string) int {
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case misused && fault.HintOf(err) == "":
		err = fault.Hint(err, "run `%s --help`", path)
	}
	if !errors.Is(err, errReported) {
		fault.Print(e.Console.Stderr(), e.forCaller(err))
	}
	if misused {
		return 2
	}
	return 1
}

// forCaller keeps a database's own words, which may name hosts and paths, from strangers.
func (e Env) forCaller(err error) error {
	cause, troubled := rules.TroubleCause(err)
	if troubled && !e.Caller.Host {
		e.Caller.Log.Error("a command failed", "err", err)
		return fault.Hint(errors.New(cause), "try again in a moment")
	}
	return err
}

// errReported is a failure that has been explained already.
var errReported = errors.New("failed")

type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

// Usage marks an error as wrong usage, whose exit status is 2.
func Usage(err error) error { return usageError{err} }

// Args checks how many arguments a command has.
func Args(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		if len(args) < least {
			return Usage(fmt.Errorf("an argument is missing: the form is `%s`", usage))
		}
		if len(args) <= most {
			return nil
		}
		err := Usage(fmt.Errorf("%.40q is one argument too many: the form is `%s`", args[most], usage))
		if cmd.Root().DisplayName() == remoteName && cmd.Flags().NFlag() > 0 {
			return fault.Hint(err, `if a value has a space, put the whole command in quotes too: ssh HOST 'match new --title "Lab 1"'`)
		}
		return err
	}
}

// HelpOrUnknown is the RunE of a command that only groups others.
func HelpOrUnknown(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	err := Usage(fmt.Errorf("unknown command %.40q", args[0]))
	cmd.SuggestionsMinimumDistance = 2
	meant := fault.Close(strings.ToLower(args[0]), slices.Sorted(slices.Values(cmd.SuggestionsFor(args[0]))))
	if meant != "" {
		return fault.Hint(err, "did you mean %s? `%s --help` lists the commands", meant, cmd.CommandPath())
	}
	return err
}

func help(cmd *cobra.Command, args []string) error {
	topic, rest, _ := cmd.Root().Find(args) // the root takes any arguments, so this cannot fail
	topic.InitDefaultHelpFlag()
	return HelpOrUnknown(topic, rest)
}

func (e Env) println(lines ...string) { fmt.Fprintln(e.Console, strings.Join(lines, "\n")) }

// note tells the user something without spoiling the file that the output is going to.
func (e Env) note(format string, args ...any) { fmt.Fprintf(e.Console.Stderr(), format+"\n", args...) }
