package sshapp

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"charm.land/ssh"
	"github.com/kballard/go-shellquote"

	"example.org/gridmatch/internal/admit"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/term"
)

const (
	exitFailure = 1
	exitUsage   = 2

	longestCommand = 4096
	longestLogged  = 80 // characters of a client's text
)

// begin gives a session its log, and ends it with its exit status.
func (s *Server) begin(next ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		ch, began := channelOf(session), time.Now()
		defer close(ch.done)
		ch.log = s.config.Log.With("session", s.lastID.Add(1), "addr", ch.conn.source().String())
		next(session)
		ch.conn.awaitProof(ch.ctx, began)
		_ = session.Exit(ch.status) // the client may have gone
	}
}

// admit runs a session if the limits have room for it.
func (s *Server) admit(next ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		ch := channelOf(session)
		if s.ctx.Err() != nil {
			ch.fail(exitFailure, context.Cause(s.ctx))
			return
		}
		leave, err := ch.conn.allowed.Start()
		if err != nil {
			s.turnAway(ch, err)
			return
		}
		end, open := s.lobby.startSession(ch.conn)
		defer end()
		defer leave() // first, so that there is room as soon as Sessions says so
		if open {
			next(session)
		}
	}
}

func (s *Server) turnAway(ch *channel, err error) {
	refusal := Refusal(admit.Limit(err))
	ch.fail(exitFailure, err)
	s.config.Refused(refusal)
	ch.log.Warn("refused a session", "limit", refusal)
}

// logged records who came, and when they left.
func (s *Server) logged(next ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		ch, began := channelOf(session), time.Now()
		ch.log.Info("connected", "user", loggable(session.User()), "key", ch.conn.provedKey,
			"client", loggable(session.Context().ClientVersion()))
		next(session)
		ch.log.Info("disconnected", "status", ch.status, "after", time.Since(began).Round(time.Millisecond))
	}
}

// survive makes a panic the end of one session.
func (s *Server) survive(next ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		ch := channelOf(session)
		defer func() {
			value := recover()
			if value != nil {
				ch.panicked(fault.PanicReport(value))
				ch.fail(exitFailure, term.ErrPanic)
			}
		}()
		next(session)
	}
}

// handle is the end of the chain.
func (s *Server) handle(ssh.Handler) ssh.Handler {
	return func(session ssh.Session) {
		ch := channelOf(session)
		args, err := splitCommand(session.RawCommand())
		if err != nil {
			ch.fail(exitUsage, err)
			return
		}
		c := ch.conn
		admin := s.admins.find(c.provedKey).listed
		if admin {
			go func() {
				if s.admins.outlast(ch.ctx, c.provedKey) {
					ch.end(errNoLongerAdmin)
				}
			}()
		}
		status := s.config.Handle(ch.ctx, Session{
			Console: ch.console, User: session.User(), Key: c.provedKey, Admin: admin, Args: args, Log: ch.log,
			Newcomers: &c.allowed.Newcomers, Memory: c.allowed.Memory,
		})
		if ch.status == 0 { // or a model panicked, whatever the handler made of that
			ch.status = status
		}
	}
}

// splitCommand stands in for wish's Command, which hides its errors and drops
// empty words.
func splitCommand(line string) ([]string, error) {
	if len(line) > longestCommand {
		return nil, fmt.Errorf("the command is longer than %d bytes", longestCommand)
	}
	args, err := shellquote.Split(line)
	if err != nil {
		return nil, fault.Hint(errors.New("the command ends inside a quote, or with a backslash"),
			"your shell takes off one layer of quotes, and the server another")
	}
	if startsMosh(args) {
		return nil, fault.Hint(errors.New("mosh is not supported"), "connect with ssh instead")
	}
	return args, nil
}

// startsMosh recognises the command that mosh sends, which may follow another.
func startsMosh(args []string) bool {
	for i := 1; i < len(args); i++ {
		if args[i] == "new" && path.Base(args[i-1]) == "mosh-server" {
			return true
		}
	}
	return false
}

func (ch *channel) fail(status int, err error) {
	ch.status = status
	fault.Print(ch.console.Stderr(), err)
}

func (ch *channel) panicked(report string) {
	ch.status = exitFailure
	ch.log.Error("a session panicked", "panic", report)
}

// loggable returns the start of a client's text, with nothing in it that a
// terminal would obey.
func loggable(text string) string {
	return fault.Printable(fmt.Sprintf("%.*s", longestLogged, text))
}
