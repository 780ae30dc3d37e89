package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// forClass returns a match with the class, sections and students that a plan names.
func (s *Service) forClass(ctx context.Context, viewer rules.Viewer, taught []rules.Class, m rules.Match, plan Plan) (rules.Match, error) {
	class, err := s.store.ClassNamed(ctx, plan.Class)
	m.Class = class.ID
	switch {
	case err != nil && !errors.Is(err, rules.ErrNotFound):
		return m, err
	case !rules.Applicant{Viewer: viewer, Teaches: taught}.Staff(m):
		return m, fmt.Errorf("you do not teach a class called %.40q: only its teachers and admins may set its matches", plan.Class)
	case err != nil:
		return m, fmt.Errorf("there is no class called %.40q", plan.Class)
	}
	all, err := s.store.Roster(ctx, class.ID)
	if err != nil {
		return m, err
	}
	for _, typed := range plan.Sections {
		section := strings.Join(strings.Fields(typed), " ")
		if !slices.ContainsFunc(all, func(student rules.Student) bool { return student.InSection(section) }) {
			known := cmp.Or(strings.Join(rules.Sections(all), "; "), "none")
			return m, fmt.Errorf("no student of %s is in the section %.40q: its sections are %.400s", class.Name, section, known)
		}
		m.Sections = append(m.Sections, section)
	}
	named, err := findStudents(class.Name, all, plan.Students)
	if err != nil {
		return m, err
	}
	for _, student := range named {
		m.Only = append(m.Only, student.Player)
	}
	if plan.Board == (engine.Board{}) {
		return m, nil
	}
	return m, s.checkUnplayed(ctx, m, all, plan.Board)
}

// findStudents returns the student whom each name, real name or id means.
func findStudents(class string, all []rules.Student, names []string) (students []rules.Student, err error) {
	for _, name := range names {
		student, err := roster.FindOne(class, all, name)
		if err != nil {
			return nil, err
		}
		students = append(students, student)
	}
	return students, nil
}

// checkUnplayed refuses a board whose review one of the match's students may have seen.
func (s *Service) checkUnplayed(ctx context.Context, m rules.Match, all []rules.Student, board engine.Board) error {
	played, err := s.store.StudentsWhoPlayed(ctx, m.Class, board)
	if err != nil {
		return err
	}
	shut, err := s.shutOut(ctx, m)
	if err != nil {
		return err
	}
	var names []string
	for _, student := range all {
		if m.IsFor(student) && shut[student.Player] == 0 && slices.Contains(played, student.Player) {
			names = append(names, student.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return fmt.Errorf("%d of the students whom this would admit, such as %s, have played that board and may have seen its review: "+
		"choose another, or leave out --board", len(names), names[0])
}

func (s *Service) shutOut(ctx context.Context, m rules.Match) (map[rules.PlayerID]rules.MatchCode, error) {
	entries, err := s.store.ClassEntries(ctx, m.Class)
	if err != nil {
		return nil, err
	}
	now, err := s.store.Now(ctx)
	return m.ShutOut(entries, now), err
}

// Expected returns the students who were set a class's match and may sit it, and
// how many more its title shuts out. It is for the class's teachers.
func (s *Service) Expected(ctx context.Context, m rules.Match) (students []rules.Student, shutOut int, err error) {
	roll, err := s.store.Roll(ctx, m)
	if err != nil {
		return nil, 0, err
	}
	shut, err := s.shutOut(ctx, m)
	students = slices.DeleteFunc(roll, func(student rules.Student) bool { return shut[student.Player] != 0 })
	return students, len(roll) - len(students), err
}
