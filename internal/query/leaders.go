package query

import (
	"context"
	"slices"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

const (
	leaderRows   = 5
	leadersEvery = 3 * live.Tick
	// Whoever presses a key sees the news without being woken.
	wakesAtOnce = 50
)

// Leaders is the top of a table, for the panel beside the board.
type Leaders struct {
	Rows []Leader

	revision int64 // of the leaderboards, plus one so that 0 means never read
}

// A Leader is one row of Leaders.
type Leader struct {
	Player  rules.PlayerID
	Name    string
	Cleared int
}

// FollowLeaders calls wake whenever the top of a table changes.
func (q *Queries) FollowLeaders(ctx context.Context, t rules.Table, wake func()) *live.Subscription[Leaders] {
	return q.leaders.Subscribe(ctx, t, wake)
}

func (q *Queries) readLeaders(ctx context.Context, t rules.Table, last Leaders) (Leaders, bool, error) {
	revision, err := q.store.Revision(ctx)
	if err != nil || revision+1 == last.revision {
		return last, false, err
	}
	standings, err := q.store.Top(ctx, t, "", leaderRows)
	next := Leaders{revision: revision + 1}
	for _, s := range standings {
		next.Rows = append(next.Rows, Leader{s.Player, s.Name, s.Cleared})
	}
	return next, !slices.Equal(next.Rows, last.Rows), err
}

// FollowRevision gives a number that rises whenever any leaderboard may have changed.
func (q *Queries) FollowRevision(ctx context.Context, wake func()) *live.Subscription[int64] {
	return q.revisions.Subscribe(ctx, struct{}{}, wake)
}

func (q *Queries) readRevision(ctx context.Context, _ struct{}, last int64) (int64, bool, error) {
	revision, err := q.store.Revision(ctx)
	return revision, revision != last, err
}
