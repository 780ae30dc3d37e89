package play

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Record is a game to look back on.
type Record struct {
	Log   gamelog.Log // the valid part
	Fault error       // what is wrong with the rest

	Stored bool // it is from the store and not a file, so it has the fields below
	Game   rules.Game
	Par    rules.Par // zero if withheld
	Review Review
}

// ReadRecord reads a log file. It fails only if there is nothing to show.
func ReadRecord(r io.Reader) (Record, error) {
	log, err := gamelog.Read(r)
	if log.Game == 0 {
		return Record{}, err
	}
	log, illegal := log.Valid()
	if illegal != nil { // which comes before any fault in the syntax
		err = illegal
	}
	return Record{Log: log, Fault: err}, nil
}

// Pause returns how long a replay waits before an event: the time that the
// player took, but long enough to see and not so long as to bore.
func Pause(events []gamelog.Event, i int) time.Duration {
	pause := events[i].Elapsed
	if i > 0 {
		pause -= events[i-1].Elapsed
	}
	return min(max(pause, 250*time.Millisecond), 3*time.Second)
}

// Readable returns a game if this visit may read its log. Every way to a log
// passes through here.
func (v *Visit) Readable(ctx context.Context, id gamelog.ID) (rules.Game, error) {
	g, err := v.hub.store.Game(ctx, id)
	if errors.Is(err, rules.ErrNotFound) {
		return g, fmt.Errorf("there is no game %s", id)
	} else if err != nil {
		return g, err
	}
	return g, rules.May(v.viewer(), rules.ReadGame, g, v.hub.Now())
}

// Record returns a stored game that this visit may read.
func (v *Visit) Record(ctx context.Context, id gamelog.ID) (Record, error) {
	g, err := v.Readable(ctx, id)
	if err != nil {
		return Record{}, err
	}
	log, err := v.hub.store.Log(ctx, g)
	if err != nil {
		return Record{}, err
	}
	r := Record{Stored: true, Game: g, Par: v.parOf(ctx, g)}
	r.Log, r.Fault = log.Valid()
	return r, nil
}

// parOf returns a stored game's par, if it is known and may be shown.
func (v *Visit) parOf(ctx context.Context, g rules.Game) (par rules.Par) {
	switch {
	case g.Mode == gamelog.Daily:
		return rules.Par{Best: g.Squares, Solved: true, Proven: true}
	case g.State != gamelog.Playing && v.withheld(g, "par") == nil:
		par, _ = v.hub.store.Par(ctx, g.Board) // without it, the game is shown with no par
	}
	return par
}

// Replay opens a stored game in the viewer.
func (v *Visit) Replay(ctx context.Context, id gamelog.ID) Reply {
	record, err := v.Record(ctx, id)
	if err != nil {
		return v.failed(err)
	}
	return Reply{Show: ReplayScreen{record}}
}
