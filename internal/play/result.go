package play

import (
	"context"
	"fmt"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Result is how a game finished, and where that put its player.
type Result struct {
	Game     rules.Game
	Position gamelog.Position
	Standing rules.Standing // the player's row, if this game counted towards it
	Streak   int            // of dailies

	par *parSearch
}

// finish reports the game that has just ended, and deals the next.
func (v *Visit) finish(ctx context.Context) Reply {
	r := &Result{Game: v.open.game, Position: v.open.position, par: v.open.par}
	// These reads only add to the news, so the game goes on without any that fail.
	if stored, err := v.hub.store.Game(ctx, r.Game.ID); err == nil {
		r.Game = stored
	}
	if g := r.Game; g.Ranked || g.CountsForDaily() {
		if rows, _ := v.hub.store.Around(ctx, rules.Table{Size: g.Size, Day: g.Day}, v.player.ID, 0); len(rows) == 1 {
			r.Standing = rows[0]
		}
	}
	switch r.Game.Mode {
	case gamelog.Daily:
		r.Streak, _ = v.hub.store.Streak(ctx, v.player.ID, v.hub.today())
	case gamelog.Ladder:
		if v.player.Size = r.Game.Size.Next(); v.player.Size.Rows > v.player.Reached.Rows {
			v.player.Reached = v.player.Size
		}
	}
	v.last = r
	reply := v.deal(v.player.Size)
	reply.Ended = r
	return reply
}

const newRecord, newBest = "New record!", "New personal best!"

// Cheers are the phrases of a result that deserve to stand out.
func Cheers() []string { return []string{newRecord, newBest} }

// best reports whether the game is a new personal best or a record.
func (r *Result) best() bool {
	return r.Game.Ranked && r.Standing.Game == r.Game.ID && (r.Standing.Games > 1 || r.Standing.Rank == 1)
}

// Rank says where the game stands, or why it does not.
func (r *Result) Rank() string {
	g, s := r.Game, r.Standing
	switch {
	case g.Mode == gamelog.Practice:
		return "A practice game does not rank."
	case g.Hints > 0:
		return "A game with a hint does not rank."
	case g.Void:
		return "An admin has voided this game."
	case g.Mode == gamelog.Daily && !g.Counted:
		return "Only your first game on a daily counts."
	case s.Rank == 0:
		return "Type top to see where it ranks."
	case g.Mode == gamelog.Daily:
		return fmt.Sprintf("Rank %d on the %s daily, with a streak of %s.", s.Rank, g.Size, Count(r.Streak, "day"))
	case r.best() && s.Rank == 1:
		return fmt.Sprintf("%s Rank 1 on %s.", newRecord, g.Size)
	case r.best():
		return fmt.Sprintf("%s Rank %d on %s.", newBest, s.Rank, g.Size)
	case s.Game == g.ID:
		return fmt.Sprintf("Rank %d on %s.", s.Rank, g.Size)
	}
	return fmt.Sprintf("Rank %d on %s, with your best of %d.", s.Rank, g.Size, s.Cleared)
}

// Share returns a line to paste to friends, for a daily that counted.
func (r *Result) Share() string {
	if !r.Game.CountsForDaily() {
		return ""
	}
	return shareLine(r.Game, r.Streak)
}

// Par compares the score with what was possible. It is "" if par is withheld.
func (r *Result) Par() string {
	g := r.Game
	if g.Mode == gamelog.Daily {
		return ParText(g.Cleared, rules.Par{Best: g.Squares, Solved: true, Proven: true})
	} else if r.par == nil {
		return ""
	}
	if par, done := r.par.result(); done {
		return ParText(g.Cleared, par)
	}
	return "still being worked out"
}

// Lines returns all that there is to say of the result, from "Game is finished" on.
func (r *Result) Lines() []string {
	lines := []string{FinishLine(r.Position)}
	if par := r.Par(); par != "" {
		lines = append(lines, "Par: "+par+".")
	}
	lines = append(lines, r.Rank())
	if share := r.Share(); share != "" {
		lines = append(lines, share)
	}
	if r.par != nil {
		lines = append(lines, "Type review to see what was possible, or retry.")
	}
	return lines
}

// AwaitPar gives the solver a moment more, for output that cannot be redrawn.
func (r *Result) AwaitPar() { r.par.await() }
