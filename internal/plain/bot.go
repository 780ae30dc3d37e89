package plain

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// A botState is the answer to one line. Its fields are promised to programs.
type botState struct {
	Game     string       `json:"game"`
	Mode     gamelog.Mode `json:"mode"`
	Size     string       `json:"size"`
	Board    string       `json:"board"`
	Move     int          `json:"move"`
	Cleared  int          `json:"cleared"`
	Squares  int          `json:"squares"`
	Finished *botEnding   `json:"finished"`
	Messages []string     `json:"messages"`
	Error    *string      `json:"error"`
}

type botEnding struct {
	Game    string `json:"game"`
	Board   string `json:"board"`
	Cleared int    `json:"cleared"`
}

type bot struct {
	console *term.Console
	visit   *play.Visit
	next    botState // what has been gathered for the next answer
}

// PlayJSON is Play for programs. It prints one JSON object at the start and one
// for each line of input, and nothing else.
func PlayJSON(ctx context.Context, console *term.Console, visit *play.Visit) error {
	b := &bot{console: console, visit: visit}
	visit.Narrate(play.Narration{On: true})
	status := visit.Status()
	b.next.Messages = []string{wording.Greeting(status.Player.Name, status.Method)}
	for reply := visit.Start(ctx); ; {
		reply = b.complete(ctx, reply)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		b.answer()
		if reply.Exit {
			return reply.Err
		}
		question := visit.Question()
		line, err := console.ReadLine(ctx, term.Prompt{Quiet: true, Secret: question != nil && question.Secret})
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, term.ErrLineTooLong):
			reply = play.Reply{Err: err}
		case err != nil:
			return err
		default:
			reply = b.do(ctx, line)
		}
	}
}

// do catches up with the news first, which has waited for this answer.
func (b *bot) do(ctx context.Context, line string) (reply play.Reply) {
	term.Await(ctx, b.console, func() {
		news := b.visit.Refresh(ctx)
		b.gather(ctx, news)
		_, isMove := play.ParseMove(line)
		if news.Board && isMove {
			reply.Err = b.visit.Overtaken()
		} else {
			reply = b.visit.Do(ctx, line)
		}
	})
	return reply
}

// complete waits for all that a line has set going, which may be the start of a
// match, and returns its last reply.
func (b *bot) complete(ctx context.Context, reply play.Reply) play.Reply {
	for {
		b.gather(ctx, reply)
		switch {
		case ctx.Err() != nil || reply.Exit:
			return reply
		case reply.Later != nil:
			term.Await(ctx, b.console, func() { reply = reply.Later.Run(ctx)() })
		case b.visit.Status().Waiting:
			reply = b.awaitNews(ctx)
		default:
			return reply
		}
	}
}

func (b *bot) awaitNews(ctx context.Context) play.Reply {
	b.console.SetWatching(true) // a bot that waits is not idle
	defer b.console.SetWatching(false)
	select {
	case <-b.visit.Wake():
		return b.visit.Refresh(ctx)
	case <-ctx.Done():
		return play.Reply{}
	}
}

func (b *bot) gather(ctx context.Context, reply play.Reply) {
	if reply.Err != nil {
		b.next.Error = new(wording.Reason(reply.Err))
	}
	say := func(lines ...string) { b.next.Messages = append(b.next.Messages, lines...) }
	say(reply.Text...)
	if reply.Code != "" {
		say(wording.Code(reply.Code), wording.CodeAdvice)
	}
	b.visit.AwaitPar(ctx, reply)
	r := reply.Ended
	if r != nil {
		b.next.Finished = &botEnding{r.Game.ID.String(), r.Position.Board().String(), r.Game.Cleared}
		say(wording.Result(*r)...)
	}
	say(reply.Then...)
	if reply.Show != nil {
		lines, err := b.printed(ctx, reply.Show)
		say(lines...)
		if err != nil {
			b.next.Error = new(wording.Reason(err))
		}
	}
}

// printed returns the lines that line mode prints for a screen.
func (b *bot) printed(ctx context.Context, screen play.Screen) ([]string, error) {
	_, endless := screen.(play.WatchScreen)
	if endless {
		return nil, errors.New("watch has no end, so it cannot be one answer: run ssh HOST watch PLAYER beside the bot")
	}
	var text strings.Builder
	page := term.New(ctx, term.Client{In: strings.NewReader(""), Out: &text})
	defer page.Close()
	err := Show(ctx, page, b.visit, screen)
	return strings.FieldsFunc(text.String(), func(r rune) bool { return r == '\n' }), err
}

func (b *bot) answer() {
	status, state := b.visit.Status(), b.next
	b.next = botState{}
	game, now := status.Game, status.Position
	if game.ID != 0 {
		state.Game, state.Mode, state.Size = game.ID.String(), game.Mode, game.Size.String()
		state.Board, state.Move, state.Cleared, state.Squares = now.Board().String(), now.Move(), now.Cleared(), now.Squares()
	}
	question := b.visit.Question()
	if question != nil {
		state.Messages = append(state.Messages, strings.TrimSpace(question.Prompt))
	}
	if state.Messages == nil {
		state.Messages = []string{}
	}
	lines := json.NewEncoder(b.console)
	lines.SetEscapeHTML(false)
	_ = lines.Encode(state) // a client that has gone ends the session's context
}
