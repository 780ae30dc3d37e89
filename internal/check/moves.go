package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
)

// mostDeals is how many boards are searched for one goal.
const mostDeals = 60

// errGameOver means that the program dealt a new board in the middle of a trial.
var errGameOver = &fault{what: "the game kept ending before this could be tried", untried: true}

func (m *marker) tryMoves() error {
	const beforeRefusals = 4 // moves enough to tell which number counts them
	for i, g := range moveGoals {
		if i == beforeRefusals {
			if err := m.tryRefusals(); err != nil {
				return err
			}
		}
		err := m.reach(g, true, m.playAll)
		if errors.Is(err, errNoDeal) {
			err = m.playOn(g)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// playOn looks for a goal in the games that follow the first, for a program that always starts with the same one.
func (m *marker) playOn(g goal) error {
	for range 2 * len(engine.Ladder()) {
		if err := m.playOut(); err != nil {
			return err
		}
		if line := g.find(m.board.settled(), m.tooEarly); line != nil {
			return m.playAll(line)
		}
	}
	return errNoDeal
}

// reach deals until a line leads to the goal, and hands that line to play. It does
// so again if the game ends on the way. quick is as for redeal.
func (m *marker) reach(g goal, quick bool, play func([]move) error) error {
	tried := map[grid]bool{}
	var err error = errNoDeal
	for range mostDeals {
		if !g.required && (m.hurried() || m.clockWaits > mostClockWaits/2 && len(tried) > 0) {
			break
		}
		if line := g.find(m.board.settled(), m.tooEarly); line != nil {
			if err = play(line); !errors.Is(err, errGameOver) {
				return err
			}
			if err := m.restart(); err != nil {
				return err
			}
			continue
		}
		tried[m.board] = true
		if err := m.redeal(tried, quick); errors.Is(err, errNoDeal) {
			break
		} else if err != nil {
			return err
		}
	}
	if !g.required {
		return nil
	}
	return err
}

func (m *marker) playAll(line []move) error {
	for _, next := range line {
		if _, err := m.play(next.at); err != nil {
			return err
		}
	}
	return nil
}

// aim picks a square of a group to type. It varies, since a search for the rest of the
// group may work only from one end. A column such as 10 is the last resort.
func (m *marker) aim(at engine.Square) engine.Square {
	group := m.board.group(at, sides)
	narrow := slices.DeleteFunc(slices.Clone(group), func(at engine.Square) bool { return !m.board.narrow(at.Col) })
	if len(narrow) == 0 {
		return at
	}
	return narrow[len(m.typed)%len(narrow)]
}

// play makes a legal move that leaves another, and holds the answer against the engine.
func (m *marker) play(at engine.Square) (*turn, error) {
	at = m.aim(at)
	right, _ := m.board.settled().Play(at) // it is legal
	want := m.board.showing(right)
	t, err := m.send(m.board.name(at))
	if t != nil && (m.saysFinished(t) || err == nil && t.dealt()) {
		m.tooEarly[right] = true
		m.early = cmp.Or(m.early, earlyFinish(t, want))
		return t, errGameOver
	}
	switch {
	case err != nil:
		return t, err
	case t.boards == nil && !looksRefused(t):
		return t, unreadable(t, noBoard(t.answer))
	case !t.after.same(want):
		what, cause := diagnose(t, at, want)
		return t, &fault{what: what, cause: cause, turn: t, want: &want}
	}
	m.learn(t)
	return t, nil
}

// looksRefused tells a short message and the same prompt from a board that could not be read.
func looksRefused(t *turn) bool {
	for key, now := range t.now {
		if was, shown := t.was[key]; shown && now == was+1 {
			return false
		}
	}
	return len(slices.DeleteFunc(slices.Clone(t.lines), func(line string) bool { return line == "" })) < t.before.size.Rows
}

// smallGroups are those that must be refused, by their own size and by whether corners would make them a move.
var smallGroups = []func(group []engine.Square, withCorners int) bool{
	func(group []engine.Square, withCorners int) bool { return withCorners == 2 && len(group) == 2 },
	func(group []engine.Square, _ int) bool { return len(group) == 2 && group[0].Row == group[1].Row },
	func(group []engine.Square, _ int) bool { return len(group) == 2 && group[0].Col == group[1].Col },
	func(_ []engine.Square, withCorners int) bool { return withCorners == 1 },
	func(group []engine.Square, withCorners int) bool {
		return len(group) < engine.MinGroup && withCorners >= engine.MinGroup
	},
}

func tooSmall(group []engine.Square, _ int) bool { return len(group) < engine.MinGroup }

func smallGroup(g grid, is func([]engine.Square, int) bool) (engine.Square, bool) {
	for _, group := range g.groups() {
		if g.narrow(group[0].Col) && is(group, len(g.group(group[0], allRound))) {
			return group[0], true
		}
	}
	return engine.Square{}, false
}

// tryRefusals follows each small group with a move, since a program need not print a board that has not changed.
func (m *marker) tryRefusals() error {
	for i, is := range smallGroups {
		has := goal{required: i == 0, is: func(next *move) bool {
			_, found := smallGroup(m.board.showing(next.before), is)
			return found
		}}
		err := m.reach(has, true, func(line []move) error {
			if err := m.playAll(line[:len(line)-1]); err != nil {
				return err
			}
			small, _ := smallGroup(m.board, is)
			refusal, err := m.refuse(small)
			if err != nil {
				return err
			}
			return m.playAfter(refusal, line[len(line)-1].at)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *marker) refuse(at engine.Square) (*turn, error) {
	t, err := m.send(m.board.name(at))
	if err != nil {
		return t, err
	}
	if t.changed() {
		what, cause := diagnoseSmall(t, at)
		return t, &fault{what: what, cause: cause, turn: t, want: &t.before}
	}
	if from, to, moved := m.numberMoved(t); moved {
		return t, &fault{turn: t,
			what:  fmt.Sprintf("a group that is too small to clear changed the move number from %d to %d", from, to),
			cause: "The move number goes up before the move is known to be legal. Raise it only when squares are cleared."}
	}
	return t, nil
}

// playAfter makes a move to show that the turn before it changed nothing unseen.
func (m *marker) playAfter(earlier *turn, at engine.Square) error {
	_, err := m.play(at)
	if f, ok := errors.AsType[*fault](err); ok && f.want != nil && earlier.boards == nil {
		f.what = fmt.Sprintf("the board is wrong at the first move after %s, whose group is too small to clear", earlier.input())
		f.cause = fmt.Sprintf("No board was printed for %s, but it may have changed one. Counting a group must not clear it, and must leave no marks behind for the next move.", earlier.input())
	}
	return err
}

// candidates ranks the squares worth typing at a program that may have rules of its
// own: legal moves first, of those the ones that close no column, and then by prefer.
func (m *marker) candidates(prefer func(movesLeft int) int) (squares []engine.Square) {
	type candidate struct {
		at   engine.Square
		rank int
	}
	var all []candidate
	before := m.board.settled()
	for _, group := range m.board.groups() {
		rank := 2000 - len(group)
		if len(group) >= engine.MinGroup {
			holed := m.board.without(group)
			after := holed.settled()
			rank = prefer(len(after.Moves())) + 100*(width(&before)-width(&after))
		}
		all = append(all, candidate{group[0], rank})
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return a.rank - b.rank })
	for _, c := range all {
		squares = append(squares, c.at)
	}
	return squares
}

func longGame(movesLeft int) int {
	if movesLeft == 0 {
		return 1000
	}
	return -movesLeft
}

func shortGame(movesLeft int) int { return movesLeft }

var errNoMove = &fault{what: "no move worked, so this could not be tried", untried: true}

// advance makes any move that leaves another, and if it can, not the one that led to
// a board already seen. It checks the move only if moves hold.
func (m *marker) advance(seen ...grid) (*turn, error) {
	squares := m.candidates(longGame)
	if !m.holds(Moves) {
		t, err := m.force(squares)
		if err == nil && (t.dealt() || m.saysFinished(t)) {
			return t, errGameOver
		}
		return t, err
	}
	var open []engine.Square
	for _, at := range squares {
		after, err := m.board.settled().Play(at)
		if err != nil || !after.HasMove() || m.tooEarly[after] {
			continue
		}
		if open = append(open, at); !slices.Contains(seen, m.board.showing(after)) {
			return m.play(at)
		}
	}
	if open == nil {
		return nil, errGameOver
	}
	return m.play(open[0])
}

// force types squares until one changes the board or ends the game.
func (m *marker) force(squares []engine.Square) (t *turn, err error) {
	for _, at := range squares {
		t, err = m.send(m.board.name(at))
		if err != nil || m.saysFinished(t) || t.dealt() {
			return t, err
		}
		if t.changed() {
			m.learn(t)
			return t, nil
		}
	}
	return t, errNoMove
}
