package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/gridmatch/internal/command"
)

// man writes gridmatch(1) for the package, from the same tree as --help.
func man() *cobra.Command {
	return &cobra.Command{
		Use: "man", Hidden: true, Args: command.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), manual(cmd.Root()))
			return err
		},
	}
}

const manHead = `.TH GRIDMATCH 1 "%s" "GridMatch"
.nh
.ad l
.SH NAME
gridmatch \- a puzzle served over SSH
.SH SYNOPSIS
\fBgridmatch\fR \fICOMMAND\fR [\fIFLAGS\fR]
.br
\fBssh\fR \fIHOST\fR [\fICOMMAND\fR [\fIFLAGS\fR]]
.SH DESCRIPTION
%s
Connect with no command to play.
On the host the caller is an admin, and the commands work beside a running server.
.SH OPTIONS
Every command on the host takes these.
`

const manTail = `.SH ENVIRONMENT
Each flag of \fBserve\fR has a variable, such as \fBGRIDMATCH_MAX_SESSIONS\fR for \fB\-\-max\-sessions\fR.
The other commands read those for \fB\-\-data\fR, \fB\-\-database\fR and \fB\-\-host\-keys\fR.
.SH FILES
.TP
.I /etc/default/gridmatch
The service's variables, which commands run by root or by the service's user read too.
.TP
.I /var/lib/gridmatch
The service's data folder.
.TP
.I /var/backups/gridmatch
The daily backups.
.TP
.I /usr/share/gridmatch/drop\-ins
Additions to the systemd units.
.SH EXIT STATUS
0 for success, 1 for a failure, 2 for wrong usage.
.SH SEE ALSO
.BR ssh (1),
.I /usr/share/doc/gridmatch/deploy.md
`

func manual(root *cobra.Command) string {
	var page strings.Builder
	fmt.Fprintf(&page, manHead, thisBuild().date, roff(root.Short))
	manFlags(&page, root.PersistentFlags())
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, ".SH COMMANDS %s\n", strings.ToUpper(strings.TrimSuffix(group.Title, ":")))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				manCommand(&page, cmd)
			}
		}
	}
	return page.String() + manTail
}

func manCommand(page *strings.Builder, cmd *cobra.Command) {
	if cmd.Hidden {
		return
	}
	// Cobra's own help for each shell is pages of set-up, which the package has done.
	if cmd.Name() == "completion" {
		page.WriteString(".SS gridmatch completion bash|fish|powershell|zsh\nPrint the completion script for a shell.\n")
		return
	}
	fmt.Fprintf(page, ".SS %s\n%s\n", roff(cmd.Parent().CommandPath()+" "+cmd.Use), roff(cmp.Or(cmd.Long, cmd.Short+".")))
	manFlags(page, cmd.LocalFlags())
	for _, sub := range cmd.Commands() {
		manCommand(page, sub)
	}
}

func manFlags(page *strings.Builder, flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		switch flag.DefValue {
		case "", "0", "false", "[]":
		default:
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff("--"+flag.Name), roff(value), roff(usage))
	})
}

// roff keeps text from being read as markup, and a flag's hyphens fit to paste.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "`", `\(ga`, "'", `\(aq`, "\n", "\n\\&").Replace(text)
}
