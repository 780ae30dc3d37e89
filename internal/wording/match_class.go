package wording

import (
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// ShutOut tells a teacher whom a new match's title keeps out.
func ShutOut(m rules.Match, shutOut, admitted int) string {
	return fmt.Sprintf("The title %s shuts out %s with an entry already, and leaves %d who may enter. Use --student to give somebody another.",
		Isolated(m.Column()), Count(shutOut, "student"), admitted)
}

// ExtraTime lists, for a match's teachers, who has more time and how much.
func ExtraTime(m rules.Match, students map[rules.PlayerID]rules.Student) string {
	var given []string
	for player, extra := range m.Extra {
		name := "a former student"
		if student, listed := students[player]; listed {
			name = Isolated(student.Name)
		}
		given = append(given, name+" "+Length(extra))
	}
	slices.Sort(given)
	return "Extra time: " + strings.Join(given, ", ") + "."
}

// MatchLoss says what goes with a match that is deleted.
func MatchLoss(r rules.Results) string {
	entries := "1 entry"
	if len(r.Entries) != 1 {
		entries = fmt.Sprintf("%d entries", len(r.Entries))
	}
	lost := "standings"
	if r.Match.Class != 0 {
		lost = "standings and the marks from them"
	}
	return fmt.Sprintf("%s has %s. Its %s will be lost for good.", MatchTitle(r.Match), entries, lost)
}
