package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// IsFor reports whether a class's match is set for a student, as they are on the roster now.
func (m Match) IsFor(s Student) bool {
	if len(m.Only) > 0 {
		return slices.Contains(m.Only, s.Player)
	}
	return len(m.Sections) == 0 || slices.ContainsFunc(m.Sections, s.InSection)
}

// A ClassEntry is a student's entry in one of their class's matches.
type ClassEntry struct {
	Match                Match // only its code, class, title and ends
	Player               PlayerID
	Started              time.Time
	Moved, Void, Playing bool
}

// ShutOut returns the students who have used their one entry for the match's
// title, and where. A match that names its students shuts none of them out.
func (m Match) ShutOut(entries []ClassEntry, now time.Time) map[PlayerID]MatchCode {
	out, title := map[PlayerID]MatchCode{}, TitleKey(m.Column())
	if len(m.Only) > 0 {
		return out
	}
	for _, e := range entries {
		used := e.Moved || e.Void || e.Playing && !e.Match.TimeUpFor(e.Player, now)
		elsewhere := e.Match.Class == m.Class && e.Match.Code != m.Code && !reached(m.Closes, e.Started)
		if used && elsewhere && TitleKey(e.Match.Column()) == title {
			out[e.Player] = e.Match.Code
		}
	}
	return out
}

func (m Match) checkTitle(player PlayerID, entries []ClassEntry, now time.Time) error {
	earlier, out := m.ShutOut(entries, now)[player]
	if out {
		return Refusal(fmt.Sprintf("you already have an entry for %q, in match %s, and each student gets one: only a teacher can give you another", m.Column(), earlier))
	}
	return nil
}

// CheckEntry returns why a player cannot make an entry at this moment, or nil.
// entries are their own, in class.
func (m Match) CheckEntry(player PlayerID, entries []ClassEntry, now time.Time) error {
	switch {
	case m.TimeUpFor(player, now):
		return ErrMatchClosed
	case m.State(now) == MatchWaiting:
		return ErrMatchWaiting
	case m.Entries >= MostEntrants:
		return ErrMatchFull
	}
	return m.checkTitle(player, entries, now)
}

// An Applicant is a viewer with all that decides their rights in classes' matches.
type Applicant struct {
	Viewer
	Teaches []Class
	Rows    []Student // theirs, in each class
	Entries []ClassEntry
}

// Staff reports whether they are an admin, or a teacher of a match's class.
func (a Applicant) Staff(m Match) bool {
	return a.Admin || slices.ContainsFunc(a.Teaches, func(c Class) bool { return c.ID == m.Class })
}

func (a Applicant) row(m Match) int {
	return slices.IndexFunc(a.Rows, func(s Student) bool { return s.Class == m.Class })
}

// MaySee reports whether they may know of a match and its standings.
func (a Applicant) MaySee(m Match) bool { return m.Class == 0 || a.Staff(m) || a.row(m) >= 0 }

// Welcome returns why a match is not for them, or nil. It does not ask whether the match is open.
func (a Applicant) Welcome(m Match, now time.Time) error {
	entered := slices.ContainsFunc(a.Entries, func(e ClassEntry) bool { return e.Match.Code == m.Code })
	switch {
	case m.Duel && !m.Seeking(now) && !slices.Contains(m.Only, a.Player):
		return ErrDuelTaken
	case m.Class == 0 || a.Staff(m):
		return nil
	case !a.MaySee(m):
		return fmt.Errorf("%s is for one class, and you are not in it", m.Name())
	case entered:
		return nil
	case m.IsFor(a.Rows[a.row(m)]):
		return m.checkTitle(a.Player, a.Entries, now)
	case len(m.Only) > 0:
		return fmt.Errorf("%s is only for the students whom its teacher has named", m.Name())
	}
	return fmt.Errorf("%s is for the section %s, and you are not in it", m.Name(), strings.Join(m.Sections, " or "))
}

// MayControl returns why they may not start, extend, close or delete a match, or
// nil. alone is their ID if, but for starting it, they may only while nobody else has entered.
func (a Applicant) MayControl(m Match, verb string) (alone PlayerID, err error) {
	switch {
	case a.Staff(m):
		return 0, nil
	case m.Class != 0:
		return 0, fmt.Errorf("only the class's teachers and admins may %s %s", verb, m.Name())
	case m.Owner == 0 || m.Duel && !m.Opens.IsZero() && verb != "start":
		return 0, fmt.Errorf("only an admin may %s %s", verb, m.Name())
	case m.Owner != a.Player:
		return 0, fmt.Errorf("only its owner, %s, may %s %s", m.OwnerName, verb, m.Name())
	}
	return a.Player, nil
}
