package plain

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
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
	Match    *string      `json:"match"`
	Rating   *int         `json:"rating"`
}

type botEnding struct {
	Game    string `json:"game"`
	Board   string `json:"board"`
	Cleared int    `json:"cleared"`
	Solved  *bool  `json:"solved"`
}

// A bot is the front end for programs.
type bot struct {
	printer
	reader
	next botState // what has been gathered for the next answer
}

// PlayJSON is Play for programs. It prints one JSON object at the start and one
// for each line of input, and nothing else.
func PlayJSON(console *term.Console, visit *play.Visit) error {
	b := &bot{printer: printer{visit: visit}, reader: newReader(console, visit)}
	defer b.interrupt()
	status := visit.Status()
	b.say(wording.Greeting(status.Player.Name, status.Method))
	return visit.Run(b, visit.Start(nil))
}

// Listen answers a line once all that it set going has ended, which may be the
// wait for a match. Any news after that keeps for the next answer.
func (b *bot) Listen() <-chan play.Input {
	if b.reading == nil {
		status := b.visit.Status()
		b.console.SetWatching(status.Waiting) // a bot that waits is not idle
		if status.Working || status.Waiting {
			return nil
		}
		b.answer()
	}
	return b.read(term.Prompt{Quiet: true, Secret: b.visit.Asking().IsSecret()})
}

func (b *bot) say(lines ...string) { b.next.Messages = append(b.next.Messages, lines...) }

// Show gathers events for the next answer.
func (b *bot) Show(events []event.Event) {
	b.visit.AwaitPar(events)
	for _, e := range events {
		switch e := e.(type) {
		case event.Refused:
			b.refuse(e.Err)
		case event.Finished:
			r := e.Result
			b.next.Finished = &botEnding{r.Game.ID.String(), r.Position.Board().String(), r.Game.Cleared, nil}
			b.say(wording.Result(*r)...)
		case event.PuzzleEnded:
			status := b.visit.Status()
			b.next.Finished = &botEnding{status.Game.ID.String(), status.Position.Board().String(), status.Game.Cleared, new(e.Result.Solved())}
			b.say(b.tell(e)...)
		case event.WatchScreen:
			b.refuse(errors.New("watch has no end, so it cannot be one answer: run ssh HOST watch PLAYER beside the bot"))
		case event.Screen:
			var text strings.Builder
			b.refuse(b.print(&text, e))
			b.say(strings.FieldsFunc(text.String(), func(r rune) bool { return r == '\n' })...)
		case event.Left:
			b.refuse(e.Err)
			b.answer()
		default:
			b.say(b.tell(e)...)
		}
	}
	if event.Has[event.Board](events) {
		b.say(b.rivals()...)
	}
}

func (b *bot) refuse(err error) {
	if err != nil {
		b.next.Error = new(wording.Reason(err))
	}
}

func (b *bot) answer() {
	if ask := b.visit.Asking(); ask.IsQuestion() {
		b.say(strings.TrimSpace(prompt.Text(ask)))
	}
	status, state := b.visit.Status(), b.next
	b.next = botState{}
	if game, now := status.Game, status.Position; game.ID != 0 {
		state.Game, state.Mode, state.Size = game.ID.String(), game.Mode, game.Size.String()
		state.Board, state.Move, state.Cleared, state.Squares = now.Board().String(), now.Move(), now.Cleared(), now.Squares()
	}
	if status.Game.Rules().InMatch && status.Match != 0 {
		state.Match = new(status.Match.String())
	}
	if status.Puzzle != nil {
		state.Rating = &status.Puzzle.Rating.Points
	}
	state.write(b.console)
}

func (s botState) write(w io.Writer) {
	if s.Messages == nil {
		s.Messages = []string{}
	}
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	_ = lines.Encode(s) // a client that has gone ends the session's context
}
