package rules

import (
	"slices"
	"time"

	"example.org/gridmatch/engine"
)

// DailySize returns the size of the daily that everybody plays, unless they ask for another.
func DailySize() engine.Size { return engine.Ladder()[1] }

// ErrTodaysDaily refuses to open one of today's dailies as practice.
const ErrTodaysDaily Refusal = "that is today's daily board, which cannot be practised until the day ends: type daily to play it"

// Number counts a day from the server's first, which is 1. It is 0 for an earlier day.
func (d Day) Number(first Day) int {
	return max(0, int(d.inUTC().Sub(first.inUTC())/(24*time.Hour))+1)
}

// Streak returns for how many days in a row a player has finished a daily, given
// those days, newest first. A streak that reached yesterday is still alive.
func Streak(days []Day, today Day) int {
	if len(days) == 0 || days[0] < today.Add(-1) {
		return 0
	}
	streak := 1
	for streak < len(days) && days[streak] == days[streak-1].Add(-1) {
		streak++
	}
	return streak
}

// CountedScore returns the score with which a daily stands in its day's table.
func (g Game) CountedScore() int {
	if g.Late {
		return g.InTime
	}
	return g.Cleared
}

// Scores holds how many players got each score on a daily.
type Scores map[int]int

// Between returns how many players scored from least to most.
func (s Scores) Between(least, most int) (players int) {
	for score, n := range s {
		if least <= score && score <= most {
			players += n
		}
	}
	return players
}

// A Bar is one row of a histogram.
type Bar struct{ Least, Most, Players int }

// Has reports whether a score is in the bar.
func (b Bar) Has(score int) bool { return b.Least <= score && score <= b.Most }

// Histogram returns seven bars, best first: a full clear, five steps of a
// sixteenth of the board, and all the rest, which is about what random moves get.
func (s Scores) Histogram(squares int) []Bar {
	step := squares / 16
	bars := []Bar{{Least: squares, Most: squares}}
	for i := 1; i <= 5; i++ {
		bars = append(bars, Bar{Least: squares - i*step, Most: squares - (i-1)*step - 1})
	}
	bars = append(bars, Bar{Most: squares - 5*step - 1})
	for i, bar := range bars {
		bars[i].Players = s.Between(bar.Least, bar.Most)
	}
	return bars
}

// SameBoard reports whether two boards play alike: they differ at most in which
// symbol is which, in the empty space around them, or as mirror images.
func SameBoard(a, b engine.Board) bool {
	mirrored := columns(b)
	slices.Reverse(mirrored)
	want := pattern(columns(a))
	return want == pattern(columns(b)) || want == pattern(mirrored)
}

// Extent returns a board's size without the empty space around it.
func Extent(b engine.Board) (size engine.Size) {
	for _, column := range columns(b) {
		size = engine.Size{Rows: max(size.Rows, len(column)), Cols: size.Cols + 1}
	}
	return size
}

// columns returns the symbols of each column that has any, from the bottom.
func columns(b engine.Board) (all [][]engine.Symbol) {
	for col := range b.Size().Cols {
		var column []engine.Symbol
		for row := b.Size().Rows - 1; b.Symbol(engine.Square{Row: row, Col: col}) != engine.Empty; row-- {
			column = append(column, b.Symbol(engine.Square{Row: row, Col: col}))
		}
		if column != nil {
			all = append(all, column)
		}
	}
	return all
}

// pattern spells columns, with symbols named in the order that they first appear.
func pattern(columns [][]engine.Symbol) string {
	var text []byte
	var seen []engine.Symbol
	for _, column := range columns {
		for _, symbol := range column {
			if !slices.Contains(seen, symbol) {
				seen = append(seen, symbol)
			}
			text = append(text, byte('a'+slices.Index(seen, symbol)))
		}
		text = append(text, '/')
	}
	return string(text)
}
