package wording

import (
	"fmt"
	"strings"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Cheer is the phrase for a result that deserves to stand out, or "".
func Cheer(r query.Result) string {
	switch {
	case !r.IsBest():
		return ""
	case r.Standing.Rank == 1:
		return "New record!"
	}
	return "New personal best!"
}

// Rank says where a game stands, or why it does not.
func Rank(r query.Result) string {
	g, s := r.Game, r.Standing
	daily := g.Rules().Ranks == rules.OnDaily
	switch {
	case g.Rules().Ranks == rules.Unranked:
		return fmt.Sprintf("A %s game does not rank.", g.Mode)
	case g.Hints > 0:
		return "A game with a hint does not rank."
	case g.Void:
		return "An admin has voided this game."
	case daily && !g.Counted:
		return "Only your first game on a daily counts."
	case s.Rank == 0:
		return "Type top to see where it ranks."
	case g.Late:
		return fmt.Sprintf("Rank %d on the %s daily of %s, with the %d that you had when that day ended.", s.Rank, g.Size, g.Day, g.InTime)
	case daily:
		return fmt.Sprintf("Rank %d on the %s daily, with a streak of %s.", s.Rank, g.Size, Count(r.Streak, "day"))
	case s.Game == g.ID:
		return fmt.Sprintf("Rank %d on %s.", s.Rank, g.Size)
	}
	return fmt.Sprintf("Rank %d on %s, with your best of %d.", s.Rank, g.Size, s.Cleared)
}

// CheerAndRank is both, on one line.
func CheerAndRank(r query.Result) string { return strings.TrimSpace(Cheer(r) + " " + Rank(r)) }

// DailyLine is a line to paste to friends, for a daily that counted, and
// otherwise "". It gives nothing of the board away.
func DailyLine(r query.Result) string {
	g := r.Game
	if !g.CountsForDaily() {
		return ""
	}
	const width = 10
	score := g.Cleared
	if g.Late {
		score = g.InTime
	}
	filled := score * width / g.Squares
	return fmt.Sprintf("GridMatch %s %s [%s%s] %d/%d, %s, streak %d", g.Day, g.Size,
		strings.Repeat("#", filled), strings.Repeat("-", width-filled), score, g.Squares, Count(g.Undos, "undo"), r.Streak)
}

// Result returns all that there is to say of a game, from "Game is finished" on.
func Result(r query.Result) []string {
	lines := []string{FinishLine(r.Position)}
	if r.ParPending {
		lines = append(lines, "Par: still being worked out.")
	} else if r.Par.Solved {
		lines = append(lines, "Par: "+AgainstPar(r.Game.Cleared, r.Par)+".")
	}
	lines = append(lines, CheerAndRank(r))
	if r.Game.CountsForDaily() {
		lines = append(lines, DailyLine(r))
	}
	if r.Reviewable {
		lines = append(lines, "Type review to see what was possible, or retry.")
	}
	return lines
}
