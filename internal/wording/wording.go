// Package wording puts typed results into the words that every front end
// shows. Nothing reads these words back.
package wording

import (
	"fmt"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// What stands in place of an empty table.
const (
	NoStandings = "Nobody is on this leaderboard yet."
	NoGames     = "There are no games to show."
	NoLiveGames = "Nobody is in the middle of a game that you can watch."
)

// Rules are the game, a sentence at a time.
func Rules() []string {
	return []string{
		"Clear groups of 3 or more like squares that touch side to side.",
		"Squares fall, and empty columns close up. Clear as many as you can.",
	}
}

// HowToPlay is all that a newcomer at a prompt needs to know, with a square for an example.
func HowToPlay(example string) []string {
	return append(Rules(), "Type a row and a column, such as "+example+", then Enter.", "Games are recorded.")
}

// Error returns a refusal as players see it.
func Error(err error) string { return "Error: " + Reason(err) }

// Reason returns the cause of a refusal, with none of a database's own words.
func Reason(err error) string {
	cause, troubled := rules.TroubleCause(err)
	if troubled {
		return cause + ": try again in a moment"
	}
	return fault.Printable(err.Error())
}

// Watchers tells a player how many are following them.
func Watchers(n int) string { return fmt.Sprintf("%d watching", n) }

// Count returns "1 move" or "2 moves".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// GameLine is the line above a board.
func GameLine(id gamelog.ID, mode gamelog.Mode, p gamelog.Position) string {
	return fmt.Sprintf("Game %s, %s, %s, cleared %d of %d", id, mode, p.Board().Size(), p.Cleared(), p.Squares())
}

// FinishLine starts with "Game is finished".
func FinishLine(p gamelog.Position) string {
	moves := Count(p.Move()-1, "move")
	if p.Cleared() == p.Squares() {
		return fmt.Sprintf("Game is finished: all %d squares cleared in %s!", p.Squares(), moves)
	}
	return fmt.Sprintf("Game is finished: cleared %d of %d in %s.", p.Cleared(), p.Squares(), moves)
}

// Event returns "move cf" or "undo".
func Event(e gamelog.Event) string {
	if e.Do == gamelog.Move {
		return "move " + e.At.String()
	}
	return string(e.Do)
}

// Elapsed returns a time within a game, such as 1:07.3. A game can be resumed
// weeks later, so a long one is only rough.
func Elapsed(d time.Duration) string {
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%d:%02d.%d", d/time.Minute, d/time.Second%60, d/(time.Second/10)%10)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d/time.Minute%60)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// outcome is one word for how a game stands.
func outcome(g rules.Game) string {
	switch {
	case g.Void:
		return "void"
	case g.Ranked:
		return "ranked"
	case g.CountsForDaily():
		return "counted"
	case g.State == gamelog.Finished && g.Hints > 0:
		return "hinted"
	}
	return string(g.State)
}

// AgainstPar compares a score with par. It is "" if the solver has not looked.
func AgainstPar(cleared int, par rules.Par) string {
	best := max(par.Best, cleared)
	switch {
	case !par.Solved:
		return ""
	case par.Proven:
		return fmt.Sprintf("%d of a possible %d", cleared, best)
	}
	return fmt.Sprintf("%d cleared, best found %d", cleared, best)
}

// Target names the par to aim for. It is "" if there is none to show.
func Target(par rules.Par) string {
	switch {
	case !par.Solved:
		return ""
	case par.Proven:
		return fmt.Sprintf("Best possible: %d", par.Best)
	}
	return fmt.Sprintf("Best found: %d", par.Best)
}

// Dropped tells a player that inputs typed ahead of a refusal were not acted on, if any were.
func Dropped(inputs int) []string {
	if inputs == 0 {
		return nil
	}
	return []string{"Dropped " + Count(inputs, "input") + " that you had typed after it."}
}
