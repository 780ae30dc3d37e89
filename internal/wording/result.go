package wording

import (
	"cmp"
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

// Rank says where a game stands, or why it has lost its place. It is "" for a
// player who has no rank, and for a game that never had one to win.
func Rank(r query.Result) string {
	g, s := r.Game, r.Standing
	daily := g.Rules().Ranks == rules.OnDaily
	switch {
	case g.Rules().Ranks == rules.Unranked:
		return ""
	case g.Hints > 0:
		return "A game with a hint does not rank."
	case g.Void:
		return "An admin has voided this game."
	case daily && !g.Counted:
		return "Only your first game on a daily counts."
	case s.Rank == 0:
		return ""
	case g.Late:
		return fmt.Sprintf("Rank %d on the %s daily of %s, with the %d that you had when that day ended.", s.Rank, g.Size, g.Day, g.InTime)
	case daily:
		return fmt.Sprintf("Rank %d on the %s daily.", s.Rank, g.Size)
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
	if r.Form.Games >= rules.FormNeeds {
		sentences = append(sentences, formChange(r.Before, r.Form))
		if cost := r.Game.UndoCost(); cost > 0 {
			sentences = append(sentences, fmt.Sprintf("In form, %d undos cost this game %s.", r.Game.PricedUndos(), Count(cost, "square")))
		}
	}
	if r.Earlier.ID != 0 {
		sentences = append(sentences, againstEarlier(r.Game, r.Earlier))
	}
	return sentences
}

func formChange(before query.Before, now rules.Form) string {
	text := fmt.Sprintf("Form %s%%", now)
	by := float64(now.Tenths-before.Form.Tenths) / 10
	switch {
	case !before.Known || before.Form.Games < rules.FormNeeds:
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

// Stars returns "2 of 3 stars", once the best possible is known.
func Stars(r query.Result) string { return fmt.Sprintf("%d of %d stars", r.Stars(), rules.MostStars) }

// LastGame is the line that the next board keeps: "Last game: 17 of a possible 19".
func LastGame(r query.Result) string {
	return "Last game: " + cmp.Or(AgainstPar(r.Game.Cleared, r.Par), fmt.Sprintf("%d of %d", r.Game.Cleared, r.Game.Squares))
}

// Result returns all that there is to say of a game, from "Game is finished" on.
func Result(r query.Result) []string {
	lines := []string{FinishLine(r.Position)}
	switch {
	case r.ParPending:
		lines = append(lines, Score(r))
	case r.Par.Solved:
		lines = append(lines, Score(r), Stars(r)+".")
	}
	if Rank(r) != "" {
		lines = append(lines, CheerAndRank(r))
	}
	lines = append(lines, Changes(r)...)
	if r.Daily != nil {
		lines = append(lines, DailyReport(*r.Daily)...)
	}
	if r.Game.CountsForDaily() {
		lines = append(lines, "Type share for a result to paste into a chat.")
	}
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
