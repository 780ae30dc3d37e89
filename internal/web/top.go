package web

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"example.org/gridmatch/internal/rules"
)

type topView struct {
	Heading, Explanation, Empty string
	Sizes, Orders, Periods      []tab
	Measure                     string // the heading of the column that ranks
	ShowBest                    bool   // the best game needs a column of its own
	Rows                        []standingRow
	More                        string // a link to a longer table

	Kept   map[string]string // the choices that the form has no field for
	Player string
	Dates  []dateField
}

type dateField struct {
	Label, Name string
	Value       rules.Day
}

type standingRow struct {
	rules.Standing
	Figure       string // what the row is ranked by
	Value, OutOf int    // the same, as a bar
	Date         string
	Replay       bool // a guest may open its game
}

func (s *Server) top(r *http.Request) (*response, error) {
	c, err := readTopChoices(r.PathValue("size"), r.URL.Query())
	if err != nil {
		return nil, err
	}
	table, err := c.table(s.config.Clock)
	if err != nil {
		return nil, badRequest(err)
	}
	v := topView{Sizes: c.sizeTabs(), Orders: c.orderTabs(), Periods: c.periodTabs(), Player: c.player}
	v.Rows, err = s.standings(r.Context(), table, rules.Pattern(c.player), c.limit+1)
	if err != nil {
		return nil, err
	}
	if len(v.Rows) > c.limit && c.limit < mostRows {
		longer := c
		longer.limit = mostRows
		v.More = longer.link()
	}
	v.Rows = v.Rows[:min(len(v.Rows), c.limit)]
	v.describe(table, s.config.Clock.Today())
	v.fillForm(table)
	return s.show(r, page{Template: "top", Script: "site.js", Title: v.Heading, Summary: v.Explanation, Body: v})
}

func (s *Server) standings(ctx context.Context, table rules.Table, names rules.Pattern, limit int) ([]standingRow, error) {
	standings, err := s.config.Queries.Top(ctx, table, names, limit)
	rows := make([]standingRow, len(standings))
	for i, standing := range standings {
		row := standingRow{Standing: standing}
		if standing.Game != 0 { // a player can have form and no ranked game
			row.Date = standing.Finished.In(s.config.Clock.Zone).Format(dateLayout)
			row.Replay = table.Day < s.config.Clock.Today() // the moves of today's daily are secret
		}
		switch table.By {
		case rules.ByTotal:
			row.Figure, row.Value, row.OutOf = fmt.Sprint(standing.Total), standing.Total, standings[0].Total
		case rules.ByForm:
			row.Figure, row.Value, row.OutOf = standing.Form.String()+"%", standing.Form.Tenths, 1000
		default:
			row.Figure, row.Value, row.OutOf = fmt.Sprint(standing.Cleared), standing.Cleared, standing.Squares
		}
		rows[i] = row
	}
	return rows, err
}

func (v *topView) describe(table rules.Table, today rules.Day) {
	size := table.Size.String()
	v.Heading, v.Measure, v.ShowBest = "Best games on "+size, "Cleared", table.By != rules.ByBest
	v.Explanation = "Each player’s best ladder game with no hint: most squares cleared, then fewest undos, then earliest."
	v.Empty = "Nobody is on this table yet. Finish a game on " + size + " to take first place."
	switch {
	case table.Day != "":
		v.Heading = fmt.Sprintf("The %s daily of %s", size, table.Day.Start(time.UTC).Format(dateLayout))
		v.Explanation = "One board for everybody, and each player’s first game on it. Replays open when the day has ended."
		v.Empty = "Nobody has finished this daily yet. Connect, and type: daily " + size
		if table.Day != today {
			v.Empty = "There is no result for that day. To play today’s board, connect and type: daily " + size
		}
	case table.By == rules.ByTotal:
		v.Heading, v.Measure = "Most cleared on "+size, "Total"
		v.Explanation = "The squares that each player has cleared in all their ranked games."
	case table.By == rules.ByForm:
		v.Heading, v.Measure = "Form on "+size, "Form"
		v.Explanation = "How much of the best possible score each player clears, over their last 10 ladder games. A lucky deal does not help."
		v.Empty = fmt.Sprintf("Nobody has form here yet. It takes %d games on %s, with one in the last 30 days.", rules.FormNeeds, size)
	}
	if v.Player != "" {
		v.Empty = fmt.Sprintf("Nobody on this table is called “%s”. A * stands for any text, as in ada*. To join the table:", v.Player)
	}
}

func (v *topView) fillForm(table rules.Table) {
	v.Kept = map[string]string{"by": table.By.String()}
	switch {
	case table.Day != "":
		v.Kept = map[string]string{"daily": ""}
		v.Dates = []dateField{{"Day", "date", table.Day}}
	case table.By != rules.ByForm:
		v.Dates = []dateField{{Label: "From", Name: "since"}, {Label: "To", Name: "until"}}
		if !table.Since.IsZero() {
			v.Dates[0].Value = rules.DayOf(table.Since)
		}
		if !table.Until.IsZero() {
			v.Dates[1].Value = rules.DayOf(table.Until.Add(-time.Millisecond)) // Until itself is left out
		}
	}
}
