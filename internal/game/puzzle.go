package game

import (
	"errors"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
)

var (
	errNoUndo = errors.New("a puzzle has no undo: r gives up, and shows the answer")
	errPaused = errors.New("that was not played, since this puzzle is over: press Enter for the next")
)

// Puzzle opens the puzzle that waits for the player, or a new one. rated skips the lessons.
func (o *Open) Puzzle(rated bool) error {
	if rated {
		if err := o.Enrol(); err != nil {
			return err
		}
	}
	dealt, err := o.hub.Puzzles.Next(o.ctx, o.player().ID, rated)
	if err != nil {
		return err
	}
	if dealt.Game != 0 {
		return o.resumeOrOffer(dealt.Game, "puzzle")
	}
	o.begin(rules.Game{Mode: gamelog.Puzzle, Board: dealt.Board})
	o.showPuzzle(dealt)
	return nil
}

func (o *Open) showPuzzle(dealt puzzle.Dealt) {
	o.puzzle = &dealt
	o.out.Add(event.PuzzleDealt{Puzzle: dealt})
}

// Dealt returns the puzzle on the board, with the player's latest rating, or nil in other modes.
func (o *Open) Dealt() *puzzle.Dealt { return o.puzzle }

func (o *Open) reportPuzzle() {
	result := o.hub.Puzzles.Result(o.ctx, o.game, o.position)
	o.puzzle = &result.Dealt
	o.out.Add(event.PuzzleEnded{Result: result})
}

// Pause leaves the game that has ended on the board.
func (o *Open) Pause() error { return nil }

// Paused reports whether the board waits for the player to ask for another puzzle.
func (o *Open) Paused() bool { return o.reported }

// GoBack pauses after the practice of a puzzle, and otherwise returns to the ladder.
func (o *Open) GoBack() error {
	if o.ofPuzzle {
		return o.Pause()
	}
	return o.BackToLadder()
}
