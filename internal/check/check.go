// Package check marks a student's own GridMatch. It runs the program on a
// terminal, types at it, and holds the boards that it prints against the engine.
package check

import (
	"cmp"
	"context"
	"runtime"
)

// A Part is something that holds or does not.
type Part int

// The parts. Moves and Undo are the two halves of the assignment's first part, and
// the last three carry no points.
const (
	Moves Part = iota
	Undo
	UndoLimit
	Finish
	Reset
	Exit
	Sizes
	partCount
)

var parts = [partCount]struct {
	title  string
	points int
}{
	Moves:     {"Moves", 20},
	Undo:      {"Undo", 15},
	UndoLimit: {"Undo at the start", 10},
	Finish:    {"Finishing a game", 10},
	Reset:     {"New board on r", 0},
	Exit:      {"Exit on x", 0},
	Sizes:     {"Board sizes", 0},
}

const fullMarks = 55

// A finding is why a part does not hold. Its methods may be called on nil, which is no finding.
type finding struct {
	what    string // a sentence, without its capital or full stop
	cause   string // in whole sentences, if it can be told
	untried bool   // the part is not known to be wrong
	halt    halt
	turn    *turn  // that showed it
	want    *grid  // the board that the turn should have left
	line    string // that could not be read
}

// A halt is how a program came to take no more input.
type halt int

const (
	exited halt = iota + 1
	crashed
	stopped // at a limit, which may have taken seconds to reach
)

func (f *finding) halted() bool     { return f != nil && f.halt != 0 }
func (f *finding) wrongBoard() bool { return f != nil && f.want != nil }

// setback reports whether a trial did not get far enough, and might on another deal.
func (f *finding) setback() bool { return f != nil && f.untried && f.line == "" }

// A Result is one program's mark. All the text that its methods give is safe to print.
type Result struct {
	Program string
	// Err is set if the program could not be run, and so has no mark.
	Err      error
	findings [partCount]*finding
}

// Points adds up some parts, and reports whether any of them could be tried.
func (r Result) Points(of ...Part) (points int, tried bool) {
	if r.Err != nil {
		return 0, false
	}
	for _, part := range of {
		f := r.findings[part]
		if f == nil {
			points += parts[part].points
		}
		tried = tried || f == nil || !f.untried
	}
	return points, tried
}

// Score returns the mark out of 55.
func (r Result) Score() int {
	score, _ := r.Points(Moves, Undo, UndoLimit, Finish)
	return score
}

// All marks programs, each a file or a command with its arguments, and calls progress
// with how many are done. When it returns, none of them is running. On Linux the caller
// becomes the parent of whatever they abandon, and ends any new child of its own that
// is in another session.
func All(ctx context.Context, programs []string, progress func(done int)) []Result {
	// More than there are cores, since a program that sleeps or waits for the clock uses none.
	places := make(chan struct{}, min(8*runtime.GOMAXPROCS(0), 16))
	results, done := make([]Result, len(programs)), make(chan struct{})
	for i, name := range programs {
		go func() {
			places <- struct{}{}
			results[i] = mark(ctx, name, standardLimits)
			<-places
			done <- struct{}{}
		}()
	}
	for count := range programs {
		progress(count)
		<-done
	}
	return results
}

func mark(ctx context.Context, name string, within limits) Result {
	argv, err := findProgram(name)
	if err != nil {
		return Result{Program: name, Err: err}
	}
	m := newMarker(&program{ctx: ctx, argv: argv, limits: within, prompts: map[string]bool{}})
	defer m.stop()
	m.markAll()
	return Result{Program: name, Err: cmp.Or(context.Cause(ctx), m.err), findings: m.findings}
}
