package query

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

var errAdminsVerify = errors.New("verify is for admins only")

// Verify replays every game and checks every leaderboard row, and returns the
// number of games. It reports each fault, and its progress.
func (q *Queries) Verify(ctx context.Context, viewer rules.Viewer, fault func(error), progress func(done, total int)) (games int, err error) {
	if !viewer.Admin {
		return 0, errAdminsVerify
	}
	return q.store.Verify(ctx, store.Auditor{Fault: fault, Progress: progress})
}

// VerifyGame replays one game, and reports where its log or its row is wrong.
func (q *Queries) VerifyGame(ctx context.Context, viewer rules.Viewer, id gamelog.ID, fault func(error)) error {
	g, err := q.Game(ctx, viewer, rules.ReadGame, id)
	if err != nil {
		return err
	}
	return q.store.VerifyGame(ctx, g, fault)
}
