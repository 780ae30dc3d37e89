package plain

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/term"
)

// A reader turns lines into actions. It reads on a goroutine of its own, so that
// news can come meanwhile.
type reader struct {
	console *term.Console
	of      *play.Visit
	input   chan play.Input
	reading *reading // nil unless a line is being read, or has yet to be taken
}

// A reading is one line's. Its fields are set once its Input has been sent.
type reading struct {
	stop     context.CancelFunc
	line     string
	err      error
	panicked string
}

func newReader(console *term.Console, visit *play.Visit) reader {
	return reader{console: console, of: visit, input: make(chan play.Input, 1)}
}

// Await lets a player leave even while their line is waiting for the database.
func (r *reader) Await(step func()) { r.console.Await(r.of.Context(), step) }

// read asks for a line, unless one has been asked for already.
func (r *reader) read(with term.Prompt) <-chan play.Input {
	if r.reading != nil {
		return r.input
	}
	ctx, stop := context.WithCancel(r.of.Context())
	in, seen := &reading{stop: stop}, r.of.Seen()
	r.reading = in
	go func() {
		defer func() {
			if value := recover(); value != nil {
				in.panicked = fault.PanicReport(value)
			}
			stop()
			r.input <- func() (action.Action, error) { return r.take(seen) }
		}()
		in.line, in.err = r.console.ReadLine(ctx, with)
	}()
	return r.input
}

func (r *reader) take(seen action.Seen) (action.Action, error) {
	in := r.reading
	r.reading = nil
	switch {
	case in.panicked != "":
		panic(in.panicked) // where the session can survive it
	case errors.Is(in.err, term.ErrLineTooLong):
		return action.Invalid{Err: in.err}, nil
	case in.err != nil:
		return nil, in.err
	}
	return action.Meant{Action: sure(prompt.Parse(in.line, r.of.Asking(), r.of.Hub().Clock)), For: seen}, nil
}

// sure spares a script a question. Here no single key can slip, since every action takes a line.
func sure(a action.Action) action.Action {
	switch a := a.(type) {
	case action.Reset:
		a.Sure = true
		return a
	case action.Size:
		a.Sure = true
		return a
	}
	return a
}

// interrupt frees the console. A whole line that came in at the same moment is kept.
func (r *reader) interrupt() {
	if r.reading == nil {
		return
	}
	r.reading.stop()
	input := <-r.input
	if r.reading.err != nil {
		r.reading = nil
		return
	}
	r.input <- input
}
