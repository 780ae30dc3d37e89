// Package plain is line mode: lines in and text out, with no escape sequences,
// for scripts and screen readers.
package plain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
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
	s.say(wording.Rules()...)
	status := visit.Status()
	s.say("Type ? for help.", wording.Greeting(status.Player.Name, status.Method), "")
	visit.Narrate(play.Narration{On: true, Output: Output(console)})
	reply := visit.Start(ctx)
	for !reply.Exit {
		if reply.Later != nil {
			term.Await(ctx, console, func() { reply = reply.Later.Run(ctx)() })
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			continue
		}
		s.show(ctx, reply)
		var err error
		reply, err = s.next(ctx)
		if errors.Is(err, io.EOF) {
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
		s.say(wording.Error(reply.Err))
	}
	s.say(reply.Text...)
	if reply.Code != "" {
		s.say(wording.Code(reply.Code), wording.CodeAdvice)
	}
	s.visit.AwaitPar(ctx, reply)
	r := reply.Ended
	if r != nil {
		s.say(position(r.Game.ID, r.Game.Mode, r.Position) + strings.Join(wording.Result(*r), "\n") + "\n")
	}
	s.say(reply.Then...)
	if reply.Board {
		status := s.visit.Status()
		if status.Target.Solved {
			s.say(wording.Target(status.Target) + ".")
		}
		earlier := status.Pace.Game
		if earlier.ID != 0 {
			s.say(fmt.Sprintf("%s had cleared %d after as much time.", wording.Whose(earlier, status.Player.ID), status.Pace.Cleared))
		}
		s.say(strings.TrimSuffix(position(status.Game.ID, status.Game.Mode, status.Position), "\n"))
	}
	if reply.Show != nil {
		if err := Show(ctx, s.console, s.visit, reply.Show); err != nil && ctx.Err() == nil {
			s.say(wording.Error(err))
		}
	}
}

type typed struct {
	line     string
	err      error
	panicked string
}

// readLine reads on a goroutine of its own, so that news can interrupt it. Call
// take on the result, which raises any panic where the session can survive it.
func (s *session) readLine(ctx context.Context, prompt term.Prompt) <-chan typed {
	input := make(chan typed, 1)
	go func() {
		var in typed
		defer func() {
			if value := recover(); value != nil {
				in.panicked = fault.PanicReport(value)
			}
			input <- in
		}()
		in.line, in.err = s.console.ReadLine(ctx, prompt)
	}()
	return input
}

func (in typed) take() (string, error) {
	if in.panicked != "" {
		panic(in.panicked)
	}
	return in.line, in.err
}

// next returns the reply to the next line, or to news that comes before it.
func (s *session) next(ctx context.Context) (play.Reply, error) {
	news := s.news(ctx)
	if news != nil {
		return *news, nil
	}
	s.console.SetWatching(s.visit.InLobby()) // waiting for a match is not being idle
	prompt := term.Prompt{Text: s.visit.Prompt(), Complete: play.Complete}
	question := s.visit.Question()
	if question != nil {
		prompt.Secret, prompt.Complete = question.Secret, nil
	}
	reading, interrupt := context.WithCancel(ctx)
	defer interrupt()
	input := s.readLine(reading, prompt)
	for {
		select {
		case in := <-input:
			line, err := in.take()
			if errors.Is(err, term.ErrLineTooLong) {
				return play.Reply{Err: err}, nil
			} else if err != nil {
				return play.Reply{}, err
			}
			return s.do(ctx, line), nil
		case <-s.visit.Wake():
			news := s.news(ctx)
			if news == nil {
				continue
			}
			interrupt()
			line, err := (<-input).take()
			if err != nil || news.Exit {
				return *news, nil
			}
			// A whole line came in at the same moment. It was not meant for a board that it had not seen.
			s.show(ctx, *news)
			if news.Board {
				return play.Reply{Err: s.visit.Overtaken()}, nil
			}
			return s.do(ctx, line), nil
		}
	}
}

// do lets a player leave even while their line is waiting for the database.
func (s *session) do(ctx context.Context, line string) (reply play.Reply) {
	term.Await(ctx, s.console, func() { reply = s.visit.Do(ctx, line) })
	if reply.Unsaved {
		reply.Text = append(reply.Text, wording.Dropped(term.DropTypeahead(s.console))...)
	}
	return reply
}

// news returns nil if nothing has happened that is worth an interruption.
func (s *session) news(ctx context.Context) *play.Reply {
	reply := s.visit.Refresh(ctx)
	watchers := s.visit.Status().Watchers
	if watchers != s.watchers {
		s.watchers = watchers
		reply.Text = append(reply.Text, wording.Watchers(watchers)+".")
	}
	if reply.Exit || reply.Board || reply.Code != "" || reply.Err != nil || len(reply.Text)+len(reply.Then) > 0 {
		return &reply
	}
	return nil
}
