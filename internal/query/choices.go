package query

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// Choices name a leaderboard at any size, as they were typed: the flags of
// `top`, or the query of a page's address. The zero value is the best games of all time.
type Choices struct {
	By           string
	Since, Until string // a date or a time; Since may also be SinceMonday
	Daily        bool
	Date         string // of the daily, if it is not today's
}

// SinceMonday starts a table with the present week, whichever that is.
const SinceMonday = "week"

// A ChoiceError says which of the Choices is wrong.
type ChoiceError struct {
	Choice string // its name in lower case
	Cause  error
}

func (e ChoiceError) Error() string { return e.Cause.Error() }

var errFormHasNoDates = fmt.Errorf("form is always of the last %d ladder games, so it takes no dates and no daily", rules.FormPlaces)

// Offered reports whether the dates are those of a table that every server keeps ready.
func (c Choices) Offered() bool {
	return c.Until == "" && (c.Since == "" || c.Since == SinceMonday || c.Since == "today")
}

// ForPuzzles refuses any choice, since the ratings at puzzles have one table.
func (c Choices) ForPuzzles() error {
	if c != (Choices{}) && c != (Choices{By: rules.ByBest.String()}) {
		return errors.New("puzzles are ranked by rating alone, so they take no order, no dates and no daily")
	}
	return nil
}

// Table returns the table that the choices name at present, or a ChoiceError.
func (c Choices) Table(size engine.Size, clock rules.Clock) (rules.Table, error) {
	by, err := rules.ParseOrder(cmp.Or(c.By, rules.ByBest.String()))
	dated := c.Since != "" || c.Until != ""
	switch {
	case err != nil:
		return rules.Table{}, ChoiceError{"by", err}
	case by == rules.ByForm && (dated || c.Daily):
		return rules.Table{}, ChoiceError{"by", errFormHasNoDates}
	case c.Date != "" && !c.Daily:
		return rules.Table{}, ChoiceError{"date", errors.New("a date goes with --daily: for the ladder, use --since")}
	case c.Daily && dated:
		return rules.Table{}, ChoiceError{"daily", errors.New("a daily has one day: give its date, not since or until")}
	case by == rules.ByForm:
		return rules.FormTable(size, clock.Now()), nil
	}
	t := rules.Table{Size: size, By: by, Offered: c.Offered() && c.Date == ""}
	if !c.Daily {
		return c.withDates(t, clock)
	}
	t.Day, err = rules.ParseDay(cmp.Or(c.Date, "today"), clock.Today())
	if err != nil {
		return rules.Table{}, ChoiceError{"date", err}
	}
	return t, nil
}

func (c Choices) withDates(t rules.Table, clock rules.Clock) (_ rules.Table, err error) {
	if strings.EqualFold(c.Since, SinceMonday) {
		t.Since = clock.Today().Monday().Start(clock.Zone)
	} else if c.Since != "" {
		t.Since, _, err = clock.ParseSpan(c.Since)
	}
	if err != nil {
		return rules.Table{}, ChoiceError{"since", err}
	}
	if c.Until == "" {
		return t, nil
	}
	_, t.Until, err = clock.ParseSpan(c.Until)
	if err != nil {
		return rules.Table{}, ChoiceError{"until", err}
	}
	if !t.Until.After(t.Since) {
		return rules.Table{}, ChoiceError{"until", errors.New("the table would end before it starts: choose a later date")}
	}
	return t, nil
}

// A Period says which games a Leaderboard covers.
type Period string

// The periods. TheDaily is today's daily board, and the rest are the ladder.
const (
	AllTime  Period = "all time"
	ThisWeek Period = "this week"
	Today    Period = "today"
	TheDaily Period = "daily"
)

// Periods returns every period, in the order that they are offered.
func Periods() []Period { return []Period{AllTime, ThisWeek, Today, TheDaily} }

var periods = map[Period]struct {
	word    string
	choices Choices
}{
	AllTime:  {"all", Choices{}},
	ThisWeek: {"week", Choices{Since: SinceMonday}},
	Today:    {"today", Choices{Since: "today"}},
	TheDaily: {"daily", Choices{Daily: true}},
}

// Choices returns the dates that the period stands for.
func (p Period) Choices() Choices { return periods[p].choices }

// A Leaderboard is one of the tables that screens offer.
type Leaderboard struct {
	Size   engine.Size
	Period Period
	By     rules.Order // form has a period of its own, and ignores Period
}

// Table returns the dates that a leaderboard stands for at present.
func (q *Queries) Table(l Leaderboard) rules.Table {
	if l.By == rules.ByForm {
		l.Period = AllTime
	}
	c := l.Period.Choices()
	c.By = l.By.String()
	t, _ := c.Table(l.Size, q.clock) // every Leaderboard is a table
	return t
}

// LeaderboardWords returns the words that ParseLeaderboard reads.
func LeaderboardWords() []string {
	words := rules.LadderSizeNames()
	for _, p := range Periods() {
		words = append(words, periods[p].word)
	}
	for _, order := range rules.Orders() {
		words = append(words, order.String())
	}
	return words
}

// ParseLeaderboard changes a leaderboard by some words, in any order, such as "8x10 week".
func ParseLeaderboard(text string, l Leaderboard) (Leaderboard, error) {
	dated := false
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		size, sizeErr := rules.ParseLadderSize(word)
		order, orderErr := rules.ParseOrder(word)
		period := periodCalled(word)
		switch {
		case sizeErr == nil:
			l.Size = size
		case orderErr == nil:
			l.By = order
		case period != "":
			l.Period, dated = period, period != AllTime
		default:
			return l, fmt.Errorf("top does not know %.20q: it takes %s", word, strings.Join(LeaderboardWords(), ", "))
		}
	}
	if l.By == rules.ByForm && dated {
		return l, errFormHasNoDates
	}
	return l, nil
}

func periodCalled(word string) Period {
	for period, p := range periods {
		if p.word == word {
			return period
		}
	}
	return ""
}
