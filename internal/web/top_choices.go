package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

const (
	usualRows = 20
	mostRows  = 200
)

// topChoices are the flags of `top`, as the query of an address. Since is also
// "week", so that a link to this week's table stays one.
type topChoices struct {
	size         engine.Size
	by           rules.Order
	since, until string
	daily        bool
	date         string
	player       string
	limit        int
}

const thisWeek = "week"

// isOffered reports whether dates are those of a table that the server keeps ready.
func isOffered(since, until string) bool {
	return until == "" && slices.Contains([]string{"", thisWeek, "today"}, since)
}

// isSearch reports whether an address asks for a table that takes longer the
// more games or players there are.
func isSearch(query url.Values) bool {
	return !isOffered(query.Get("since"), query.Get("until")) || strings.ContainsAny(query.Get("player"), "*?")
}

func readTopChoices(sizeText string, query url.Values) (c topChoices, err error) {
	c.size, err = engine.ParseSize(sizeText)
	if err != nil || !slices.Contains(engine.Ladder(), c.size) {
		return c, noSize
	}
	if query.Has("class") { // to ignore it would pass everybody's table off as the class's
		return c, badRequest(errors.New("a class’s leaderboard has no page: over SSH, its students and teachers can run top --class"))
	}
	get := func(name string) string { return strings.TrimSpace(query.Get(name)) }
	c.since, c.until, c.date, c.player = get("since"), get("until"), get("date"), get("player")
	c.daily = query.Has("daily") || c.date != ""
	c.by, err = rules.ParseOrder(cmp.Or(get("by"), "best"))
	if err != nil {
		return c, badRequest(err)
	}
	c.limit, err = number(query, "limit")
	if get("limit") == "" {
		c.limit = usualRows
	} else if c.limit == 0 || c.limit > mostRows { // 0 asks `top` for all
		c.limit = mostRows
	}
	return c, err
}

// table returns the leaderboard that the choices name at present.
func (c topChoices) table(clock rules.Clock) (t rules.Table, err error) {
	t = rules.Table{Size: c.size, By: c.by}
	dated := c.since != "" || c.until != ""
	switch {
	case c.by == rules.ByForm && (dated || c.daily):
		return t, errors.New("form is over each player’s last 10 ladder games, so it takes no dates and no daily")
	case c.by == rules.ByForm:
		return rules.FormTable(c.size, clock.Now()), nil
	case c.daily && dated:
		return t, errors.New("a daily has one day: use date, not since or until")
	case c.daily:
		t.Day, err = rules.ParseDay(cmp.Or(c.date, "today"), clock.Today())
		return t, err
	}
	t.Offered = dated && isOffered(c.since, c.until)
	t.Since, t.Until, err = c.period(clock)
	return t, err
}

func (c topChoices) period(clock rules.Clock) (since, until time.Time, err error) {
	if c.since == thisWeek {
		since = clock.Today().Monday().Start(clock.Zone)
	} else if c.since != "" {
		since, _, err = clock.ParseSpan(c.since)
	}
	if err == nil && c.until != "" {
		_, until, err = clock.ParseSpan(c.until)
	}
	if err == nil && !until.IsZero() && !until.After(since) {
		err = errors.New("the table would end before it starts: choose a later date for until")
	}
	return since, until, err
}

// link is relative to any leaderboard's page.
func (c topChoices) link() string {
	query := url.Values{}
	for name, value := range map[string]string{"since": c.since, "until": c.until, "date": c.date, "player": c.player} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if c.by != rules.ByBest {
		query.Set("by", c.by.String())
	}
	if c.daily && c.date == "" {
		query.Set("daily", "")
	}
	if c.limit != usualRows {
		query.Set("limit", fmt.Sprint(c.limit))
	}
	return strings.TrimRight(c.size.String()+"?"+query.Encode(), "?")
}

// A tab is a link to the same leaderboard with one choice changed.
type tab struct {
	Label, Link string
	Chosen      bool
}

func (c topChoices) tab(label string, other topChoices) tab {
	return tab{label, other.link(), other == c}
}

func (c topChoices) sizeTabs() (tabs []tab) {
	other := c
	for _, other.size = range engine.Ladder() {
		tabs = append(tabs, c.tab(other.size.String(), other))
	}
	return tabs
}

// orderTabs is empty for a daily, where each player has one game.
func (c topChoices) orderTabs() []tab {
	if c.daily {
		return nil
	}
	best, total, form := c, c, c
	best.by, total.by = rules.ByBest, rules.ByTotal
	form.by, form.since, form.until = rules.ByForm, "", ""
	return []tab{c.tab("Best game", best), c.tab("Form", form), c.tab("Total", total)}
}

func (c topChoices) periodTabs() []tab {
	if c.by == rules.ByForm {
		return nil
	}
	always := topChoices{size: c.size, by: c.by, player: c.player, limit: c.limit}
	week, today, daily := always, always, always
	week.since, today.since = thisWeek, "today"
	daily.daily, daily.by, daily.date = true, rules.ByBest, c.date
	return []tab{c.tab("All time", always), c.tab("This week", week), c.tab("Today", today), c.tab("Daily", daily)}
}
