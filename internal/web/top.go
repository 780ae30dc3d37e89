package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

type topView struct {
	tableWords
	Sizes, Orders, Periods []tab
	Rows                   []standingRow
	Earlier, Later         string // links to the pages on each side
	Form                   filterForm
	Refused                bool // the form says why there is no table
}

type standingRow struct {
	rules.Standing
	Figure       string // what the row is ranked by
	Value, OutOf int    // the same, as a bar
	Aside        string // the column that tableWords.Aside heads
	Played       int
	Date         string
	Replay       bool // a guest may open its game
	Found        bool // it is the row that the address asks for
}

func (s *Server) top(r *http.Request) (*Response, error) {
	a, err := readTopAddress(r.PathValue("size"), r.URL.Query())
	if err != nil {
		return nil, err
	}
	if a.puzzles {
		return s.topPuzzles(r, a)
	}
	table, err := a.Table(a.size, s.config.Clock)
	wrong, _ := errors.AsType[query.ChoiceError](err)
	v := topView{Sizes: a.sizeTabs(), Orders: a.orderTabs(), Periods: a.periodTabs()}
	v.Form, v.Refused = a.form(wrong)
	if v.Refused {
		v.Heading = "Leaderboard of " + a.size.String()
		return s.render(r, http.StatusBadRequest, page{Template: "top", Title: v.Heading, Body: v})
	}
	if err != nil {
		return nil, badRequest(err)
	}
	if a.costly() {
		if err := affordable(r); err != nil {
			return nil, err
		}
	}
	standings := func(ctx context.Context, names rules.Pattern, skip, limit int) ([]standingRow, error) {
		return s.standings(ctx, table, names, skip, limit)
	}
	if err := v.fillRows(r.Context(), &a, standings); err != nil {
		return nil, err
	}
	v.tableWords = describe(table, s.config.Clock.Now()).narrowed(a)
	return s.showTop(r, v)
}

func (s *Server) showTop(r *http.Request, v topView) (*Response, error) {
	return s.show(r, page{Template: "top", Script: "site.js", Title: v.Heading, Summary: v.Explanation, Body: v})
}

// A rowSource returns a table's rows for some names, without the first skip of them.
type rowSource func(ctx context.Context, names rules.Pattern, skip, limit int) ([]standingRow, error)

func (v *topView) fillRows(ctx context.Context, a *topAddress, rows rowSource) (err error) {
	var found []standingRow
	if rules.Pattern(a.find).IsName() && a.player == "" {
		if found, err = rows(ctx, rules.Pattern(a.find), 0, 1); err != nil {
			return err
		}
	}
	if len(found) > 0 {
		a.skip = (found[0].Rank - 1) / a.limit * a.limit
	}
	v.Rows, err = rows(ctx, rules.Pattern(a.player), a.skip, a.limit+1)
	if len(v.Rows) > a.limit {
		v.Rows, v.Later = v.Rows[:a.limit], a.link(a.skip+a.limit)
	}
	switch {
	case a.skip > 0 && len(v.Rows) == 0:
		v.Earlier = a.link(0)
	case a.skip > 0:
		v.Earlier = a.link(a.skip - a.limit)
	}
	for i, row := range v.Rows {
		v.Rows[i].Found = len(found) > 0 && row.Player == found[0].Player
	}
	return err
}

func (s *Server) standings(ctx context.Context, table rules.Table, names rules.Pattern, skip, limit int) ([]standingRow, error) {
	standings, err := s.config.Queries.TopAfter(ctx, table, names, skip, limit)
	rows := make([]standingRow, len(standings))
	for i, standing := range standings {
		row := standingRow{Standing: standing, Aside: "–", Played: standing.Games, Replay: s.config.Queries.MayReplay(guest, table, standing)}
		date := standing.Finished
		if standing.Game != 0 { // a player can have form and no ranked game
			row.Aside = fmt.Sprint(standing.Cleared)
		}
		switch table.By {
		case rules.ByTotal:
			row.Figure, row.Value, row.OutOf = fmt.Sprint(standing.Total), standing.Total, standings[0].Total
		case rules.ByForm:
			row.Figure, row.Value, row.OutOf = standing.Form.String()+"%", standing.Form.Tenths, 1000
			row.Played, date = standing.Form.Games, standing.Form.Latest
		default:
			row.Figure, row.Value, row.OutOf = fmt.Sprint(standing.Cleared), standing.Cleared, standing.Squares
			row.Aside = fmt.Sprint(standing.Undos)
		}
		row.Date = date.In(s.config.Clock.Zone).Format(dateLayout)
		rows[i] = row
	}
	return rows, err
}
