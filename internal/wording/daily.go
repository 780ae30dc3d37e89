package wording

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// DailyName returns "Daily #12", with the size if it is not everybody's.
func DailyName(daily rules.Daily, number int) string {
	name := fmt.Sprint("Daily #", number)
	if number == 0 {
		name = "Daily of " + string(daily.Day)
	}
	if daily.Size != rules.DailySize() {
		name += " " + daily.Size.String()
	}
	return name
}

// BarLabel returns "80" or "75-79".
func BarLabel(b rules.Bar) string {
	if b.Least == b.Most {
		return fmt.Sprint(b.Most)
	}
	return fmt.Sprintf("%d-%d", b.Least, b.Most)
}

// Histogram draws how everybody scored, with a longest bar of so many characters.
func Histogram(d query.DailyResult, width int) (lines []string) {
	bars, most := d.Scores.Histogram(d.Squares()), 1
	for _, b := range bars {
		most = max(most, b.Players)
	}
	for _, b := range bars {
		line := fmt.Sprintf("%*s |", len(BarLabel(bars[1])), BarLabel(b))
		if b.Players > 0 {
			line += fmt.Sprint(strings.Repeat("#", max(1, b.Players*width/most)), " ", b.Players)
		}
		if d.Entered && b.Has(d.Own) {
			line += " <- you"
		}
		lines = append(lines, line)
	}
	return lines
}

// DailyHeading is the line above a histogram.
func DailyHeading(d query.DailyResult) string {
	return fmt.Sprintf("%s, %s so far:", DailyName(d.Daily, d.Number), Count(d.Players(), "player"))
}

// DailyOutlook gives the player's streak, and when to come back.
func DailyOutlook(d query.DailyResult) (sentences []string) {
	if d.Streak > 0 {
		sentences = append(sentences, fmt.Sprintf("Streak: %s.", Count(d.Streak, "day")))
	}
	minutes := int((d.NextIn + time.Minute - 1) / time.Minute)
	return append(sentences, fmt.Sprintf("Next daily in %dh %02dm.", minutes/60, minutes%60))
}

// DailyReport is all that there is to say of how a daily has gone, for a player who has a prompt.
func DailyReport(d query.DailyResult) []string {
	lines := slices.Concat([]string{DailyHeading(d)}, Histogram(d, 30), []string{strings.Join(DailyOutlook(d), " ")})
	if !d.Yesterday {
		return lines
	}
	word := "solution"
	if d.Size != rules.DailySize() {
		word += " " + d.Size.String()
	}
	return append(lines, "Type "+word+" to see how yesterday's is cleared.")
}

// Solution says what the solver's line on a past daily comes to.
func Solution(s query.Solution) string {
	last, _ := s.Log.Last() // the log is valid
	return fmt.Sprintf("%s: this line clears %d of %d in %s.", DailyName(s.Daily, s.Number), last.Cleared(), last.Squares(), Count(last.Move()-1, "move"))
}
