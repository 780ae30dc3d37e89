package gamelog

import (
	"errors"
	"fmt"

	"example.org/gridmatch/engine"
)

// A State says whether a game has ended, and how.
type State string

// The states.
const (
	Playing   State = "playing"
	Finished  State = "finished"
	Abandoned State = "abandoned"
)

// States returns every state.
func States() []State { return []State{Playing, Finished, Abandoned} }

// A Position is a game after some of its events.
type Position struct {
	engine.Game
	State  State
	Events int
	Undos  int
	Redos  int
	Hints  int
}

// Start returns the position before any event.
func Start(board engine.Board) Position {
	return Position{Game: engine.NewGame(board), State: Playing}
}

// Do returns the position after an action, or p and the reason that the action
// is not allowed. Only a Move uses at.
func (p Position) Do(action Action, at engine.Square) (Position, error) {
	if p.State != Playing {
		return p, fmt.Errorf("the game is already %s", p.State)
	}
	switch over := p.Finished(); {
	case over && action != Finish:
		return p, errors.New("no legal move is left, so the game must finish")
	case !over && action == Finish:
		return p, errors.New("the game cannot finish while a legal move is left")
	}
	next := p
	var err error
	switch action {
	case Move:
		next.Game, err = p.Play(at)
	case Undo:
		next.Game, err = p.Undo()
		next.Undos++
	case Redo:
		next.Game, err = p.Redo()
		next.Redos++
	case Hint:
		next.Hints++
	case Finish:
		next.State = Finished
	case Abandon:
		next.State = Abandoned
	default:
		err = fmt.Errorf("%.20q is not an action", action)
	}
	if err != nil {
		return p, err
	}
	next.Events++
	return next, nil
}

func (p Position) checkScore(e Event) error {
	if p.Cleared() != e.Cleared {
		return fmt.Errorf("wrong score: the log says %d cleared, and the moves make %d", e.Cleared, p.Cleared())
	}
	return nil
}

// Positions returns the start and the position after each event. For a damaged
// log it returns the valid ones with the fault.
func (l Log) Positions() ([]Position, error) {
	positions := append(make([]Position, 0, len(l.Events)+1), Start(l.Board))
	for i, e := range l.Events {
		next, err := positions[i].Do(e.Do, e.At)
		if err == nil {
			err = next.checkScore(e)
		}
		if err != nil {
			return positions, l.faultAt(i, err)
		}
		positions = append(positions, next)
	}
	return positions, nil
}

// Last returns the final position, or the last valid one with the fault.
func (l Log) Last() (Position, error) {
	positions, err := l.Positions()
	return positions[len(positions)-1], err
}

// Valid returns the part of the log before its first fault, and that fault.
func (l Log) Valid() (Log, error) {
	last, err := l.Last()
	l.Events = l.Events[:last.Events]
	return l, err
}

// Audit returns the final position and every wrong score on the way. It stops
// at an illegal event, since the boards after one cannot be known.
func (l Log) Audit() (last Position, faults []error) {
	last = Start(l.Board)
	for i, e := range l.Events {
		var err error
		last, err = last.Do(e.Do, e.At)
		if err != nil {
			return last, append(faults, l.faultAt(i, fmt.Errorf("illegal %s: %w", e.Do, err)))
		}
		if err := last.checkScore(e); err != nil {
			faults = append(faults, l.faultAt(i, err))
		}
	}
	return last, faults
}
