package match

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// A Sheet is a match's standings, with what only its class's teachers may see.
type Sheet struct {
	rules.Results
	// Students is nil unless the match is a class's, and the viewer is one of its
	// teachers or an admin. The fields below are then filled in too.
	Students map[rules.PlayerID]rules.Student
	// Unentered are those who are expected and have no entry: the waiting, then the absent.
	Unentered []rules.Entry
	// SameMoves names the others who reached an entrant's score by the same groups in the same order.
	SameMoves map[rules.PlayerID][]string
}

// Sheet is Show, with real names and the roll for those who may see them.
func (s *Service) Sheet(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Sheet, error) {
	r, err := s.Show(ctx, viewer, code)
	if err != nil {
		return Sheet{}, err
	}
	sheet := Sheet{Results: r}
	a, err := s.applicant(ctx, viewer, r.Match)
	if err != nil || r.Match.Class == 0 || !a.Staff(r.Match) {
		return sheet, err
	}
	all, err := s.store.Roster(ctx, r.Match.Class)
	if err != nil {
		return sheet, err
	}
	sheet.Students = make(map[rules.PlayerID]rules.Student, len(all))
	for _, student := range all {
		sheet.Students[student.Player] = student
	}
	expected, _, err := s.Expected(ctx, r.Match)
	if err != nil {
		return sheet, err
	}
	sheet.Unentered = unentered(r, expected)
	sheet.SameMoves, err = s.sameMoves(ctx, r.Entries)
	return sheet, err
}

func unentered(r rules.Results, expected []rules.Student) []rules.Entry {
	var waiting, absent []rules.Entry
	for _, student := range expected {
		_, entered := r.Place(student.Player)
		switch {
		case entered:
		case slices.ContainsFunc(r.Lobby, func(w rules.Waiter) bool { return w.Player == student.Player }):
			waiting = append(waiting, rules.Entry{Player: student.Player, Name: student.Name, Status: rules.EntryWaiting})
		default:
			absent = append(absent, rules.Entry{Player: student.Player, Name: student.Name, Status: rules.EntryAbsent})
		}
	}
	return append(waiting, absent...)
}

// sameMoves reads one log at a time, and only of entries that share their score.
func (s *Service) sameMoves(ctx context.Context, entries []rules.Entry) (map[rules.PlayerID][]string, error) {
	scoring := map[int]int{}
	for _, e := range entries {
		scoring[e.Cleared]++
	}
	byLine := map[string][]rules.Entry{}
	for _, e := range entries {
		if !e.Moved() || scoring[e.Cleared] < 2 {
			continue
		}
		log, err := s.log(ctx, e.Game)
		if errors.Is(err, rules.ErrNotFound) { // its player has just been deleted
			continue
		}
		if err != nil {
			return nil, err
		}
		line := strings.Join(rules.ScoringGroups(log), " ")
		byLine[line] = append(byLine[line], e)
	}
	same := map[rules.PlayerID][]string{}
	for _, group := range byLine {
		for _, e := range group {
			for _, other := range group {
				if other.Player != e.Player {
					same[e.Player] = append(same[e.Player], other.Name)
				}
			}
		}
	}
	return same, nil
}

func (s *Service) log(ctx context.Context, id gamelog.ID) (gamelog.Log, error) {
	g, err := s.store.Game(ctx, id)
	if err != nil {
		return gamelog.Log{}, err
	}
	return s.store.Log(ctx, g)
}
