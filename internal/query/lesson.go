package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// A Lesson is one position of a reviewed game.
type Lesson struct {
	Record
	Move   int // counted from 1
	Before gamelog.Position
}

// Verdict returns the review's word on the move that was played from the position.
func (l Lesson) Verdict() rules.Verdict { return l.Review[l.Move-1] }

// Lesson returns the position before a move of a finished game, or with move 0
// before its costliest. It may wait for the solver.
func (q *Queries) Lesson(ctx context.Context, viewer rules.Viewer, id gamelog.ID, move int) (Lesson, error) {
	r, err := q.Review(ctx, viewer, id)
	if err != nil {
		return Lesson{}, err
	}
	if move == 0 {
		move = max(r.Review.Worst(), 0) + 1
	}
	if move < 1 || move > len(r.Review) {
		return Lesson{}, fmt.Errorf("game %s has no move %d: its last is move %d", id, move, len(r.Review))
	}
	lesson := Lesson{r, move, gamelog.Start(r.Log.Board)}
	for _, earlier := range r.Review[:move-1] {
		lesson.Before, err = lesson.Before.Do(gamelog.Move, earlier.At)
		if err != nil {
			return Lesson{}, fmt.Errorf("the stored review of game %s does not fit its log: %w", id, err)
		}
	}
	return lesson, nil
}

// BetterLine returns the log of a game that was never played: the lesson's game
// up to its position, and from there the best line that the solver finds.
func (q *Queries) BetterLine(ctx context.Context, viewer rules.Viewer, lesson Lesson) (gamelog.Log, error) {
	var line []engine.Square
	for _, earlier := range lesson.Review[:lesson.Move-1] {
		line = append(line, earlier.At)
	}
	verdict := lesson.Verdict()
	first := *cmp.Or(verdict.Better, &verdict.At)
	after, err := lesson.Before.Board().Play(first)
	if err != nil {
		return gamelog.Log{}, err
	}
	rest, err := q.solver.Par(ctx, solver.Owner(viewer.Player), after)
	if err != nil {
		return gamelog.Log{}, err
	}
	return logOf(lesson.Log.Header, slices.Concat(line, []engine.Square{first}, rest.Moves))
}

// logOf plays a line that finishes a game, at a pace that can be followed.
func logOf(header gamelog.Header, line []engine.Square) (gamelog.Log, error) {
	log, position := gamelog.Log{Header: header}, gamelog.Start(header.Board)
	for i, at := range line {
		var err error
		position, err = position.Do(gamelog.Move, at)
		if err != nil {
			return log, err
		}
		log.Events = append(log.Events, gamelog.Event{Elapsed: time.Duration(i+1) * time.Second, Do: gamelog.Move, At: at, Cleared: position.Cleared()})
	}
	if position.Finished() {
		last := log.Events[len(log.Events)-1]
		log.Events = append(log.Events, gamelog.Event{Elapsed: last.Elapsed, Do: gamelog.Finish, Cleared: last.Cleared})
	}
	return log, nil
}
