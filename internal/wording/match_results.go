package wording

import (
	"fmt"
	"strconv"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// EntryRank returns an entry's rank, or "-" if it has none.
func EntryRank(e rules.Entry) string {
	if e.Rank == 0 {
		return "-"
	}
	return strconv.Itoa(e.Rank)
}

// percent returns a share of par, to one decimal.
func percent(e rules.Entry) string { return strconv.FormatFloat(e.Percent, 'f', 1, 64) }

// Entries is a table of a match's entries.
func Entries(entries []rules.Entry) Table {
	t := Table{Columns: []Column{
		{Title: "Rank", Kind: Number}, {Title: "Player", Kind: Name}, {Title: "Status", Spare: 4}, {Title: "Cleared", Kind: Number},
		{Title: "Percent", Kind: Number, Spare: 2}, {Title: "Time", Kind: Number}, {Title: "Undos", Kind: Number, Spare: 1}, {Title: "Game", Spare: 3},
	}}
	for _, e := range entries {
		row := []string{EntryRank(e), e.Name, string(e.Status), "", "", "", "", ""}
		if e.Scored() {
			copy(row[3:], []string{strconv.Itoa(e.Cleared), percent(e), Elapsed(e.Took), strconv.Itoa(e.Undos)})
		}
		if e.Game != 0 {
			row[7] = e.Game.String()
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// MatchVerdict says who has won, or who leads, from where one player stands.
func MatchVerdict(r rules.Results, player rules.PlayerID) string {
	winners := r.Winners()
	own, entered := r.EntryOf(player)
	closed := r.State() == rules.MatchClosed
	switch {
	case len(r.Entries) == 0:
		return NoEntries
	case len(winners) == 0:
		return "No entry ranks."
	case winners[0].Cleared == 0:
		return "Nobody has cleared a square."
	case entered && len(r.Entries) == 1 && !closed:
		return fmt.Sprintf("The score to beat is yours: %s.", score(own))
	case entered && len(r.Entries) == 1:
		return fmt.Sprintf("You were the only entrant, with %s.", score(own))
	case own.Rank == 1 && len(winners) == 1 && closed:
		return fmt.Sprintf("You won, with %s!", score(own))
	case own.Rank == 1 && len(winners) == 1:
		return fmt.Sprintf("You lead, with %s.", score(own))
	}
	sentence := leaders(winners, closed)
	switch {
	case !entered || own.Rank == 1:
		return sentence
	case own.Rank == 0 && own.Status == rules.EntryAbsent:
		return sentence + " You made no move, so you count as absent."
	case own.Rank == 0:
		return sentence + " Your entry does not rank."
	}
	return fmt.Sprintf("%s You are %s of %d, with %s.", sentence, ordinal(own.Rank), len(r.Entries), score(own))
}

func leaders(winners []rules.Entry, closed bool) string {
	names := make([]string, len(winners))
	for i, e := range winners {
		names[i] = e.Name
	}
	verb := "leads"
	switch {
	case closed && len(winners) > 1:
		verb = "tied for the win"
	case closed:
		verb = "won"
	case len(winners) > 1:
		verb = "share the lead"
	}
	return fmt.Sprintf("%s %s, with %s.", Names(names, 3), verb, score(winners[0]))
}

func score(e rules.Entry) string { return fmt.Sprintf("%d in %s", e.Cleared, Elapsed(e.Took)) }

// ToBeat names the best of the earlier entries.
func ToBeat(e rules.Entry) string {
	return fmt.Sprintf("The score to beat is %s, by %s.", score(e), Isolated(e.Name))
}

// Finisher says that a rival's entry has ended.
func Finisher(e rules.Entry) string {
	if e.Status == rules.EntryFinished {
		return fmt.Sprintf("%s has finished, with %s.", Isolated(e.Name), score(e))
	}
	return fmt.Sprintf("%s has stopped, with %s.", Isolated(e.Name), score(e))
}

func ordinal(n int) string {
	suffix := "th"
	if n%100/10 != 1 && n%10 >= 1 && n%10 <= 3 {
		suffix = []string{"st", "nd", "rd"}[n%10-1]
	}
	return strconv.Itoa(n) + suffix
}

// RematchOffer tells a racer that the next race has a lobby.
func RematchOffer(code rules.MatchCode) string {
	return fmt.Sprintf("A rematch, %s, is waiting: type rematch to join it.", code)
}

// CountedScore says where a match's game had its score, if it ended with less. It is otherwise "".
func CountedScore(log gamelog.Log) string {
	events := rules.Counted(log)
	if events == len(log.Events) {
		return ""
	}
	best := log.Events[events-1]
	return fmt.Sprintf("The score that counted is %d, which it had at %s.", best.Cleared, Elapsed(best.Elapsed))
}
