package check

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// A player types at one program, and keeps what a person would remember of its output.
type player struct {
	program *program
	err     error // why it could not be started
	sitting

	// ordinary has the words of the lines that follow a move. Any other line is a message.
	ordinary map[string]bool
	// counters says of each number in the output whether every move has raised it by one.
	counters map[string]bool
}

// A sitting is the state of one run.
type sitting struct {
	run     *run
	reader  reader
	opening answer
	board   grid
	numbers numbers
	typed   []string
	last    *turn
	seen    map[cells]bool

	// list is the undo list that the program should have. The last board is on the screen.
	list []grid
	// where names the first of them, and atStart has the numbers that go with it.
	where   string
	atStart numbers
}

// A turn is one input and its answer.
type turn struct {
	answer
	typed         []string // in this run, ending with this input
	previous      *turn    // forgotten once there is a next
	moved         bool     // it was an ordinary move
	depth         int      // how many moves there were to undo
	before, after grid     // the same, if no board was printed
	was, now      numbers
}

func (t *turn) input() string { return t.typed[len(t.typed)-1] }

func (t *turn) changed() bool { return !t.after.same(t.before) }

// dealt reports whether a move was answered with a new board.
func (t *turn) dealt() bool { return t.after.full() && t.after.count() > t.before.count() }

func (p *player) stop() {
	if p.run != nil {
		p.run.stop()
	}
	p.sitting = sitting{}
}

// restart starts the program afresh, and reads its first board.
func (p *player) restart() *finding {
	p.stop()
	run, err := p.program.start()
	if err != nil {
		p.err = err
		return &finding{untried: true, halt: stopped}
	}
	p.sitting = sitting{run: run, reader: reader{}, seen: map[cells]bool{}}
	lines, f := run.await("", p.program.limits.startCPU)
	t := &turn{answer: p.reader.read(lines)}
	if f != nil {
		f.what, f.turn, f.untried = "the program "+f.what+", before anything was typed", t, true
		return f
	}
	// A banner may end with "Press Enter", "Ready?" or "What is your name?".
	for _, reply := range []string{"", "y"} {
		if t.boards != nil || t.unreadable != nil {
			break
		}
		more, f := run.ask(reply)
		if f != nil {
			break
		}
		lines = append(lines, more...)
		t.answer = p.reader.read(lines)
	}
	if t.boards == nil || t.unreadable != nil {
		return unreadable(t)
	}
	p.opening, p.board, p.numbers = t.answer, t.boards[len(t.boards)-1], t.numbers()
	p.newList("at the start")
	for _, line := range t.text[t.below:] {
		p.ordinary[wordsOf(line)] = true
	}
	return nil
}

func (p *player) newList(where string) {
	p.list, p.where, p.atStart = []grid{p.board}, where, numbers{}
	p.seen[p.board.cells] = true
}

// unreadable is the finding for an answer whose board is missing or cannot be read.
func unreadable(t *turn) *finding {
	last, _ := lastLine(t.lines)
	bad := cmp.Or(t.unreadable, &badLine{last, "no board was found. It needs a line of column labels, and under that rows labelled A, B, C and so on"})
	return &finding{what: "the output is unreadable: " + bad.why, untried: true, turn: t, line: bad.line}
}

// send types one line. There is always a turn, even with a finding.
func (p *player) send(input string) (*turn, *finding) {
	p.typed = append(p.typed, input)
	t := &turn{typed: slices.Clip(p.typed), previous: p.last, depth: len(p.list) - 1, before: p.board, after: p.board, was: p.numbers}
	if p.last != nil {
		p.last.previous = nil
	}
	p.last = t
	if total := p.program.limits.total; p.program.spent > total {
		return t, &finding{what: fmt.Sprintf("the program is too slow: its answers took over %.0f seconds in all", total.Seconds()), untried: true}
	}
	lines, f := p.run.ask(input)
	t.answer = p.reader.read(lines)
	if f != nil {
		f.what, f.turn = fmt.Sprintf("after %s was typed, the program %s", input, f.what), t
		return t, f
	}
	if t.boards != nil {
		t.after = t.boards[len(t.boards)-1]
	}
	if size := t.after.size; size.Cols == t.before.size.Cols && size.Rows < t.before.size.Rows {
		t.unreadable = cmp.Or(t.unreadable, &badLine{why: fmt.Sprintf("row %s of the board is missing", label('A', size.Rows))})
	}
	if t.unreadable != nil {
		return t, unreadable(t)
	}
	t.now = t.numbers()
	p.board, p.numbers = t.after, maps.Clone(p.numbers)
	maps.Copy(p.numbers, t.now)
	for _, board := range t.boards {
		p.seen[board.cells] = true
	}
	if input == "r" {
		p.newList("straight after r")
	}
	return t, nil
}

// moved adds an ordinary move to the list, and notes what the program prints for one.
func (p *player) moved(t *turn) {
	p.list, t.moved = append(p.list, t.after), true
	for _, line := range t.text {
		p.ordinary[wordsOf(line)] = true
	}
	// After a refusal or an undo, a fault elsewhere may have upset the count. So a number that fails to rise then proves nothing.
	upset := t.previous != nil && !t.previous.moved || p.undone()
	for key, now := range t.now {
		was, shown := t.was[key]
		if counts, seen := p.counters[key]; shown && (!upset || !seen && now == was+1) {
			p.counters[key] = now == was+1 && (counts || !seen)
		}
	}
}

func (p *player) undone() bool { return slices.Contains(p.typed, "u") }

// messages returns each line that an ordinary move does not print.
func (p *player) messages(t *turn) []string {
	return slices.DeleteFunc(slices.Clone(t.text), func(line string) bool { return p.ordinary[wordsOf(line)] })
}

var finishedLine = regexp.MustCompile(`(?i)game +is +finished`)

func (p *player) saysFinished(t *turn) bool {
	return slices.ContainsFunc(p.messages(t), finishedLine.MatchString)
}

// moveNumbers returns the keys of those of some numbers that count moves.
func (p *player) moveNumbers(among numbers) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(among)), func(key string) bool { return !p.counters[key] })
}

// wrongNumber compares the move number in two answers. Where several numbers
// count moves, one that agrees is enough.
func (p *player) wrongNumber(right, shown numbers) (want, got int, wrong bool) {
	for _, key := range p.moveNumbers(shown) {
		if _, known := right[key]; !known {
			continue
		}
		if want, got, wrong = right[key], shown[key], right[key] != shown[key]; !wrong {
			break
		}
	}
	return want, got, wrong
}

// promptsLate reports whether each prompt comes out only with the next answer,
// as an unflushed one does with some C libraries.
func (p *player) promptsLate() bool {
	return p.opening.below == len(p.opening.text) && len(p.moveNumbers(p.opening.numbers())) == 0
}

// renumbered is the finding if a turn that should change nothing changed the move number.
func (p *player) renumbered(t *turn, by string) *finding {
	from, to, wrong := p.wrongNumber(t.was, t.now)
	if !wrong || p.promptsLate() {
		return nil
	}
	return &finding{what: fmt.Sprintf("%s changed the move number from %d to %d", by, from, to), turn: t,
		cause: "The move number changes too soon. Change it only when squares really are cleared, or a move really is undone."}
}
