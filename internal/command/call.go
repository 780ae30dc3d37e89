package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/plain"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A call is one run of a command that uses the store: the services, and who is asking.
type call struct {
	*app.Hub
	session *account.Session
	viewer  rules.Viewer
}

// A runFunc is what cobra runs.
type runFunc = func(*cobra.Command, []string) error

func (e Env) signIn(ctx context.Context) (c call, err error) {
	c.Hub, err = e.Hub(ctx)
	if err != nil {
		return c, err
	}
	c.session, err = c.Accounts.Identify(ctx, e.Caller)
	if err != nil {
		return c, err
	}
	if !e.Caller.Host {
		// An admin who looks at a match early loses their rank in it, which only a stored player can.
		c.session.ReserveName(ctx)
	}
	c.viewer, err = c.session.Viewer(ctx)
	return c, err
}

// signedIn makes a command that anyone may run.
func (e Env) signedIn(run func(ctx context.Context, c call, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		c, err := e.signIn(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, args)
	}
}

// A moderatorFunc is the body of a command that acts on other players.
type moderatorFunc = func(ctx context.Context, c call, m account.Moderator, args []string) error

// moderating makes a command for admins.
func (e Env) moderating(run moderatorFunc) runFunc {
	return e.forStaff((*account.Session).Moderator, adminsOnly, run)
}

// supervising makes a command for admins, and for teachers over their own students.
func (e Env) supervising(run moderatorFunc) runFunc {
	return e.forStaff((*account.Session).Supervisor, adminsOnly+", and for teachers with their own students", run)
}

func (e Env) forStaff(authority func(*account.Session, context.Context) (account.Moderator, error), forWhom string, run moderatorFunc) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		c, err := e.signIn(cmd.Context())
		if err != nil {
			return err
		}
		m, err := authority(c.session, cmd.Context())
		if errors.Is(err, account.ErrNotAdmin) {
			return refusal(cmd, forWhom)
		}
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, m, args)
	}
}

const adminsOnly = "admins only"

func refusal(cmd *cobra.Command, forWhom string) error {
	name := strings.TrimPrefix(cmd.CommandPath(), cmd.Root().CommandPath()+" ")
	return fault.Hint(fmt.Errorf("%s is for %s", name, forWhom), "`whoami` shows which key you signed in with; %s", wording.OtherKeyAdvice)
}

// output says how tables are to be laid out.
func (e Env) output() wording.Output { return plain.Output(e.Console) }
