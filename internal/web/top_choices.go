package web

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

const (
	usualRows = 20
	mostRows  = 200
)

// A topAddress is all that a leaderboard's address says.
type topAddress struct {
	query.Choices
	size    engine.Size
	puzzles bool // and so no size
	player  string
	limit   int
	skip    int    // rows, on the pages before this one
	find    string // a player, whose page is wanted
}

func readTopAddress(sizeText string, values url.Values) (a topAddress, err error) {
	a.size, err = rules.ParseLadderSize(sizeText)
	a.puzzles = strings.EqualFold(sizeText, puzzles)
	if err != nil && !a.puzzles {
		return a, noSize
	}
	if values.Has("class") { // to ignore it would pass everybody's table off as the class's
		return a, badRequest(errors.New("a class’s leaderboard has no page: over SSH, its students and teachers can run top --class"))
	}
	get := func(name string) string { return strings.TrimSpace(values.Get(name)) }
	a.By, a.Since, a.Until, a.Date = strings.ToLower(get("by")), get("since"), get("until"), get("date")
	a.Daily, a.player, a.find = values.Has("daily") || a.Date != "", get("player"), get("find")
	if a.By == rules.ByBest.String() {
		a.By = ""
	}
	a.limit, err = readLimit(values)
	if err != nil {
		return a, err
	}
	from, err := number(values, "from")
	a.skip = max(from-1, 0)
	return a, err
}

// readLimit gives as many rows as a page can have for "all" or 0, which ask `top` for all.
func readLimit(values url.Values) (int, error) {
	switch strings.ToLower(strings.TrimSpace(values.Get("limit"))) {
	case "":
		return usualRows, nil
	case "all":
		return mostRows, nil
	}
	limit, err := number(values, "limit")
	if limit == 0 || limit > mostRows {
		return mostRows, err
	}
	return limit, nil
}

// costly reports whether the table takes longer the more games or players there are.
func (a topAddress) costly() bool {
	return !a.Offered() || a.player != "" && !rules.Pattern(a.player).IsName()
}

func (a topAddress) values() url.Values {
	values := url.Values{}
	for name, value := range map[string]string{"by": a.By, "since": a.Since, "until": a.Until, "date": a.Date, "player": a.player} {
		if value != "" {
			values.Set(name, value)
		}
	}
	if a.Daily {
		values.Set("daily", "")
	}
	if a.limit != usualRows {
		values.Set("limit", fmt.Sprint(a.limit))
	}
	return values
}

// link is relative to any leaderboard's page. It leads to the rows after the first skip.
func (a topAddress) link(skip int) string {
	values := a.values()
	if skip > 0 {
		values.Set("from", fmt.Sprint(skip+1))
	}
	name := a.size.String()
	if a.puzzles {
		name = puzzles
	}
	return strings.TrimSuffix(name+"?"+values.Encode(), "?")
}

// A tab is a link to the same leaderboard with one choice changed.
type tab struct {
	Label, Link string
	Chosen      bool
}

func (a topAddress) tab(label string, other topAddress) tab {
	return tab{label, other.link(0), other == a}
}

func (a topAddress) sizeTabs() (tabs []tab) {
	other := a
	other.puzzles = false
	for _, other.size = range engine.Ladder() {
		tabs = append(tabs, a.tab(other.size.String(), other))
	}
	other.puzzles, other.size, other.Choices = true, engine.Size{}, query.Choices{}
	return append(tabs, a.tab("Puzzles", other))
}

// orderTabs is empty for a daily, where each player has one game.
func (a topAddress) orderTabs() []tab {
	if a.Daily {
		return nil
	}
	best, total, form := a, a, a
	best.By, total.By = "", rules.ByTotal.String()
	form.Choices = query.Choices{By: rules.ByForm.String()}
	return []tab{a.tab("Best game", best), a.tab("Form", form), a.tab("Total", total)}
}

func (a topAddress) periodTabs() (tabs []tab) {
	if a.By == rules.ByForm.String() {
		return nil
	}
	for _, period := range query.Periods() {
		other := a
		other.Choices = period.Choices()
		if other.Daily {
			other.Date = a.Date
		} else {
			other.By = a.By
		}
		tabs = append(tabs, a.tab(capitalised(string(period)), other))
	}
	return tabs
}

// A filterForm narrows the table. It keeps every choice, and has a field for some.
type filterForm struct {
	Kept   url.Values
	Player string
	Dates  []dateField
}

type dateField struct {
	Label, Name, Value, Error string
	Type                      string // text, for what a date picker cannot hold
}

// form reports whether the wrong choice, if there is one, has a field to be shown beside.
func (a topAddress) form(wrong query.ChoiceError) (f filterForm, shown bool) {
	f = filterForm{Kept: a.values(), Player: a.player}
	f.Kept.Del("player")
	switch {
	case a.Daily:
		f.Dates = []dateField{{Label: "Day", Name: "date"}}
	case a.By != rules.ByForm.String():
		f.Dates = []dateField{{Label: "From", Name: "since"}, {Label: "To", Name: "until"}}
	}
	for i := range f.Dates {
		field := &f.Dates[i]
		field.Value, field.Type = f.Kept.Get(field.Name), "text"
		f.Kept.Del(field.Name)
		if day, _ := rules.ParseDay(field.Value, ""); string(day) == field.Value {
			field.Type = "date"
		}
		if wrong.Choice == field.Name {
			field.Error, shown = sentence(wrong), true
		}
	}
	return f, shown
}
