package play

import (
	"context"
	"sort"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

// An earlier is the finished game that a retry is played against.
type earlier struct {
	game   rules.Game
	events []gamelog.Event
	timer  *time.Timer // wakes the visit when that game's score changed
}

// A Pace is where an earlier game stood after as much time as a retry has taken.
type Pace struct {
	Game    rules.Game // zero if the open game is not a retry
	Cleared int
	Ended   bool
}

// playAgainst gives the open game an earlier one to race, if that was finished
// and the player may still read it. A retry goes on without one.
func playAgainst(ctx context.Context, v *Visit, viewer rules.Viewer, id gamelog.ID) {
	record, err := v.hub.Queries.Record(ctx, viewer, id)
	if err == nil && record.Fault == nil && record.Game.State == gamelog.Finished {
		v.open.earlier = &earlier{game: record.Game, events: record.Log.Events}
		keepPace(v)
	}
}

// resumeAgainst is playAgainst for a game that has been loaded from the store.
func resumeAgainst(ctx context.Context, v *Visit) {
	if !v.open.game.Rules().ShowsPar {
		return
	}
	id, err := v.hub.Store.Earlier(ctx, v.open.game.ID)
	if err == nil {
		playAgainst(ctx, v, v.session.Self(), id)
	}
}

// keepPace moves the earlier game on to the present, and asks to be woken at its next move.
func keepPace(v *Visit) {
	e := v.open.earlier
	if e == nil {
		return
	}
	e.stop()
	elapsed := v.hub.Clock.Now().Sub(v.open.game.Started)
	played := sort.Search(len(e.events), func(i int) bool { return e.events[i].Elapsed > elapsed })
	v.open.pace = Pace{Game: e.game, Ended: played == len(e.events)}
	if played > 0 {
		v.open.pace.Cleared = e.events[played-1].Cleared
	}
	if played < len(e.events) {
		e.timer = time.AfterFunc(max(e.events[played].Elapsed-elapsed, live.Tick), v.WakeUp)
	}
}

func (e *earlier) stop() {
	if e != nil && e.timer != nil {
		e.timer.Stop()
	}
}
