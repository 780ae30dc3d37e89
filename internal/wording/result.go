package wording

import (
	"fmt"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// Cheer is the phrase for a result that deserves to stand out, or "".
func Cheer(r query.Result) string {
	switch {
	case r.Record:
		return "New record!"
	case r.IsPersonalBest():
		return "New personal best!"
	}
	return ""
}

// Rank says where a game stands, or why it does not.
func Rank(r query.Result) string {
	g, s := r.Game, r.Standing
	daily := g.Rules().Ranks == rules.OnDaily
	switch {
	case g.Rules().InMatch:
		return "" // its standings say
	case g.Rules().Ranks == rules.Unranked:
		return fmt.Sprintf("A %s game does not rank.", g.Mode)
	case g.Hints > 0:
		return "A game with a hint does not rank."
	case g.Void:
		return "An admin has voided this game."
	case daily && !g.Counted:
		return "Only your first game on a daily counts."
	case s.Rank == 0:
		return "Type top to see where it ranks."
	case g.Late:
		return fmt.Sprintf("Rank %d on the %s daily of %s, with the %d that you had when that day ended.", s.Rank, g.Size, g.Day, g.InTime)
	case daily:
		return fmt.Sprintf("Rank %d on the %s daily, with a streak of %s.", s.Rank, g.Size, Count(r.Streak, "day"))
	case s.Game == g.ID:
		return fmt.Sprintf("Rank %d on %s.", s.Rank, g.Size)
	}
	return fmt.Sprintf("Rank %d on %s, with your best of %d.", s.Rank, g.Size, s.Cleared)
}

// CheerAndRank is both, on one line.
func CheerAndRank(r query.Result) string { return strings.TrimSpace(Cheer(r) + " " + Rank(r)) }

// Changes says what else a game has changed or shown, a sentence for each.
func Changes(r query.Result) (sentences []string) {
	if r.Before.Rank > r.Standing.Rank && r.Standing.Rank > 0 {
		sentences = append(sentences, fmt.Sprintf("Up from rank %d.", r.Before.Rank))
	}
	if r.Form.Games > 0 {
		sentences = append(sentences, formChange(r.Before, r.Form))
	}
	if r.Earlier.ID != 0 {
		sentences = append(sentences, againstEarlier(r.Game, r.Earlier))
	}
	return sentences
}

func formChange(before query.Before, now rules.Form) string {
	if now.Games < rules.FormNeeds {
		return fmt.Sprintf("Form %s%%, from %d of the %d games that it needs.", now, now.Games, rules.FormNeeds)
	}
	text := fmt.Sprintf("Form %s%%", now)
	by := float64(now.Tenths-before.Form.Tenths) / 10
	switch {
	case !before.Known:
	case by > 0:
		text += fmt.Sprintf(", up %.1f", by)
	case by < 0:
		text += fmt.Sprintf(", down %.1f", -by)
	default:
		text += ", unchanged"
	}
	if now.Rank > 0 {
		text += fmt.Sprint(": rank ", now.Rank)
	}
	return text + "."
}

// Whose returns "Your earlier game", or "ada's game" for another player's.
func Whose(earlier rules.Game, player rules.PlayerID) string {
	if earlier.Player == player {
		return "Your earlier game"
	}
	return Isolated(earlier.Name) + "'s game"
}

func againstEarlier(g, earlier rules.Game) string {
	took := func(g rules.Game) string { return Elapsed(g.Finished.Sub(g.Started)) }
	verdict := "as many"
	if g.Cleared > earlier.Cleared {
		verdict = fmt.Sprint(g.Cleared-earlier.Cleared, " more")
	} else if g.Cleared < earlier.Cleared {
		verdict = fmt.Sprint(earlier.Cleared-g.Cleared, " fewer")
	}
	return fmt.Sprintf("%s cleared %d in %s. This one cleared %s, in %s.", Whose(earlier, g.Player), earlier.Cleared, took(earlier), verdict, took(g))
}

// Score returns "Cleared 48. Best possible: 66", with as much of that as is known.
func Score(r query.Result) string {
	switch {
	case r.ParPending:
		return fmt.Sprintf("Cleared %d. Working out the best...", r.Game.Cleared)
	case !r.Par.Solved:
		return fmt.Sprintf("Cleared %d of %d.", r.Game.Cleared, r.Game.Squares)
	case r.Par.Proven || r.Game.Cleared == r.Game.Squares:
		return fmt.Sprintf("Cleared %d. Best possible: %d", r.Game.Cleared, r.Best())
	}
	return fmt.Sprintf("Cleared %d. Best found: %d", r.Game.Cleared, r.Best())
}

// stars returns "2 of 3 stars".
func stars(r query.Result) string { return fmt.Sprintf("%d of %d stars", r.Stars(), rules.MostStars) }

func bar(part, whole int) string {
	const width = 10
	filled := part * width / max(whole, 1)
	return "[" + strings.Repeat("#", filled) + strings.Repeat("-", width-filled) + "]"
}

// ShareLine is a result to paste to friends. It gives nothing of the board away.
func ShareLine(r query.Result) string {
	g := r.Game
	score, undos := g.Cleared, Count(g.Undos, "undo")
	if g.Late {
		score = g.InTime
	}
	if g.Hints > 0 {
		undos += ", " + Count(g.Hints, "hint")
	}
	switch {
	case g.CountsForDaily():
		return fmt.Sprintf("GridMatch %s %s %s %d/%d, %s, streak %d", g.Day, g.Size, bar(score, g.Squares), score, g.Squares, undos, r.Streak)
	case r.Par.Solved:
		return fmt.Sprintf("GridMatch %s %s %s, %s, %s", g.Size, bar(score, r.Best()), AgainstPar(score, r.Par), stars(r), undos)
	}
	return fmt.Sprintf("GridMatch %s %s %d/%d, %s", g.Size, bar(score, g.Squares), score, g.Squares, undos)
}

// Result returns all that there is to say of a game, from "Game is finished" on.
func Result(r query.Result) []string {
	lines := []string{FinishLine(r.Position)}
	if r.ParPending {
		lines = append(lines, "Par: still being worked out.")
	} else if r.Par.Solved {
		lines = append(lines, "Par: "+AgainstPar(r.Game.Cleared, r.Par)+".")
	}
	if Rank(r) != "" {
		lines = append(lines, CheerAndRank(r))
	}
	if r.Game.CountsForDaily() {
		lines = append(lines, ShareLine(r))
	}
	if r.Par.Solved {
		lines = append(lines, stars(r)+".")
	}
	lines = append(lines, Changes(r)...)
	if r.Link != "" {
		lines = append(lines, "Replay: "+r.Link)
	}
	if r.Reviewable {
		lines = append(lines, "Type review to see what was possible, or retry.")
	}
	return lines
}

// BetterLine says what a line from a lesson's position comes to.
func BetterLine(lesson query.Lesson, line gamelog.Log) string {
	cleared, played := line.Events[len(line.Events)-1].Cleared, lesson.Game.Cleared
	if cleared <= played {
		return fmt.Sprintf("From move %d, the solver finds no more than the %d that the game cleared.", lesson.Move, played)
	}
	return fmt.Sprintf("From move %d, this line clears %d, where the game cleared %d.", lesson.Move, cleared, played)
}

// UndoWarning is for a player who has form, when they have used their free undos.
var UndoWarning = fmt.Sprintf("That was undo %d. In your form, each further one costs a square, unless you redo it.", rules.FreeUndos)
