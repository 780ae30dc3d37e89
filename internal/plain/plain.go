// Package plain is line mode: the game as a transcript with no escape sequences,
// for scripts and screen readers.
package plain

import (
	"fmt"
	"io"
	"strings"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// A person is line mode's front end.
type person struct {
	printer
	reader
	boardDue bool
}

// Play runs a visit until the player leaves. It returns nil for that, and
// otherwise what ended it. first is as in Visit.Start.
func Play(console *term.Console, visit *play.Visit, first action.Action) error {
	p := &person{printer: newPrinter(console, visit), reader: newReader(console, visit)}
	defer p.interrupt()
	status := visit.Status()
	say(console, "Welcome to GridMatch.")
	say(console, wording.HowToPlay("cf")...)
	say(console, "Type ? for help.", wording.Greeting(status.Player.Name, status.Method), "")
	return visit.Run(p, visit.Start(first))
}

// say has no error to return: a client that has gone ends the session's context.
func say(w io.Writer, lines ...string) {
	if len(lines) > 0 {
		_, _ = io.WriteString(w, strings.Join(lines, "\n")+"\n")
	}
}

// Listen takes no line during slow work, whose answer belongs before the next prompt.
func (p *person) Listen() <-chan play.Input {
	if p.visit.Status().Working {
		return nil
	}
	ask := p.visit.Asking()
	p.console.SetWatching(ask.InLobby()) // waiting for a match is not being idle
	if ask.IsQuestion() {
		return p.read(term.Prompt{Text: prompt.Text(ask), Secret: ask.IsSecret()})
	}
	return p.read(term.Prompt{Text: prompt.Text(ask), Complete: prompt.Complete})
}

// Show interrupts the prompt only if there is something to say.
func (p *person) Show(events []event.Event) {
	if event.Has[event.Left](events) {
		return
	}
	p.visit.AwaitPar(events)
	var lines []string
	for _, e := range events {
		lines = append(lines, p.lines(e)...)
	}
	p.boardDue = (p.boardDue || event.Has[event.Board](events)) && p.visit.Asking().For != event.NextPuzzle
	if p.boardDue && !p.visit.Status().Working {
		p.boardDue = false
		lines = append(lines, p.board()...)
	}
	screen, opens := event.Find[event.Screen](events)
	if len(lines) > 0 || opens {
		p.interrupt()
	}
	say(p.console, lines...)
	if !opens {
		return
	}
	if err := p.open(p.console, screen); err != nil && p.visit.Context().Err() == nil {
		say(p.console, wording.Error(err))
	}
}

func (p *person) lines(e event.Event) []string {
	switch e := e.(type) {
	case event.Refused:
		if e.Unsaved {
			return append(p.tell(e), wording.Dropped(p.console.DropTypeahead(prompt.ExitWords))...)
		}
	case event.Finished:
		r := e.Result
		return []string{position(r.Game.ID, r.Game.Mode, r.Position) + strings.Join(wording.Result(*r), "\n") + "\n"}
	case event.Watched:
		return []string{wording.Watchers(e.By) + "."}
	}
	return p.tell(e)
}

// board returns the open game's position, under what there is to aim for.
func (p *person) board() []string {
	lines, status := p.rivals(), p.visit.Status()
	if status.Target.Solved {
		lines = append(lines, wording.Target(status.Target)+".")
	}
	if earlier := status.Pace.Game; earlier.ID != 0 {
		lines = append(lines, fmt.Sprintf("%s had cleared %d after as much time.", wording.Whose(earlier, status.Player.ID), status.Pace.Cleared))
	}
	return append(lines, strings.TrimSuffix(position(status.Game.ID, status.Game.Mode, status.Position), "\n"))
}
