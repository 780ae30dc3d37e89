package wording

import (
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Leaderboard names a table, such as "6x8, today, by best game".
func Leaderboard(l query.Leaderboard) string {
	switch l.By {
	case rules.ByForm:
		return fmt.Sprintf("%s, by form: cleared as a share of the best possible, %s", l.Size, FormPeriod)
	case rules.ByTotal:
		return fmt.Sprintf("%s, %s, by total cleared", l.Size, l.Period)
	}
	return fmt.Sprintf("%s, %s, by best game", l.Size, l.Period)
}

// FormPeriod is what form covers, where other tables have a period.
var FormPeriod = fmt.Sprintf("last %d games", rules.FormPlaces)

// NobodyBy is what an empty leaderboard says.
func NobodyBy(order rules.Order) string {
	if order == rules.ByForm {
		return fmt.Sprintf("%s It takes %d ladder games at one size, and one in the last %d days.", NoStandings, rules.FormNeeds, rules.FormDays)
	}
	return NoStandings
}

// FormAdvice tells a player who is missing from a table by form what to do. The
// ladder moves them up after each game, so they would not get there by playing on.
func FormAdvice(order rules.Order, standings []rules.Standing, player rules.PlayerID) []string {
	listed := slices.ContainsFunc(standings, func(s rules.Standing) bool { return s.Player == player })
	if order != rules.ByForm || listed {
		return nil
	}
	return []string{fmt.Sprintf("You need %d games at one size. To keep to one, use: settings ladder stay", rules.FormNeeds)}
}

// Standings lays out rows of a leaderboard, with dates in a time zone. Rows
// that have a form are shown by it.
func Standings(standings []rules.Standing, zone *time.Location) Table {
	if len(standings) > 0 && standings[0].Form.Games > 0 {
		return forms(standings, zone)
	}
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

func forms(standings []rules.Standing, zone *time.Location) Table {
	t := Table{Columns: []Column{
		{"Rank", Number, 0}, {"Player", Name, 0}, {"Form", Number, 0}, {"Games", Number, 4},
		{"Best", Number, 3}, {"Best game", Text, 2}, {"Last played", Text, 1},
	}}
	for _, s := range standings {
		best, game := "-", "-"
		if s.Game != 0 {
			best, game = fmt.Sprintf("%d/%d", s.Cleared, s.Squares), s.Game.String()
		}
		t.Rows = append(t.Rows, []string{
			fmt.Sprint(s.Rank), s.Name, s.Form.String() + "%", fmt.Sprint(s.Form.Games),
			best, game, string(rules.DayOf(s.Form.Latest.In(zone))),
		})
	}
	return t
}
