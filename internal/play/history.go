package play

import (
	"context"
	"fmt"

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

// History returns the player's bests, averages and recent scores.
func (v *Visit) History(ctx context.Context) (h History, err error) {
	if h.Sizes, err = v.hub.store.Summaries(ctx, v.player.ID); err != nil {
		return h, err
	}
	games, err := v.hub.store.Games(ctx, v.viewer(), v.hub.today(), rules.GameFilter{Player: v.player.ID, State: gamelog.Finished}, 3*recentScores)
	if err != nil {
		return h, err
	}
	for _, g := range games {
		if g.Mode == gamelog.Ladder && !g.Void && len(h.Recent) < recentScores {
			h.Recent = append([]Score{{g.Size, g.Cleared, g.Squares, v.parOf(ctx, g)}}, h.Recent...)
		}
	}
	h.Streak, err = v.hub.store.Streak(ctx, v.player.ID, v.hub.today())
	return h, err
}

// Remarks gives the trend and the streak, where there are any.
func (h History) Remarks() (remarks []string) {
	if trend := h.trend(); trend != "" {
		remarks = append(remarks, trend)
	}
	if h.Streak > 0 {
		remarks = append(remarks, fmt.Sprintf("Daily streak: %s.", Count(h.Streak, "day")))
	}
	return remarks
}

// trend compares the latest games with those before, as shares of par.
func (h History) trend() string {
	var shares []float64
	for _, score := range h.Recent {
		if share, known := score.OfPar(); known {
			shares = append(shares, share)
		}
	}
	percent := func(part []float64) (sum float64) {
		for _, share := range part {
			sum += 100 * share / float64(len(part))
		}
		return sum
	}
	switch half := len(shares) / 2; {
	case len(shares) == 0:
		return ""
	case len(shares) == 1:
		return fmt.Sprintf("You cleared %.0f%% of par in your last game.", percent(shares))
	case half < 2:
		return fmt.Sprintf("You cleared %.0f%% of par in your last %d games.", percent(shares), len(shares))
	default:
		return fmt.Sprintf("You cleared %.0f%% of par in your last %d games, and %.0f%% in the %d before.",
			percent(shares[half:]), len(shares)-half, percent(shares[:half]), half)
	}
}
