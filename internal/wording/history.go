package wording

import (
	"fmt"
	"time"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Games lays out a list of games, with times in a time zone.
func Games(games []rules.Game, zone *time.Location) Table {
	t := Table{Columns: []Column{
		{"Game", Text, 3}, {"Player", Name, 0}, {"Mode", Text, 2}, {"Size", Text, 0},
		{"State", Text, 4}, {"Cleared", Number, 0}, {"Started", Text, 1},
	}}
	for _, g := range games {
		t.Rows = append(t.Rows, []string{
			g.ID.String(), g.Name, string(g.Mode), g.Size.String(), outcome(g),
			fmt.Sprintf("%d/%d", g.Cleared, g.Squares), g.Started.In(zone).Format("2006-01-02 15:04"),
		})
	}
	return t
}

// Summaries lays out a player's best and average at each size.
func Summaries(sizes []rules.Summary) Table {
	t := Table{Columns: []Column{{"Size", Text, 0}, {"Games", Number, 1}, {"Best", Number, 0}, {"Average", Number, 0}}}
	for _, s := range sizes {
		t.Rows = append(t.Rows, []string{s.Size.String(), fmt.Sprint(s.Games), fmt.Sprint(s.Best), fmt.Sprintf("%.1f", s.Average)})
	}
	return t
}

// Remarks gives a player's trend and streak, where there are any.
func Remarks(h query.History) (remarks []string) {
	var shares []float64
	for _, score := range h.Recent {
		share, known := score.OfPar()
		if known {
			shares = append(shares, share)
		}
	}
	if len(shares) > 0 {
		remarks = append(remarks, trend(shares))
	}
	if h.Streak > 0 {
		remarks = append(remarks, fmt.Sprintf("Daily streak: %s.", Count(h.Streak, "day")))
	}
	return remarks
}

// trend compares the latest games with those before, as shares of par.
func trend(shares []float64) string {
	half := len(shares) / 2
	switch {
	case len(shares) == 1:
		return fmt.Sprintf("You cleared %.0f%% of the best possible in your last game.", meanPercent(shares))
	case half < 2:
		return fmt.Sprintf("You cleared %.0f%% of the best possible in your last %d games.", meanPercent(shares), len(shares))
	}
	return fmt.Sprintf("You cleared %.0f%% of the best possible in your last %d games, and %.0f%% in the %d before.",
		meanPercent(shares[half:]), len(shares)-half, meanPercent(shares[:half]), half)
}

func meanPercent(shares []float64) (mean float64) {
	for _, share := range shares {
		mean += 100 * share / float64(len(shares))
	}
	return mean
}
