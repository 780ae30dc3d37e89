package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/command"
)

func version() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Show the version, and the commit that it was built from", Args: command.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), thisBuild())
			return err
		},
	}
}

// A build is what Go recorded about the source of this binary.
type build struct{ version, commit, date string }

func (b build) String() string {
	return fmt.Sprintf("gridmatch %s\ncommit %s\n%s %s/%s\n", b.version, b.commit, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func thisBuild() build {
	// `go run` and -buildvcs=false record no commit.
	b := build{version: "(devel)", commit: "unknown: build in a git clone, with -buildvcs=true"}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	if info.Main.Version != "" {
		b.version = info.Main.Version // ends in +dirty if files had been changed
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.commit = setting.Value
		case "vcs.time":
			b.date, _, _ = strings.Cut(setting.Value, "T")
		}
	}
	return b
}
