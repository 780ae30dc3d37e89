// Package plain is line mode: lines in and text out, with no escape sequences,
// for scripts and screen readers.
package plain

import (
	"context"
	"errors"
	"io"
	"strings"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
)

type session struct {
	console  *term.Console
	visit    *play.Visit
	watchers int // as last announced
}

// Play runs a visit until the player leaves. It returns nil for that, and
// otherwise what ended it.
func Play(ctx context.Context, console *term.Console, visit *play.Visit) error {
	s := &session{console: console, visit: visit}
	s.say("Welcome to GridMatch.")
	s.say(play.Rules()...)
	s.say("Type ? for help.", visit.Greeting(), "")
	reply := visit.Start(ctx)
	for !reply.Exit {
		if reply.Later != nil {
			reply = reply.Later(ctx)()
			continue
		}
		s.show(ctx, reply)
		var err error
		if reply, err = s.next(ctx); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return reply.Err
}

func (s *session) say(lines ...string) { say(s.console, lines...) }

// say has no error to return: a client that has gone ends the session's context.
func say(w io.Writer, lines ...string) {
	if len(lines) > 0 {
		_, _ = io.WriteString(w, strings.Join(lines, "\n")+"\n")
	}
}

func (s *session) show(ctx context.Context, reply play.Reply) {
	if reply.Err != nil {
		s.say(play.ErrorText(reply.Err))
	}
	s.say(reply.Text...)
	if r := reply.Ended; r != nil {
		r.AwaitPar()
		s.say(position(r.Game.ID, r.Game.Mode, r.Position) + strings.Join(r.Lines(), "\n") + "\n")
	}
	if reply.Board {
		s.visit.AwaitTarget()
		status := s.visit.Status()
		if target := play.TargetText(status.Target); target != "" {
			s.say(target + ".")
		}
		s.say(strings.TrimSuffix(position(status.Game.ID, status.Game.Mode, status.Position), "\n"))
	}
	if reply.Show != nil {
		if err := Show(ctx, s.console, s.visit, reply.Show); err != nil && ctx.Err() == nil {
			s.say(play.ErrorText(err))
		}
	}
}

type typed struct {
	line string
	err  error
}

// next returns the reply to the next line, or to news that comes before it.
func (s *session) next(ctx context.Context) (play.Reply, error) {
	if news := s.news(ctx); news != nil {
		return *news, nil
	}
	prompt := term.Prompt{Text: s.visit.Prompt(), Complete: play.Complete}
	if question := s.visit.Question(); question != nil {
		prompt.Secret, prompt.Complete = question.Secret, nil
	}
	reading, interrupt := context.WithCancel(ctx)
	defer interrupt()
	input := make(chan typed, 1)
	go func() {
		line, err := s.console.ReadLine(reading, prompt)
		input <- typed{line, err}
	}()
	for {
		select {
		case in := <-input:
			if errors.Is(in.err, term.ErrLineTooLong) {
				return play.Reply{Err: in.err}, nil
			} else if in.err != nil {
				return play.Reply{}, in.err
			}
			return s.visit.Do(ctx, in.line), nil
		case <-s.visit.Wake():
			news := s.news(ctx)
			if news == nil {
				continue
			}
			interrupt()
			in := <-input
			if in.err != nil || news.Exit {
				return *news, nil
			}
			// A whole line came in at the same moment. It was not meant for a board that it had not seen.
			if s.show(ctx, *news); news.Board {
				return play.Reply{Err: play.ErrBoardChanged}, nil
			}
			return s.visit.Do(ctx, in.line), nil
		}
	}
}

// news returns nil if nothing has happened that is worth an interruption.
func (s *session) news(ctx context.Context) *play.Reply {
	reply := s.visit.Refresh(ctx)
	if watchers := s.visit.Status().Watchers; watchers != s.watchers {
		s.watchers = watchers
		reply.Text = append(reply.Text, play.WatchersText(watchers)+".")
	}
	if reply.Exit || reply.Board || len(reply.Text) > 0 {
		return &reply
	}
	return nil
}
