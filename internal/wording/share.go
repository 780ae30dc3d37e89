package wording

import (
	"fmt"
	"strings"

	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Glyphs are what a shared result is drawn with.
type Glyphs struct{ cleared, left, star, noStar string }

// Emoji look best in a chat, and ASCII is for a terminal that cannot show them.
var (
	Emoji = Glyphs{"🟩", "⬜", "★", "☆"}
	ASCII = Glyphs{"#", "-", "*", "."}
)

// meter is full only for the whole.
func (g Glyphs) meter(part, whole int) string {
	const width = 10
	filled := part * width / max(whole, 1)
	meter := strings.Repeat(g.cleared, filled) + strings.Repeat(g.left, width-filled)
	if g == ASCII {
		return "[" + meter + "]"
	}
	return meter
}

// Share is a result to paste into a chat. It gives no move away.
func Share(r query.Result, glyphs Glyphs) []string {
	g := r.Game
	title, score, best := "GridMatch "+g.Size.String(), g.CountedScore(), g.Squares
	if r.Daily != nil {
		title = "GridMatch " + DailyName(r.Daily.Daily, r.Daily.Number)
	}
	if g.Rules().OneTry { // which has no stars, and no undos
		verdict := "not solved"
		if g.Solved() {
			verdict = "solved in " + Count(g.Moves, "move")
		}
		return []string{"GridMatch puzzle, " + verdict, fmt.Sprintf("%s %d/%d", glyphs.meter(score, best), score, best)}
	}
	outOf := fmt.Sprintf("%d/%d", score, best)
	if r.Par.Solved {
		best = r.Best()
		stars := rules.Stars(g.Size, score, best)
		title += " " + strings.Repeat(glyphs.star, stars) + strings.Repeat(glyphs.noStar, rules.MostStars-stars)
		outOf = AgainstPar(score, r.Par)
	}
	facts := []string{Count(g.Undos, "undo")}
	if g.Hints > 0 {
		facts = append(facts, Count(g.Hints, "hint"))
	}
	if d := r.Daily; d != nil && g.CountsForDaily() {
		if d.Beaten() > 0 {
			facts = append(facts, fmt.Sprintf("ahead of %d of %s", d.Beaten(), Count(d.Players(), "player")))
		}
		facts = append(facts, fmt.Sprint("streak ", d.Streak))
	} else if g.Day != "" {
		facts = append(facts, "not the game that counts")
	}
	return []string{title, glyphs.meter(score, best) + " " + outOf, strings.Join(facts, ", ")}
}
