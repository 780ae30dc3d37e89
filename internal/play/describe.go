package play

import (
	"fmt"
	"strings"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// These are the words that both front ends use.

// What stands in place of an empty table.
const (
	NoStandings = "Nobody is on this leaderboard yet."
	NoGames     = "There are no games to show."
	NoLiveGames = "Nobody is in the middle of a game that you can watch."
)

// WatchersText tells a player how many are following them.
func WatchersText(n int) string { return fmt.Sprintf("%d watching", n) }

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

// EventText returns "move cf" or "undo".
func EventText(e gamelog.Event) string {
	if e.Do == gamelog.Move {
		return "move " + e.At.String()
	}
	return string(e.Do)
}

// Clock returns a time within a game, such as 1:07.3. A game can be resumed
// weeks later, so a long one is only rough.
func Clock(d time.Duration) string {
	switch {
	case d < time.Hour:
		return fmt.Sprintf("%d:%02d.%d", d/time.Minute, d/time.Second%60, d/(time.Second/10)%10)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d/time.Minute%60)
	}
	return fmt.Sprintf("%dd", d/(24*time.Hour))
}

// Outcome is one word for how a game stands.
func Outcome(g rules.Game) string {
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

// ParText compares a score with par. It is "" if the solver has not looked.
func ParText(cleared int, par rules.Par) string {
	switch best := max(par.Best, cleared); {
	case !par.Solved:
		return ""
	case par.Proven:
		return fmt.Sprintf("%d of a possible %d", cleared, best)
	default:
		return fmt.Sprintf("%d cleared, best found %d", cleared, best)
	}
}

// TargetText names the par to aim for. It is "" if there is none to show.
func TargetText(par rules.Par) string {
	switch {
	case !par.Solved:
		return ""
	case par.Proven:
		return fmt.Sprintf("Par: %d, the best possible", par.Best)
	default:
		return fmt.Sprintf("Par: %d, the best found", par.Best)
	}
}

func (h *Hub) when(t time.Time) string { return t.In(h.zone).Format("2006-01-02 15:04") }

// StandingsTable lays out rows of a leaderboard.
func (h *Hub) StandingsTable(standings []rules.Standing) Table {
	t := Table{Head: []string{"Rank", "Player", "Cleared", "Undos", "Games", "Total", "Game", "Finished"}}
	for _, s := range standings {
		t.Rows = append(t.Rows, []string{fmt.Sprint(s.Rank), s.Name, fmt.Sprintf("%d/%d", s.Cleared, s.Squares), fmt.Sprint(s.Undos),
			fmt.Sprint(s.Games), fmt.Sprint(s.Total), s.Game.String(), string(rules.DayOf(s.Finished.In(h.zone)))})
	}
	return t
}

// GamesTable lays out a list of games.
func (h *Hub) GamesTable(games []rules.Game) Table {
	t := Table{Head: []string{"Game", "Player", "Mode", "Size", "State", "Cleared", "Started"}}
	for _, g := range games {
		t.Rows = append(t.Rows, []string{g.ID.String(), g.Name, string(g.Mode), g.Size.String(), Outcome(g),
			fmt.Sprintf("%d/%d", g.Cleared, g.Squares), h.when(g.Started)})
	}
	return t
}

// Table lays out the best and average for each size.
func (h History) Table() Table {
	t := Table{Head: []string{"Size", "Games", "Best", "Average"}}
	for _, s := range h.Sizes {
		t.Rows = append(t.Rows, []string{s.Size.String(), fmt.Sprint(s.Games), fmt.Sprint(s.Best), fmt.Sprintf("%.1f", s.Average)})
	}
	return t
}

// Usage returns a word as help shows it, such as "u, undo" or "size SIZE".
func (w Word) Usage() string { return strings.TrimSpace(strings.Join(w.Names, ", ") + " " + w.Args) }
