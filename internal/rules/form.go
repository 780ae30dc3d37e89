package rules

import (
	"fmt"
	"math"
	"slices"
	"time"

	"example.org/gridmatch/engine"
)

// The figures of the rule of form.
const (
	FormPlaces = 10 // the latest games and passes that it is the mean of
	FormNeeds  = 5  // games, before it is on the table
	FormDays   = 30 // within which one of them must have started
	FreePasses = 1  // between two games at a size
	FreeUndos  = 3  // in a game; each further one that is not redone costs a square
)

// ErrBoardGone refuses the first move on a ladder board that is no longer the
// player's unplayed one. Otherwise a second connection could replay a board.
const ErrBoardGone Refusal = "that was not played, since your next board at this size has changed"

// Form measures a player's skill at one size: the mean of cleared ÷ par over
// their latest ladder games.
type Form struct {
	Tenths int       // of a per cent
	Games  int       // that count, up to FormPlaces
	Latest time.Time // when the latest of them started
	Rank   int       // on the table by form, where that was asked for; else 0
}

// Stands reports whether the form is on the table at a time.
func (f Form) Stands(now time.Time) bool {
	return f.Games >= FormNeeds && !f.Latest.Before(formSince(now))
}

// formSince moves once a day, so that a day's askers share one table.
func formSince(now time.Time) time.Time {
	const day = 24 * time.Hour
	return now.UTC().Add(-FormDays * day).Truncate(day)
}

// Percent returns the form as a number from 0 to 100.
func (f Form) Percent() float64 { return float64(f.Tenths) / 10 }

// String returns the percentage with one decimal, such as "87.3".
func (f Form) String() string { return fmt.Sprintf("%d.%d", f.Tenths/10, f.Tenths%10) }

// An Attempt is a ladder game, or a pass that was not free, as form sees it.
type Attempt struct {
	At   time.Time // when the game started, or the board was passed over
	Pass bool

	Cleared int // as the game stands, or as it stood at its first hint
	Par     int // 0 until it is ready
	Undos   int // that have a price, free ones included
	// Pending is a game that is open, and the last that the player started at its size.
	Pending bool
	Void    bool
	Merged  bool // played as a guest, and brought in by login
}

// Counts reports whether the attempt takes one of the places.
func (a Attempt) Counts() bool {
	return a.Pass || a.Par > 0 && !a.Pending && !a.Void && !a.Merged
}

// share is from 0 to 1. An open game may be past a par that is not proved.
func (a Attempt) share() float64 {
	if a.Pass {
		return 0
	}
	return min(1, float64(max(0, a.Cleared-undoCost(a.Undos)))/float64(a.Par))
}

// undoCost keeps trying lines and undoing them from passing for skill.
func undoCost(undos int) int { return max(0, undos-FreeUndos) }

// PricedUndos returns how many of the game's undos form takes note of, free ones included.
func (g Game) PricedUndos() int {
	if g.Unpriced || g.Rules().Ranks != OnLadder {
		return 0
	}
	return g.Undos - g.Redos
}

// UndoCost returns how many squares less the game counts in form for its undos.
func (g Game) UndoCost() int { return min(undoCost(g.PricedUndos()), g.Cleared) }

// FormOf returns the form that a player's attempts make, newest first. Passes
// take places, but are not games: they neither put a player on the table nor
// take one off it.
func FormOf(attempts []Attempt) Form {
	var form Form
	places, sum := 0, 0.0
	for _, a := range attempts {
		if !a.Counts() {
			continue
		}
		if places < FormPlaces {
			places++
			sum += a.share()
		}
		if a.Pass {
			continue
		}
		if form.Games == 0 {
			form.Latest = a.At
		}
		form.Games++
		if form.Games == FormPlaces {
			break
		}
	}
	if form.Games > 0 {
		form.Tenths = int(math.Round(1000 * sum / float64(places)))
	}
	return form
}

// A FormPoint is a player's form just after one game or pass.
type FormPoint struct {
	At   time.Time
	Form float64 // a percentage
}

// FormOverTime returns the form after each of the latest attempts that count,
// oldest first, from when there were enough games. Attempts are newest first.
func FormOverTime(attempts []Attempt, most int) []FormPoint {
	var points []FormPoint
	for i, a := range attempts {
		form := FormOf(attempts[i:])
		if form.Games < FormNeeds || len(points) == most {
			break
		}
		if a.Counts() {
			points = append(points, FormPoint{a.At, form.Percent()})
		}
	}
	slices.Reverse(points)
	return points
}

// A KeptBoard is a player's unplayed ladder board of one size. It waits for
// them, so that neither r nor a new connection is a free lottery.
type KeptBoard struct {
	Board  engine.Board
	Passes int // since their last game at that size
}
