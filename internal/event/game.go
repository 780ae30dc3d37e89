package event

import (
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Events of the open game.
type (
	// Board says that the open game's position is to be shown again.
	Board struct{}
	// ToBoard says that the player wants the board, and not whatever covers it.
	ToBoard struct{}
	// Cleared is a move: a group, and the board that it was cleared from.
	Cleared struct {
		From  engine.Board
		Group engine.Group
	}
	// Finished ends a game. The events after it are about the board that follows.
	// The result is filled in later if the solver is still at work.
	Finished struct{ Result *query.Result }
	// Abandoned is a game that was given up for another.
	Abandoned struct{ Game rules.Game }
	// Hinted is the solver's move.
	Hinted struct {
		At     engine.Square
		Size   int
		Proven bool
	}
	// Resumed is a stored game that is back on the board.
	Resumed struct {
		Game gamelog.ID
		Move int
	}
	// HeldElsewhere is a game that is open in another connection.
	HeldElsewhere struct{ Game gamelog.ID }
	// TakenOver is the game that was on the board, until another connection took it.
	TakenOver struct{ Game gamelog.ID }
	// Trying is practice from a move of a reviewed game, which cleared so many more.
	Trying struct{ Move, Cleared int }

	// PuzzleDealt is the puzzle that is now on the board.
	PuzzleDealt struct{ Puzzle puzzle.Dealt }
	// PuzzleEnded is its verdict. The board stays until the player asks for the next.
	PuzzleEnded struct{ Result puzzle.Result }

	// DailyOpened is the player's first game on today's daily.
	DailyOpened struct {
		Daily  rules.Daily
		Number int
	}
	// DailyReady is a daily that was made while the player went on with something else.
	DailyReady struct{ Daily rules.Daily }
	// DailyRepeated is a later game on a daily, whose first cleared so many.
	DailyRepeated struct {
		Cleared int
		Result  query.DailyResult
	}
	// DailyPast is a daily that is opened as practice.
	DailyPast struct{ Day rules.Day }
	// DailyEnding says that the day is nearly over.
	DailyEnding struct{ Left time.Duration }
	// DailyLate is a daily that goes on after its day, and counts with the score that it had.
	DailyLate struct{ Cleared int }
)

func (Board) event()         {}
func (ToBoard) event()       {}
func (Cleared) event()       {}
func (Finished) event()      {}
func (Abandoned) event()     {}
func (Hinted) event()        {}
func (Resumed) event()       {}
func (HeldElsewhere) event() {}
func (TakenOver) event()     {}
func (Trying) event()        {}
func (PuzzleDealt) event()   {}
func (PuzzleEnded) event()   {}
func (DailyOpened) event()   {}
func (DailyReady) event()    {}
func (DailyRepeated) event() {}
func (DailyPast) event()     {}
func (DailyEnding) event()   {}
func (DailyLate) event()     {}
