package wording

import (
	"fmt"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
)

// NoRatings stands in place of an empty table of ratings.
const NoRatings = "Nobody is on this table yet. It takes 10 rated puzzles, one of them in the last 30 days."

// A lesson has a tip to show with its board, and a moral for when it has ended.
var lessons = [rules.Lessons]struct{ title, tip, moral string }{
	{
		"Let it fall", "Two squares are alone. Clear what holds them up, and they fall into groups.",
		"Before you clear a group, bring in the strays that need it.",
	},
	{
		"Close the gap", "When a column is empty, the others close up, and strangers become neighbours.",
		"An empty column joins its two sides.",
	},
	{
		"Top first", "A fall can also break a group. Which one would not survive the drop?",
		"Take a group before you pull the floor from under it.",
	},
	{
		"Spend one, keep one", "One symbol has two groups. Its stray needs one of them, so spend the other.",
		"A spare group is a free move. Use it to bring strays home.",
	},
	{
		"Start from the end", "The bottom left square needs the next column gone. What must go before that?",
		"Find the hardest square first, and work backwards.",
	},
}

// PuzzleTitle returns "Lesson 2 of 5: Close the gap" or "Puzzle of difficulty 880".
func PuzzleTitle(d puzzle.Dealt) string {
	switch {
	case d.Lesson > 0:
		return fmt.Sprintf("Lesson %d of %d: %s", d.Lesson, rules.Lessons, lessons[d.Lesson-1].title)
	case d.Rated():
		return fmt.Sprint("Puzzle of difficulty ", d.Difficulty)
	}
	return "Unrated puzzle"
}

// PuzzleAim says what to do with a puzzle, a sentence at a time.
func PuzzleAim(d puzzle.Dealt) []string {
	const aim = "Clear every square."
	switch {
	case d.Lesson > 0:
		return []string{aim, lessons[d.Lesson-1].tip}
	case d.Rating.Tried == 0:
		return []string{aim, "One wrong move fails it, and there is no undo. Take your time."}
	}
	return []string{aim}
}

// PuzzleVerdict returns "Solved!", "Failed." or "Given up.".
func PuzzleVerdict(r puzzle.Result) string {
	switch {
	case r.Solved():
		return "Solved!"
	case r.Failure.Played == nil:
		return "Given up."
	}
	return "Failed."
}

// WhatWentWrong explains a failure, a sentence at a time. Its squares are on the failure's board.
func WhatWentWrong(f puzzle.Failure) []string {
	works := fmt.Sprintf("%s works: the line %s clears it.", f.Works(), squares(f.Solution))
	switch {
	case f.Played == nil:
		return []string{works}
	case f.TooFew:
		return []string{fmt.Sprintf("%s leaves only %d of its kind (%s), and a group needs %d.",
			f.Played, len(f.Stranded), squares(f.Stranded), engine.MinGroup), works}
	}
	return []string{fmt.Sprintf("After %s, even the best line strands %s%s.", f.Played, Count(len(f.Stranded), "square"), fewSquares(f.Stranded)), works}
}

func squares(list []engine.Square) string { return strings.Trim(fmt.Sprint(list), "[]") }

// fewSquares returns " (ab cd)", or "" for a list too long to read.
func fewSquares(list []engine.Square) string {
	if len(list) > 8 {
		return ""
	}
	return " (" + squares(list) + ")"
}

// PuzzleChanges says what an attempt has taught, or done to the rating.
func PuzzleChanges(r puzzle.Result) []string {
	switch {
	case r.Lesson == rules.Lessons:
		return []string{lessons[r.Lesson-1].moral, "That was the last lesson: puzzles are rated from here on."}
	case r.Lesson > 0:
		return []string{lessons[r.Lesson-1].moral}
	case !r.Rated():
		return nil
	}
	text := fmt.Sprintf("Rating %d (%+d)", r.Rating.Points, r.Gain)
	if r.Rating.Rank > 0 {
		text += fmt.Sprint(", rank ", r.Rating.Rank)
	}
	return []string{text + "."}
}

// PuzzleResult returns all that there is to say of an attempt that has ended.
func PuzzleResult(r puzzle.Result) []string {
	lines, next := []string{PuzzleVerdict(r)}, "Press Enter for the next puzzle."
	if !r.Solved() {
		lines, next = append(lines, WhatWentWrong(*r.Failure)...), "Press Enter for the next puzzle, or type retry to practise this one."
	}
	return append(append(lines, PuzzleChanges(r)...), next)
}

// Ratings lays out rows of the table of ratings.
func Ratings(rows []rules.RatedPlayer) Table {
	t := Table{Columns: []Column{{"Rank", Number, 0}, {"Player", Name, 0}, {"Rating", Number, 0}, {"Solved", Number, 0}, {"Tried", Number, 0}}}
	for _, row := range rows {
		t.Rows = append(t.Rows, []string{fmt.Sprint(row.Rank), row.Name, fmt.Sprint(row.Points), fmt.Sprint(row.Solved), fmt.Sprint(row.Tried)})
	}
	return t
}
