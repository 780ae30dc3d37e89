package game

import (
	"fmt"
	"sort"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Practise opens a board that the player has chosen. That could be any board at
// all, so it gets no help, and it may not be one that is being competed on.
func (o *Open) Practise(board engine.Board) error {
	if err := o.hub.Queries.CheckNotDaily(o.ctx, board); err != nil {
		return err
	}
	if o.session.Stored() {
		if err := o.hub.Matches.CheckPractice(o.ctx, o.player().ID, board); err != nil {
			return err
		}
		if err := o.hub.Puzzles.CheckPractice(o.ctx, o.player().ID, board); err != nil {
			return err
		}
	}
	return o.practise(board, true, event.Practising)
}

func (o *Open) practise(board engine.Board, chosen bool, why event.Event) error {
	if !board.HasMove() {
		return fmt.Errorf("that board has no legal move: it needs a group of %d or more", engine.MinGroup)
	}
	o.begin(rules.Game{Mode: gamelog.Practice, Board: board, Chosen: chosen})
	o.out.Add(why, event.ToBoard{})
	return nil
}

// Retry plays a game's board again, against that game.
func (o *Open) Retry(viewer rules.Viewer, id gamelog.ID) error {
	g, err := o.hub.Queries.Game(o.ctx, viewer, rules.RetryGame, id)
	if err != nil {
		return err
	}
	if err := o.practise(g.Board, g.Chosen, event.Practising); err != nil {
		return err
	}
	o.ofPuzzle = g.Rules().OneTry
	o.playAgainst(viewer, id)
	return nil
}

// Try practises from the position before a reviewed move.
func (o *Open) Try(lesson query.Lesson) error {
	board, verdict, already := lesson.Before.Board(), lesson.Verdict(), lesson.Before.Cleared()
	// The target is the review's own figure, so that the two agree.
	par := rules.Par{Best: verdict.BestBefore - already, Solved: true, Proven: verdict.Proven}
	if err := o.hub.Store.RaisePar(board, par); err != nil {
		return err
	}
	if err := o.practise(board, lesson.Game.Chosen, event.Trying{Move: lesson.Move, Cleared: lesson.Game.Cleared - already}); err != nil {
		return err
	}
	o.ofPuzzle = lesson.Game.Rules().OneTry
	return nil
}

// An earlier is the finished game that a retry is played against.
type earlier struct {
	Pace
	events []gamelog.Event
	timer  *time.Timer // wakes the visit when that game's score changed
}

// A Pace is where an earlier game stood after as much time as a retry has taken.
type Pace struct {
	Game    rules.Game // zero if the open game is not a retry
	Cleared int
	Ended   bool
}

// Pace returns how the game that is being retried stood, as of the last KeepUp.
func (o *Open) Pace() Pace {
	if o.earlier == nil {
		return Pace{}
	}
	return o.earlier.Pace
}

// playAgainst gives the open game an earlier one to race, if that was finished
// and the player may still read it. A retry goes on without one.
func (o *Open) playAgainst(viewer rules.Viewer, id gamelog.ID) {
	record, err := o.hub.Queries.Record(o.ctx, viewer, id)
	if err == nil && record.Fault == nil && record.Game.State == gamelog.Finished {
		o.earlier = &earlier{Pace: Pace{Game: record.Game}, events: record.Log.Events}
	}
}

// resumeAgainst is playAgainst for a game that has been loaded from the store.
func (o *Open) resumeAgainst() {
	if !o.game.Rules().ShowsPar {
		return
	}
	if id, err := o.hub.Store.Earlier(o.ctx, o.game.ID); err == nil {
		o.playAgainst(o.session.Self(), id)
	}
}

// keepPace moves the earlier game on to the present, and asks to be woken at its next move.
func (o *Open) keepPace() {
	e := o.earlier
	if e == nil {
		return
	}
	e.stop()
	elapsed := o.hub.Clock.Now().Sub(o.game.Started)
	played := sort.Search(len(e.events), func(i int) bool { return e.events[i].Elapsed > elapsed })
	e.Ended = played == len(e.events)
	if played > 0 {
		e.Cleared = e.events[played-1].Cleared
	}
	if !e.Ended {
		e.timer = time.AfterFunc(max(e.events[played].Elapsed-elapsed, live.Tick), o.presence.WakeUp)
	}
}

func (e *earlier) stop() {
	if e != nil && e.timer != nil {
		e.timer.Stop()
	}
}
