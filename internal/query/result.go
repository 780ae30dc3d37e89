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
	Streak   int            // of dailies

	Par        rules.Par
	ParPending bool // the solver is still looking
	Reviewable bool // review and retry are allowed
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
	if g.Rules().Ranks == rules.OnDaily {
		r.Streak, _ = q.store.Streak(ctx, g.Player, rules.DayOf(now))
	}
	return r
}

// IsBest reports whether the game is a new personal best or a record.
func (r Result) IsBest() bool {
	return r.Game.Ranked && r.Standing.Game == r.Game.ID && (r.Standing.Games > 1 || r.Standing.Rank == 1)
}
