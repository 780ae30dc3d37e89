package rules

import (
	"fmt"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// An Order is what a leaderboard ranks its players by.
type Order int

// The orders.
const (
	ByBest Order = iota
	ByTotal
	ByForm
)

// Orders returns every order.
func Orders() []Order { return []Order{ByBest, ByTotal, ByForm} }

// String returns the word that ParseOrder reads.
func (o Order) String() string { return [...]string{"best", "total", "form"}[o] }

// ParseOrder reads an order's word, in any letter case.
func ParseOrder(word string) (Order, error) {
	for _, o := range Orders() {
		if strings.EqualFold(word, o.String()) {
			return o, nil
		}
	}
	return ByBest, fmt.Errorf("%.20q is not an order: choose best, total or form", word)
}

// A Table names one leaderboard.
type Table struct {
	Size engine.Size
	By   Order
	// Since and Until keep to the games that finished between them, and Until is
	// not included. Either may be zero. By form, see FormTable.
	Since, Until time.Time
	Day          Day     // that day's daily instead of the ladder
	Class        ClassID // ranks only that class's students
	// Offered marks one of the few tables that screens offer to everyone. No
	// number of other questions pushes it out of a server's memory.
	Offered bool
}

// FormTable returns the table by form as it stands at a time. Its Since is when
// a player's latest game must have started.
func FormTable(size engine.Size, now time.Time) Table {
	return Table{Size: size, By: ByForm, Since: formSince(now)}
}

// A Standing is one row of a leaderboard: a player's best game, and their totals.
// By form, a player who has no ranked game has a Game of 0.
type Standing struct {
	Rank     int
	Player   PlayerID
	Name     string
	Size     engine.Size
	Game     gamelog.ID
	Cleared  int
	Squares  int
	Undos    int
	Finished time.Time
	Games    int
	Total    int

	// These two take more reading, so they are zero unless they were asked for,
	// or the table is by form.
	Par  int // of Game's board; 0 until it is ready
	Form Form
}

// GameOf returns as much of a row's game as its being on the table shows.
func (t Table) GameOf(row Standing) Game {
	g := Game{ID: row.Game, Player: row.Player, Size: row.Size, State: gamelog.Finished, Mode: gamelog.Ladder, Ranked: true}
	if t.Day != "" {
		g.Mode, g.Ranked, g.Day, g.Counted = gamelog.Daily, false, t.Day, true
	}
	return g
}
