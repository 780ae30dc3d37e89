package check

import (
	"slices"
	"time"

	"example.org/gridmatch/engine"
)

const (
	// mostDeals is how many boards are searched for one goal.
	mostDeals = 60
	// mostClockWaits bounds the seconds spent on a program that seeds its deals with the time.
	mostClockWaits = 20
)

// Setbacks that trials tell apart. They are shared, and so never changed.
var (
	gameOver = &finding{what: "the game kept ending before this could be tried", untried: true}
	noMove   = &finding{what: "no move worked, so this could not be tried", untried: true}
	noDeal   = &finding{what: "the program dealt no board on which this could be tried", untried: true,
		cause: "It deals the same few boards every time. Call srand once, at the start of main."}
)

// A marker tries the parts of one program, and gets the deals that they need.
type marker struct {
	player
	findings [partCount]*finding
	// early is the first finish that came with moves left, and tooEarly has every board where one did.
	early    *finding
	tooEarly map[engine.Board]bool
	silent   *finding // the first u that was refused without a message

	avoidReset bool // r may be at fault, and must not cost the points of another part
	fixedDeal  bool // every start deals the same board
	clockWaits int
}

func newMarker(p *program) *marker {
	return &marker{
		player:   player{program: p, ordinary: map[string]bool{}, counters: map[string]bool{}},
		tooEarly: map[engine.Board]bool{},
	}
}

// markAll tries each part knowing which of the earlier ones hold, so that it need not rely on the others.
func (m *marker) markAll() {
	if f := m.restart(); f != nil {
		for part := range partCount {
			m.findings[part] = f
		}
		return
	}
	m.judge(Moves, m.tryMoves)
	m.judge(Sizes, m.trySizes)
	m.judge(Undo, m.tryUndo)
	m.judge(UndoLimit, m.tryUndoLimit)
	m.judge(Finish, m.tryFinish)
	m.judge(Reset, m.tryReset)
	m.judge(Exit, m.tryExit)
	if m.holds(Moves) {
		m.record(Finish, m.early)
	}
}

// judge runs one trial on a fresh start.
func (m *marker) judge(part Part, try func() *finding) {
	f := m.restart()
	if f == nil {
		f = try()
	}
	if part != Reset && f.halted() && !m.avoidReset && slices.Contains(m.typed, "r") {
		m.avoidReset = true
		m.judge(part, try)
		return
	}
	m.record(part, f)
}

// record keeps a part's first fault.
func (m *marker) record(part Part, f *finding) {
	if old := m.findings[part]; old == nil || f != nil && old.untried && !f.untried {
		m.findings[part] = f
	}
}

func (m *marker) holds(part Part) bool { return m.findings[part] == nil }

// hurried reports whether the program is so slow that only what is required is tried.
func (m *marker) hurried() bool { return m.program.spent > m.program.limits.hurry }

// reach deals until a line leads to the goal, and hands that line to play. It does
// so again if the game ends on the way. quick is as for redeal.
func (m *marker) reach(g goal, quick bool, play func([]move) *finding) *finding {
	tried := map[grid]bool{}
	missed := noDeal
	for range mostDeals {
		if !g.required && (m.hurried() || m.clockWaits > mostClockWaits/2 && len(tried) > 0) {
			break
		}
		var f *finding
		if line := g.find(m.board.settled(), m.tooEarly); line == nil {
			tried[m.board] = true
			f = m.redeal(tried, quick)
		} else if missed = play(line); missed == gameOver {
			f = m.restart()
		} else {
			return missed
		}
		if f == noDeal {
			break
		} else if f != nil {
			return f
		}
	}
	if !g.required {
		return nil
	}
	return missed
}

// onSomeDeal runs a trial again, on another deal, while its moves run out or go wrong.
func (m *marker) onSomeDeal(try func(attempt int) *finding) *finding {
	const attempts = 12
	tried := map[grid]bool{}
	for attempt := 0; ; attempt++ {
		tried[m.board] = true
		f := try(attempt)
		if !f.setback() || attempt == attempts || f.halt == stopped {
			return f
		}
		if f := m.redeal(tried, false); f == noDeal {
			attempt = max(attempt, attempts-1)
		} else if f != nil {
			return f
		}
	}
}

// redeal gets a board that has not been tried. It is from a fresh start where that is
// possible, unless quick allows r.
func (m *marker) redeal(tried map[grid]bool, quick bool) *finding {
	if quick && m.reset() && !tried[m.board] {
		return nil
	}
	if f := m.restart(); f != nil || !tried[m.board] {
		return f
	}
	if !m.fixedDeal && m.clockWaits < mostClockWaits {
		m.clockWaits++
		awaitNextSecond()
		if f := m.restart(); f != nil || !tried[m.board] {
			return f
		}
		m.fixedDeal = true
	}
	for range len(tried) {
		if m.reset() && !tried[m.board] {
			return nil
		}
	}
	if f := m.restart(); f != nil {
		return f
	}
	return noDeal
}

// reset types r, unless that has failed before, and reports whether it dealt a board.
func (m *marker) reset() bool {
	if !m.avoidReset {
		t, f := m.send("r")
		m.avoidReset = f != nil || t.boards == nil || !t.after.full()
	}
	return !m.avoidReset
}

// awaitNextSecond lets srand(time(NULL)) give another deal.
func awaitNextSecond() {
	const lag = 20 * time.Millisecond // time() reads a coarser clock
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + lag)))
}
