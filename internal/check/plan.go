package check

import (
	"slices"

	"example.org/gridmatch/engine"
)

// A move is a legal one, with what it leads to.
type move struct {
	before, after engine.Board
	at            engine.Square
	group         engine.Group
	last          bool // it finishes the game
}

func movesOn(board engine.Board) (moves []move) {
	for _, at := range board.Moves() {
		after, _ := board.Play(at) // it is legal
		moves = append(moves, move{board, after, at, board.Group(at), !after.HasMove()})
	}
	return moves
}

// any reports whether a test holds for some square of the group.
func (m *move) any(test func(row, col int) bool) bool {
	size := m.before.Size()
	for row := m.at.Row; row < size.Rows; row++ {
		for col := range size.Cols {
			if m.has(row, col) && test(row, col) {
				return true
			}
		}
	}
	return false
}

func (m *move) has(row, col int) bool { return m.group.Has(engine.Square{Row: row, Col: col}) }

// stays reports whether a square holds a symbol that the move does not clear.
func (m *move) stays(row, col int) bool {
	return !m.has(row, col) && m.before.Symbol(engine.Square{Row: row, Col: col}) != engine.Empty
}

// spares reports whether a square that stays has the group's symbol.
func (m *move) spares(row, col int) bool {
	return !m.has(row, col) && m.before.Symbol(engine.Square{Row: row, Col: col}) == m.before.Symbol(m.at)
}

// changes reports whether a square looks different after the move. A like one may fall into its place.
func (m *move) changes(row, col int) bool {
	at := engine.Square{Row: row, Col: col}
	return m.before.Symbol(at) != m.after.Symbol(at)
}

// closes returns how many columns the move empties.
func (m *move) closes() int { return width(&m.before) - width(&m.after) }

// empties reports whether the move clears the whole of a column.
func (m *move) empties(col int) bool {
	for row := range m.before.Size().Rows {
		if m.stays(row, col) {
			return false
		}
	}
	return m.has(m.before.Size().Rows-1, col)
}

// slides reports whether columns move into the gap that it leaves.
func (m *move) slides() bool {
	return m.closes() > 0 && m.stays(m.before.Size().Rows-1, width(&m.before)-1)
}

func width(board *engine.Board) (cols int) {
	for bottom := board.Size().Rows - 1; board.Symbol(engine.Square{Row: bottom, Col: cols}) != engine.Empty; {
		cols++
	}
	return cols
}

// A goal is a kind of move that the program must be seen to make.
type goal struct {
	is       func(*move) bool
	via      func(*move) bool // if set, every move on the way must be of this kind
	required bool             // without it, the part has not been tried
	ends     bool             // it is a game's last move
}

// mostPositions bounds a search. It is cheaper to look at another deal than to look harder.
const mostPositions = 250

// find returns a line that ends in the goal, or nil. It passes through none of the boards to avoid.
func (g goal) find(start engine.Board, avoid map[engine.Board]bool) []move {
	seen := map[engine.Board]bool{}
	var from func(board engine.Board) []move
	from = func(board engine.Board) []move {
		if seen[board] || len(seen) >= mostPositions {
			return nil
		}
		seen[board] = true
		moves := slices.DeleteFunc(movesOn(board), func(m move) bool { return avoid[m.after] || g.via != nil && !g.via(&m) })
		for i := range moves {
			if m := &moves[i]; m.last == g.ends && g.is(m) {
				return []move{*m}
			}
		}
		for _, m := range moves {
			if rest := from(m.after); rest != nil {
				return append([]move{m}, rest...)
			}
		}
		return nil
	}
	return from(start)
}

func anyMove(*move) bool { return true }

// somewhere is the goal of a group with a square of some kind.
func somewhere(test func(m *move, row, col int) bool) goal {
	return goal{is: func(m *move) bool { return m.any(func(row, col int) bool { return test(m, row, col) }) }}
}

func required(g goal) goal {
	g.required = true
	return g
}

var (
	closing    = goal{is: (*move).slides}
	bottomEdge = somewhere(func(m *move, row, col int) bool { return row == m.before.Size().Rows-1 && m.changes(row, col) })
	rightEdge  = somewhere(func(m *move, row, col int) bool { return col == m.before.Size().Cols-1 && m.changes(row, col) })
)

// moveGoals has a move for each way in which one is known to go wrong, so that no
// such fault is left to the deal. The plainest come first, since they make the clearest report.
var moveGoals = []goal{
	required(somewhere(func(m *move, row, col int) bool { return m.stays(row-1, col) })), // a fall
	{is: func(m *move) bool { return m.group.Len() == engine.MinGroup }},
	// A like square at each kind of corner.
	somewhere(func(m *move, row, col int) bool { return m.spares(row-1, col-1) || m.spares(row+1, col+1) }),
	somewhere(func(m *move, row, col int) bool { return m.spares(row-1, col+1) || m.spares(row+1, col-1) }),
	required(closing),
	// Each edge.
	somewhere(func(_ *move, row, _ int) bool { return row == 0 }),
	somewhere(func(_ *move, _, col int) bool { return col == 0 }),
	bottomEdge,
	rightEdge,
	// A like square that is next in memory, though not on the board.
	somewhere(func(m *move, row, col int) bool { return col == m.before.Size().Cols-1 && m.spares(row+1, 0) }),
	somewhere(func(m *move, row, col int) bool { return col == 0 && m.spares(row-1, m.before.Size().Cols-1) }),
	// A fall from the top row, a long fall, and two holes in one column.
	somewhere(func(m *move, _, col int) bool { return m.stays(0, col) }),
	somewhere(func(m *move, row, col int) bool { return m.has(row+1, col) && m.stays(row-2, col) }),
	somewhere(func(m *move, row, col int) bool { return m.stays(row+1, col) && m.has(row+2, col) }),
	{is: func(m *move) bool { return m.group.Len() >= 8 }},
	// The first column closes, and two close at once.
	{is: func(m *move) bool { return m.slides() && m.empties(0) }},
	somewhere(func(m *move, _, col int) bool {
		return m.closes() >= 2 && m.slides() && m.empties(col) && m.empties(col+1)
	}),
}

// lastThree is the goal of a game whose last move is the only one left, and has three squares.
func lastThree(shape func(m *move, row, col int) bool) goal {
	return goal{ends: true, is: func(m *move) bool {
		return m.group.Len() == engine.MinGroup && shape(m, m.at.Row, m.at.Col) && m.after.Count() > 0 && len(m.before.Moves()) == 1
	}}
}

// finishGoals are any game; one that leaves squares which a loose rule would take for a
// move; and one with a last move of each shape that a strict rule would overlook.
var finishGoals = []goal{
	{ends: true, required: true, is: anyMove},
	{ends: true, is: func(m *move) bool {
		left := new(grid).showing(m.after)
		return slices.ContainsFunc(left.groups(), func(group []engine.Square) bool {
			return len(group) == 2 && len(left.group(group[0], allRound)) > 2
		})
	}},
	lastThree(func(m *move, row, col int) bool { return m.has(row, col+2) }),
	lastThree(func(m *move, row, col int) bool { return m.has(row+2, col) }),
	lastThree(func(m *move, row, col int) bool { return !m.has(row, col+2) && !m.has(row+2, col) }),
}

// gentleFinish is a game of only those moves that a faulty program most often gets right.
var gentleFinish = goal{ends: true, required: true, is: anyMove,
	via: func(m *move) bool { return m.group.Len() > engine.MinGroup && m.closes() == 0 }}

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

// candidates ranks the squares worth typing at a program that may have rules of its
// own: legal moves first, of those the ones that close no column, and then by prefer.
func candidates(g grid, prefer func(movesLeft int) int) []engine.Square {
	before, rank := g.settled(), map[engine.Square]int{}
	var squares []engine.Square
	for _, group := range g.groups() {
		squares, rank[group[0]] = append(squares, group[0]), 2000-len(group)
		if holed := g.without(group); clearable(group) {
			after := holed.settled()
			rank[group[0]] = prefer(len(after.Moves())) + 100*(width(&before)-width(&after))
		}
	}
	slices.SortStableFunc(squares, func(a, b engine.Square) int { return rank[a] - rank[b] })
	return squares
}

func longGame(movesLeft int) int {
	if movesLeft == 0 {
		return 1000
	}
	return -movesLeft
}

func shortGame(movesLeft int) int { return movesLeft }
