package rules

import (
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// A Game is a log's header, with what its events add up to.
type Game struct {
	ID      gamelog.ID
	Player  PlayerID
	Name    string // the player's, as it is now
	Mode    gamelog.Mode
	Board   engine.Board
	Size    engine.Size
	Squares int

	Chosen  bool // the board was typed in, here or in the game that this one retries
	Day     Day  // whose daily board this is
	Counted bool // the player's first game on that daily
	// Late marks a counted daily that went on after its day had ended. It counts
	// with InTime, its score at that moment.
	Late   bool
	InTime int
	// Match is, for a match's game, how the viewer that it was read for stands to that match.
	Match MatchAccess

	State                                gamelog.State
	Cleared, Moves, Undos, Hints, Events int
	Void, Ranked                         bool
	Redos                                int
	Unpriced                             bool // it was started before undo had a price in form

	Started, Played time.Time
	Finished        time.Time // zero unless State is Finished
}

// At returns the game with the figures of a position.
func (g Game) At(p gamelog.Position) Game {
	g.State, g.Cleared, g.Moves = p.State, p.Cleared(), p.Move()-1
	g.Undos, g.Redos, g.Hints, g.Events = p.Undos, p.Redos, p.Hints, p.Events
	g.Size, g.Squares = p.Board().Size(), p.Squares()
	g.Ranked = g.Rules().Ranks == OnLadder && g.clean()
	return g
}

// clean reports whether the game was finished unaided, and still stands.
func (g Game) clean() bool { return g.State == gamelog.Finished && g.Hints == 0 && !g.Void }

// CountsForDaily reports whether the game stands in its daily's table.
func (g Game) CountsForDaily() bool { return g.Counted && g.clean() }

// CouldRank reports whether a game that is being played is on its way to a
// leaderboard, which a hint would put an end to.
func (g Game) CouldRank() bool { return (g.Rules().Ranks == OnLadder || g.Counted) && g.Hints == 0 }

// Daily returns which daily the game is on. It is the zero Daily for other games.
func (g Game) Daily() Daily {
	if g.Day == "" {
		return Daily{}
	}
	return Daily{g.Day, g.Size}
}

// Header returns the first line of the game's log.
func (g Game) Header() gamelog.Header {
	return gamelog.Header{Game: g.ID, Player: g.Name, Mode: g.Mode, Board: g.Board, Started: g.Started}
}

// A Daily names the board of one day at one size.
type Daily struct {
	Day  Day
	Size engine.Size
}

// Par is the best score known for a starting board, by the solver or a player.
type Par struct {
	Best   int
	Solved bool // the solver has looked; until then Best means little
	Proven bool
}

// FullClear is the par of a board that is known to be clearable.
func FullClear(squares int) Par { return Par{Best: squares, Solved: true, Proven: true} }

// A GameFilter selects games. Its zero value selects all that the viewer may read.
type GameFilter struct {
	Player       PlayerID
	Names        Pattern
	Size         engine.Size
	State        gamelog.State
	Mode         gamelog.Mode
	Class        ClassID   // only that class's students
	Match        MatchCode // only that match's entries
	Since, Until time.Time // bounds on the start; Until is not included
	// OwnOrTaught leaves out the public games of other players, unless the viewer is an admin.
	OwnOrTaught bool

	// After continues a list from one of its games, at the same cost however
	// far down that is.
	After *Game
}

// A Summary covers a player's finished ladder games at one size.
type Summary struct {
	Size    engine.Size
	Games   int
	Best    int
	Average float64
}
