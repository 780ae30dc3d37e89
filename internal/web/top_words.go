package web

import (
	"fmt"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// tableWords are what a leaderboard's page says about its table.
type tableWords struct {
	Heading, Explanation         string
	Measure, Aside, Played, When string // the headings of columns
	Empty                        string // in place of rows
	Replays                      bool   // its rows have games
	Joinable                     bool   // a game played now could be on the table
}

func describe(t rules.Table, now time.Time) tableWords {
	size := t.Size.String()
	w := tableWords{
		Heading: "Best games on " + size + dates(t, now.Location()), Measure: "Cleared", Aside: "Undos", Played: "Games", When: "Finished", Replays: true,
		Explanation: "Each player’s best ladder game with no hint: most squares cleared, then fewest undos, then earliest.",
	}
	switch {
	case t.Day != "":
		w.Heading = fmt.Sprintf("The %s daily of %s", size, t.Day.Start(time.UTC).Format(dateLayout))
		w.Explanation = "One board for everybody, and each player’s first game on it. Replays open when the day has ended."
	case t.By == rules.ByTotal:
		w.Heading, w.Measure, w.Aside = "Most cleared on "+size+dates(t, now.Location()), "Total", "Best"
		w.Explanation = "The squares that each player has cleared in all their ranked games."
	case t.By == rules.ByForm:
		w.Heading, w.Measure, w.Aside, w.When = "Form on "+size, "Form", "Best", "Last played"
		w.Explanation = "How much of the best possible score each player clears, over their last 10 ladder games. A lucky deal does not help."
	}
	w.Empty, w.Joinable = whyEmpty(t, now)
	return w
}

// narrowed blames a page or a search for an empty table, if the address has either.
func (w tableWords) narrowed(a topAddress) tableWords {
	switch {
	case a.skip > 0:
		w.Empty, w.Joinable = "The table ends before this page.", false
	case a.player != "":
		w.Empty, w.Joinable = fmt.Sprintf("Nobody on this table is called “%s”. A * stands for any text, as in ada*.", a.player), false
	}
	return w
}

func whyEmpty(t rules.Table, now time.Time) (advice string, joinable bool) {
	size, today := t.Size.String(), rules.DayOf(now)
	switch {
	case t.Day == today:
		return "Nobody has finished this daily yet. To play it in a terminal, type: daily " + size, true
	case t.Day > today || t.Since.After(now):
		return "That is still to come. Choose an earlier date.", false
	case t.Day != "":
		return "Nobody finished the daily of that day. Choose another day.", false
	case !t.Until.IsZero() && !t.Until.After(now):
		return "Nobody finished a ranked game on " + size + " in that time. Choose other dates.", false
	case t.By == rules.ByForm:
		return fmt.Sprintf("Nobody has form here yet. It takes %d games on %s, with one in the last %d days.%s",
			rules.FormNeeds, size, rules.FormDays, howToReach(t.Size)), true
	}
	return "Nobody is on this table yet. Finish a game on " + size + " to take first place." + howToReach(t.Size), true
}

func howToReach(size engine.Size) string {
	if size == engine.Ladder()[0] {
		return ""
	}
	return fmt.Sprintf(" The ladder starts at %s, and each game that you finish opens the next size.", engine.Ladder()[0])
}

// dates ends a heading, such as ", since 4 Jan 2027".
func dates(t rules.Table, zone *time.Location) string {
	since, until := moment(t.Since.In(zone), 0), moment(t.Until.In(zone), -1) // Until itself is left out
	switch {
	case t.Since.IsZero() && t.Until.IsZero():
		return ""
	case t.Until.IsZero():
		return ", since " + since
	case t.Since.IsZero():
		return ", up to " + until
	case since == until:
		return ", " + since
	}
	return ", " + since + " to " + until
}

// moment gives the start of a day as a date, moved by so many days, and any other time in full.
func moment(t time.Time, days int) string {
	day := rules.DayOf(t)
	if t.Equal(day.Start(t.Location())) {
		return day.Add(days).Start(time.UTC).Format(dateLayout)
	}
	return t.Format(timeLayout)
}
