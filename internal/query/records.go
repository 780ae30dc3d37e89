package query

import (
	"cmp"
	"context"
	"io"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// A Record is a game to look back on.
type Record struct {
	Log   gamelog.Log // the valid part
	Fault error       // what is wrong with the rest

	Stored bool // it is from the store and not a file, so it has the fields below
	Game   rules.Game
	Par    rules.Par    // zero if the viewer may not see it
	Review rules.Review // nil unless one was asked for
}

// ReadRecord reads a log file. It fails only if there is nothing to show.
func ReadRecord(r io.Reader) (Record, error) {
	log, err := gamelog.Read(r)
	if log.Game == 0 {
		return Record{}, err
	}
	log, illegal := log.Valid()
	return Record{Log: log, Fault: cmp.Or(illegal, err)}, nil // an illegal move comes before any fault in the syntax
}

// Log returns a game's log as it is stored, faults and all.
func (q *Queries) Log(ctx context.Context, viewer rules.Viewer, id gamelog.ID) (gamelog.Log, error) {
	g, err := q.Game(ctx, viewer, rules.ReadGame, id)
	if err != nil {
		return gamelog.Log{}, err
	}
	return q.store.Log(ctx, g)
}

// Record returns a stored game for replay.
func (q *Queries) Record(ctx context.Context, viewer rules.Viewer, id gamelog.ID) (Record, error) {
	return q.record(ctx, viewer, rules.ReadGame, id)
}

func (q *Queries) record(ctx context.Context, viewer rules.Viewer, action rules.Action, id gamelog.ID) (Record, error) {
	g, err := q.Game(ctx, viewer, action, id)
	if err != nil {
		return Record{}, err
	}
	log, err := q.store.Log(ctx, g)
	if err != nil {
		return Record{}, err
	}
	r := Record{Stored: true, Game: g, Par: q.Par(ctx, viewer, g)}
	r.Log, r.Fault = log.Valid()
	return r, nil
}

// Par returns a game's par, or the zero Par if it is not known or may not be shown.
func (q *Queries) Par(ctx context.Context, viewer rules.Viewer, g rules.Game) rules.Par {
	if rules.May(viewer, rules.SeePar, g, q.clock.Now()) != nil {
		return rules.Par{}
	}
	if g.Rules().Clearable {
		return rules.FullClear(g.Squares)
	}
	par, _ := q.store.Par(ctx, g.Board) // without it, the game is shown with no par
	return par
}

// StoredReview returns the review that somebody has asked for before, or nil if
// there is none that the viewer may see. It never starts a search.
func (q *Queries) StoredReview(ctx context.Context, viewer rules.Viewer, r Record) (rules.Review, error) {
	if !r.Stored || r.Fault != nil || rules.May(viewer, rules.ReviewGame, r.Game, q.clock.Now()) != nil {
		return nil, nil
	}
	return q.store.Review(ctx, r.Game.ID)
}

// Review returns a finished game with the verdict on each move. Unless that is
// stored, it waits for the solver.
func (q *Queries) Review(ctx context.Context, viewer rules.Viewer, id gamelog.ID) (Record, error) {
	r, err := q.record(ctx, viewer, rules.ReviewGame, id)
	if err != nil || r.Fault != nil {
		return Record{}, cmp.Or(err, r.Fault)
	}
	r.Review, err = q.store.Review(ctx, id)
	// A review that falls short of a par found since is worth another search.
	if err == nil && (len(r.Review) == 0 || r.Review[0].BestBefore < r.Par.Best || !r.Review.Explained()) {
		r.Review, err = q.judge(ctx, viewer, r.Log)
	}
	if err != nil || len(r.Review) == 0 {
		return r, err
	}
	// Par and the review must not tell two stories.
	first := r.Review[0]
	found := rules.Par{Best: max(first.BestBefore, r.Par.Best), Solved: true, Proven: first.Proven || r.Par.Proven}
	if found != r.Par {
		r.Par = found
		_ = q.store.RaisePar(r.Log.Board, found) // a par that is lost can be found again
	}
	return r, nil
}

func (q *Queries) judge(ctx context.Context, viewer rules.Viewer, log gamelog.Log) (rules.Review, error) {
	log.Events = log.Events[:rules.Counted(log)]
	last, _ := log.Last() // the log is valid
	steps, err := q.solver.Review(ctx, solver.Owner(viewer.Player), log.Board, last.Line())
	if err != nil {
		return nil, err
	}
	review := make(rules.Review, len(steps))
	board := log.Board
	for i, step := range steps {
		review[i] = rules.Verdict{At: step.At, BestBefore: step.BestBefore, BestAfter: step.BestAfter, Better: step.Better, Proven: step.Proven}
		if step.Better != nil {
			review[i].Stranded = rules.Stranded(board, step.PlayedLine, step.BetterLine)
		}
		board, _ = board.Play(step.At) // it was played
	}
	_ = q.store.SetReview(log.Game, review) // a review that is lost can be worked out again
	return review, nil
}
