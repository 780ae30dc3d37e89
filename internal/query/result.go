package query

import (
	"context"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Result is how a game finished, and where that put its player.
type Result struct {
	Game     rules.Game
	Position gamelog.Position
	Standing rules.Standing // the player's row, if this game counted towards it
	Daily    *DailyResult   // nil unless the game is a daily
	Form     rules.Form     // after a ladder game, once its par is known
	Record   bool           // the game has beaten an earlier record
	Before   Before
	Earlier  rules.Game // the game that this one retried, if any

	Link string // to its replay on the web, if there is one

	Par        rules.Par
	ParPending bool // the solver is still looking
	Reviewable bool // review and retry are allowed
}

// Before is how a player stood just before the last move of a ladder game.
type Before struct {
	Known bool
	Rank  int
	Form  rules.Form
}

// Before is for a game that is about to finish.
func (q *Queries) Before(ctx context.Context, g rules.Game) Before {
	if g.Rules().Ranks != rules.OnLadder {
		return Before{}
	}
	rank := q.StandingOf(ctx, rules.Table{Size: g.Size}, g.Player).Rank
	form, err := q.Form(ctx, g.Player, g.Size)
	return Before{Known: err == nil, Rank: rank, Form: form}
}

// Result describes a player's own finished game. Its reads only add to the
// news, so it leaves out whatever the store cannot say.
func (q *Queries) Result(ctx context.Context, viewer rules.Viewer, g rules.Game, position gamelog.Position) Result {
	stored, err := q.Game(ctx, viewer, rules.ReadGame, g.ID)
	if err == nil {
		g = stored
	}
	now := q.clock.Now()
	r := Result{Game: g, Position: position, Par: q.Par(ctx, viewer, g)}
	r.Reviewable = rules.May(viewer, rules.ReviewGame, g, now) == nil && rules.May(viewer, rules.RetryGame, g, now) == nil
	if g.Ranked || g.CountsForDaily() {
		r.Standing = q.StandingOf(ctx, rules.Table{Size: g.Size, Day: g.Day}, g.Player)
	}
	if g.Ranked && r.Standing.Game == g.ID && r.Standing.Rank == 1 {
		leaders, _ := q.Top(ctx, rules.Table{Size: g.Size}, "", 2)
		r.Record = r.Standing.Games > 1 || len(leaders) > 1
	}
	if g.Day != "" {
		if daily, err := q.DailyResult(ctx, g.Player, g.Daily()); err == nil {
			r.Daily = &daily
		}
	}
	return r
}

// IsPersonalBest reports whether the game has beaten its player's earlier best.
func (r Result) IsPersonalBest() bool {
	return r.Game.Ranked && r.Standing.Game == r.Game.ID && r.Standing.Games > 1
}

// Best returns the score that the game is measured against.
func (r Result) Best() int { return max(r.Par.Best, r.Game.Cleared) }

// Stars returns how well the game went, once its par is known.
func (r Result) Stars() int { return rules.Stars(r.Game.Size, r.Game.Cleared, r.Best()) }
