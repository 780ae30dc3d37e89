// Package check marks a student's own GridMatch. It runs the program on a
// terminal, types at it, and holds the boards that it prints against the engine.
package check

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	safe "example.org/gridmatch/internal/fault"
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
	Reset:     {"r deals a new board", 0},
	Exit:      {"x exits", 0},
	Sizes:     {"Board sizes", 0},
}

// FullMarks is the score of a program with no fault.
const FullMarks = 55

// A fault is why a part does not hold. It travels as an error until it is recorded.
type fault struct {
	what    string // a sentence, without its capital or full stop
	cause   string // in whole sentences, if it can be told
	untried bool   // the part is not known to be wrong
	turn    *turn  // that showed it
	want    *grid  // the board that the turn should have left
	halt    *halt
	line    string // that could not be read
}

func (f *fault) Error() string { return f.what }

func unreadable(t *turn, bad badLine) *fault {
	return &fault{what: "the output is unreadable: " + bad.why, untried: true, turn: t, line: bad.line}
}

// A Result is one program's mark. All the text that it gives is safe to print.
type Result struct {
	Program string
	// Err is set if the program could not be run, and so has no mark.
	Err    error
	faults [partCount]*fault
}

// Points adds up some parts, and reports whether any of them could be tried.
func (r Result) Points(of ...Part) (points int, tried bool) {
	for _, part := range of {
		f := r.faults[part]
		if r.Err == nil && f == nil {
			points += parts[part].points
		}
		tried = tried || r.Err == nil && (f == nil || !f.untried)
	}
	return points, tried
}

// Score returns the mark out of FullMarks.
func (r Result) Score() int {
	score, _ := r.Points(Moves, Undo, UndoLimit, Finish)
	return score
}

// Problem says in one line why points are missing. It is empty if none are.
func (r Result) Problem() string {
	if r.Err != nil {
		return safe.Printable(r.Err.Error())
	}
	var problems []string
	for _, f := range r.faults[:Reset] {
		if f == nil {
			continue
		}
		problem := sentence(f.what)
		if f.line != "" {
			problem += " The line is: " + excerpt(strings.TrimSpace(f.line))
		}
		if !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return safe.Printable(strings.Join(problems, " "))
}

// All marks several programs at a time, and calls progress with how many are done.
// When it returns, none of them is running.
func All(ctx context.Context, programs []string, progress func(done int)) []Result {
	// More than there are cores, since a program that sleeps or waits for the clock uses none.
	places := make(chan struct{}, min(4*runtime.GOMAXPROCS(0), 16))
	results, done := make([]Result, len(programs)), make(chan struct{})
	for i, name := range programs {
		go func() {
			places <- struct{}{}
			results[i] = Mark(ctx, name)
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

// Mark marks one program: a file, or a command with its arguments. On Linux the caller
// becomes the parent of whatever programs abandon, and ends any new child in a session
// that is neither its own nor a running program's.
func Mark(ctx context.Context, name string) Result {
	p, err := findProgram(name)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Result{Program: name, Err: err}
	}
	result := mark(ctx, p)
	result.Program = name
	return result
}

// A marker tries the parts of one program.
type marker struct {
	player
	faults [partCount]*fault
	// early is the first finish that came with moves left, and tooEarly has every board where one did.
	early    *fault
	tooEarly map[engine.Board]bool
}

func mark(ctx context.Context, p *program) Result {
	m := &marker{
		player:   player{ctx: ctx, program: p, ordinary: map[string]bool{}, counters: map[string]bool{}},
		tooEarly: map[engine.Board]bool{},
	}
	defer m.stop()
	err := m.markAll()
	return Result{Err: err, faults: m.faults}
}

// markAll tries each part knowing which of the earlier ones hold, so that it need not rely on the others.
func (m *marker) markAll() error {
	err := m.restart()
	if f, ok := errors.AsType[*fault](err); ok {
		for part := range partCount {
			m.faults[part] = f
		}
		return nil
	} else if err != nil {
		return err
	}
	for _, step := range []struct {
		part Part
		try  func() error
	}{
		{Moves, m.tryMoves}, {Sizes, m.trySizes}, {Undo, m.tryUndo}, {UndoLimit, m.tryUndoLimit},
		{Finish, m.tryFinish}, {Reset, m.tryReset}, {Exit, m.tryExit},
	} {
		if err := m.judge(step.part, step.try); err != nil {
			return err
		}
	}
	if m.holds(Moves) && m.early != nil {
		m.record(Finish, m.early)
	}
	return nil
}

// judge runs one trial on a fresh start, and records its fault.
func (m *marker) judge(part Part, try func() error) error {
	var err error
	if len(m.typed) > 0 || m.opening.boards == nil {
		err = m.restart()
	}
	if err == nil {
		err = try()
	}
	f, ok := errors.AsType[*fault](err)
	if !ok {
		return err
	}
	if part != Reset && f.halt != nil && !m.avoidReset && slices.Contains(f.turn.typed, "r") {
		m.avoidReset = true
		return m.judge(part, try)
	}
	m.record(part, f)
	return nil
}

// record keeps a part's first fault.
func (m *marker) record(part Part, f *fault) {
	if old := m.faults[part]; old == nil || old.untried && !f.untried {
		m.faults[part] = f
	}
}

func (m *marker) holds(part Part) bool { return m.faults[part] == nil }

// hurried reports whether the program is so slow that only what is required is tried.
func (m *marker) hurried() bool { return m.program.spent > m.program.limits.hurry }

// untried turns a fault that belongs to another part into the reason why this one could not be tried.
func untried(why string, err error) error {
	if f, ok := errors.AsType[*fault](err); ok && !f.untried {
		return &fault{what: why, untried: true}
	}
	return err
}
