package wording

import (
	"fmt"
	"time"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Leaderboard names a table, such as "6x8, today, by best game".
func Leaderboard(l query.Leaderboard) string {
	if l.ByTotal {
		return fmt.Sprintf("%s, %s, by total cleared", l.Size, l.Period)
	}
	return fmt.Sprintf("%s, %s, by best game", l.Size, l.Period)
}

// Standings lays out rows of a leaderboard, with dates in a time zone.
func Standings(standings []rules.Standing, zone *time.Location) Table {
	t := Table{Columns: []Column{
		{"Rank", Number, 0}, {"Player", Name, 0}, {"Cleared", Number, 0}, {"Undos", Number, 2},
		{"Games", Number, 4}, {"Total", Number, 5}, {"Game", Text, 3}, {"Finished", Text, 1},
	}}
	for _, s := range standings {
		t.Rows = append(t.Rows, []string{
			fmt.Sprint(s.Rank), s.Name, fmt.Sprintf("%d/%d", s.Cleared, s.Squares), fmt.Sprint(s.Undos),
			fmt.Sprint(s.Games), fmt.Sprint(s.Total), s.Game.String(), string(rules.DayOf(s.Finished.In(zone))),
		})
	}
	return t
}
