package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
)

// A player types at one program, and keeps what a person would remember of its output.
type player struct {
	ctx     context.Context
	program *program
	sitting

	// ordinary has the words of the lines that follow a move. Any other line is a message.
	ordinary map[string]bool
	// counters says of each number in the output whether every move has raised it by one.
	counters map[string]bool

	avoidReset bool // r may be at fault, and must not cost the points of another part
	fixedDeal  bool // every start deals the same board
	clockWaits int
}

// A sitting is the state of one run.
type sitting struct {
	run     *run
	reader  reader
	opening answer
	board   grid
	numbers numbers
	typed   []string
	// lastMove is how much had been typed at the latest ordinary move.
	lastMove int
}

// A turn is one input and its answer.
type turn struct {
	answer
	typed         []string // in this run, ending with this input
	before, after grid     // the same, if no board was printed
	was, now      numbers
}

func (t *turn) input() string { return t.typed[len(t.typed)-1] }

func (t *turn) changed() bool { return !t.after.same(t.before) }

// dealt reports whether a move was answered with a new board.
func (t *turn) dealt() bool {
	return t.after.full() && (!t.before.full() || t.after.size != t.before.size)
}

func (p *player) stop() {
	if p.run != nil {
		p.run.stop()
	}
	p.sitting = sitting{}
}

// restart starts the program afresh, and reads its first board.
func (p *player) restart() error {
	p.stop()
	run, err := p.program.start()
	if err != nil {
		return err
	}
	p.sitting = sitting{run: run, reader: reader{places: map[string][]int{}}}
	lines, err := run.opening(p.ctx)
	a := p.reader.read(lines)
	if err == nil && a.boards == nil && a.unreadable == nil {
		// A banner may end with "Press Enter".
		if more, err := run.ask(p.ctx, ""); err == nil {
			a = p.reader.read(append(lines, more...))
		}
	}
	t := &turn{answer: a}
	if h, halted := errors.AsType[*halt](err); halted {
		return &fault{what: "the program " + h.what + ", before anything was typed", cause: h.cause, turn: t, halt: h, untried: true}
	}
	switch {
	case err != nil:
		return err
	case a.unreadable != nil:
		return unreadable(t, *a.unreadable)
	case a.boards == nil:
		return unreadable(t, noBoard(a))
	}
	p.opening, p.board, p.numbers = a, a.boards[len(a.boards)-1], a.numbers()
	for _, line := range a.text[a.below:] {
		p.ordinary[wordsOf(line)] = true
	}
	return nil
}

func noBoard(a answer) badLine {
	line, _ := lastLine(a.lines)
	return badLine{line, "no board was found: it needs a line of column labels, and under that rows labelled A, B, C and so on"}
}

// send types one line. Its errors are a *fault, or else end the check.
func (p *player) send(input string) (*turn, error) {
	if p.program.spent > p.program.limits.total {
		return nil, &fault{what: fmt.Sprintf("the program is too slow: its answers took over %.0f seconds in all", p.program.limits.total.Seconds()), untried: true}
	}
	p.typed = append(p.typed, input)
	lines, err := p.run.ask(p.ctx, input)
	t := &turn{answer: p.reader.read(lines), typed: slices.Clip(p.typed), before: p.board, after: p.board, was: p.numbers}
	if h, halted := errors.AsType[*halt](err); halted {
		return t, &fault{what: fmt.Sprintf("after %s was typed, the program %s", input, h.what), cause: h.cause, turn: t, halt: h}
	}
	if err != nil {
		return t, err
	}
	if t.unreadable != nil {
		return t, unreadable(t, *t.unreadable)
	}
	if t.boards != nil {
		t.after = t.boards[len(t.boards)-1]
	}
	if t.after.size.Cols == t.before.size.Cols && t.after.size.Rows < t.before.size.Rows {
		return t, unreadable(t, badLine{why: fmt.Sprintf("row %s of the board is missing", label('A', t.after.size.Rows))})
	}
	t.now = t.numbers()
	p.board, p.numbers = t.after, maps.Clone(p.numbers)
	maps.Copy(p.numbers, t.now)
	return t, nil
}

// learn notes what the program prints for an ordinary move.
func (p *player) learn(t *turn) {
	for _, line := range t.text {
		p.ordinary[wordsOf(line)] = true
	}
	inRow := p.lastMove == len(t.typed)-1
	p.lastMove = len(t.typed)
	if !inRow || slices.Contains(t.typed, "u") {
		return // a fault elsewhere may have upset the count
	}
	for key, now := range t.now {
		if was, shown := t.was[key]; shown {
			counts, seen := p.counters[key]
			p.counters[key] = now == was+1 && (counts || !seen)
		}
	}
}

// messages returns each line that an ordinary move does not print.
func (p *player) messages(t *turn) (messages []string) {
	for _, line := range t.text {
		if !p.ordinary[wordsOf(line)] {
			messages = append(messages, line)
		}
	}
	return messages
}

func (p *player) saysFinished(t *turn) bool {
	return slices.ContainsFunc(p.messages(t), finishedLine.MatchString)
}

var finishedLine = regexp.MustCompile(`(?i)game +is +finished`)

func (p *player) moveNumberKeys() (keys []string) {
	for key, counts := range p.counters {
		if counts {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// wrongNumber compares the move number in two answers. Where several numbers
// count moves, one that agrees is enough.
func (p *player) wrongNumber(right, shown numbers) (want, got int, wrong bool) {
	for _, key := range p.moveNumberKeys() {
		a, inRight := right[key]
		b, inShown := shown[key]
		if !inRight || !inShown {
			continue
		}
		if a == b {
			return a, b, false
		}
		want, got, wrong = a, b, true
	}
	return want, got, wrong
}

// promptsLate reports whether each prompt comes out only with the next answer,
// as an unflushed one does with some C libraries.
func (p *player) promptsLate() bool {
	first := p.opening.numbers()
	return p.opening.below == len(p.opening.text) &&
		!slices.ContainsFunc(p.moveNumberKeys(), func(key string) bool { _, shown := first[key]; return shown })
}

// numberMoved reports a change of move number in a turn that should change nothing.
func (p *player) numberMoved(t *turn) (from, to int, moved bool) {
	from, to, moved = p.wrongNumber(t.was, t.now)
	return from, to, moved && !p.promptsLate()
}

var errNoDeal = &fault{what: "the program dealt no board on which this could be tried", untried: true,
	cause: "It deals the same few boards every time. Call srand once, at the start of main."}

// mostClockWaits bounds the seconds spent on a program that seeds its deals with the time.
const mostClockWaits = 20

// redeal gets a board that has not been tried. It is from a fresh start where that is
// possible, unless quick allows r.
func (p *player) redeal(tried map[grid]bool, quick bool) error {
	if quick && p.reset(tried) {
		return nil
	}
	if err := p.restart(); err != nil || !tried[p.board] {
		return err
	}
	if !p.fixedDeal && p.clockWaits < mostClockWaits {
		p.clockWaits++
		if err := p.restartNextSecond(); err != nil || !tried[p.board] {
			return err
		}
		p.fixedDeal = true
	}
	for range len(tried) {
		if p.reset(tried) {
			return nil
		}
	}
	if err := p.restart(); err != nil {
		return err
	}
	return errNoDeal
}

// reset types r, and reports whether that dealt a board that has not been tried.
func (p *player) reset(tried map[grid]bool) bool {
	if p.avoidReset {
		return false
	}
	t, err := p.send("r")
	p.avoidReset = err != nil || t.boards == nil || !t.after.full()
	return !p.avoidReset && !tried[p.board]
}

func (p *player) restartNextSecond() error {
	p.awaitNextSecond()
	return p.restart()
}

// awaitNextSecond lets srand(time(NULL)) give another deal.
func (p *player) awaitNextSecond() {
	const lag = 20 * time.Millisecond // time() reads a coarser clock
	select {
	case <-time.After(time.Until(time.Now().Truncate(time.Second).Add(time.Second + lag))):
	case <-p.ctx.Done():
	}
}
