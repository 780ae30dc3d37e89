package wording

import (
	"fmt"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// Verdict judges one move of a review, and says so where that rests on a guess.
func Verdict(r rules.Review, i int) string {
	v := r[i]
	switch {
	case v.Lost() == 0 && v.Proven:
		return fmt.Sprintf("Move %d, %s, kept the best score of %d in reach.", i+1, v.At, v.BestAfter)
	case v.Lost() == 0:
		return fmt.Sprintf("Move %d, %s: nothing better was found (not proved).", i+1, v.At)
	case v.Proven:
		return fmt.Sprintf("Move %d, %s, lost %s: %s was better.", i+1, v.At, Count(v.Lost(), "square"), v.Better)
	}
	return fmt.Sprintf("Move %d, %s, may have lost %s: %s looks better (not proved).", i+1, v.At, Count(v.Lost(), "square"), v.Better)
}

// Why says what a move that lost squares did, or "" for any other move. Its
// squares are those of Verdict.Stranded, on the board before the move.
func Why(v rules.Verdict) string {
	if len(v.Stranded) == 0 {
		return ""
	}
	text := fmt.Sprintf("%s strands %s%s that the line from %s clears", v.At, Count(len(v.Stranded), "square"), fewSquares(v.Stranded), v.Better)
	if others := len(v.Stranded) - v.Lost(); others > 0 {
		text += fmt.Sprintf(", though that line leaves %d elsewhere", others)
	}
	return text + "."
}

// ReviewSummary names the move that lost the most.
func ReviewSummary(r rules.Review) string {
	worst := r.Worst()
	switch {
	case worst >= 0:
		return "The costliest: " + Verdict(r, worst)
	case len(r) > 0 && r[0].Proven:
		return "Perfect play: no move lost anything."
	}
	return "The solver found nothing better than these moves (not proved)."
}

// Review lays out a review, a row for each move.
func Review(r rules.Review) Table {
	t := Table{Columns: []Column{
		{"Move", Number, 0}, {"At", Text, 0}, {"Best before", Number, 0}, {"Best after", Number, 0},
		{"Better", Text, 0}, {"Proven", Text, 0}, {"Best still possible", Text, 0},
	}}
	for i, v := range r {
		better, proven := "", "no"
		if v.Better != nil {
			better = v.Better.String()
		}
		if v.Proven {
			proven = "yes"
		}
		bar := strings.Repeat("#", 20*v.BestAfter/max(r[0].BestBefore, 1))
		t.Rows = append(t.Rows, []string{fmt.Sprint(i + 1), v.At.String(), fmt.Sprint(v.BestBefore), fmt.Sprint(v.BestAfter), better, proven, bar})
	}
	return t
}
