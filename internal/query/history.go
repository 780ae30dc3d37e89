package query

import (
	"context"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// History is a player's own record.
type History struct {
	Sizes  []rules.Summary
	Recent []Score // finished ladder games, oldest first
	Streak int
}

// A Score is one point on the chart of recent games.
type Score struct {
	Size             engine.Size
	Cleared, Squares int
	Par              rules.Par
}

// OfBoard returns the score as a share of the board.
func (s Score) OfBoard() float64 { return float64(s.Cleared) / float64(s.Squares) }

// OfPar returns the score as a share of par, if that is known.
func (s Score) OfPar() (share float64, known bool) {
	return float64(s.Cleared) / float64(max(s.Par.Best, s.Cleared, 1)), s.Par.Solved
}

const recentScores = 30

// History returns the viewer's own bests, averages and recent scores.
func (q *Queries) History(ctx context.Context, viewer rules.Viewer) (h History, err error) {
	h.Sizes, err = q.store.Summaries(ctx, viewer.Player)
	if err != nil {
		return h, err
	}
	page, err := q.Games(ctx, viewer, rules.GameFilter{Player: viewer.Player, State: gamelog.Finished}, 3*recentScores)
	if err != nil {
		return h, err
	}
	for _, g := range page.Games {
		if g.Rules().Ranks == rules.OnLadder && !g.Void && len(h.Recent) < recentScores {
			h.Recent = append(h.Recent, Score{g.Size, g.Cleared, g.Squares, q.Par(ctx, viewer, g)})
		}
	}
	slices.Reverse(h.Recent)
	h.Streak, err = q.store.Streak(ctx, viewer.Player, q.clock.Today())
	return h, err
}
