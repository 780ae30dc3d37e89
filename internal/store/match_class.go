package store

import (
	"context"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// readClassEntries returns the entries of students, s, in their own classes' matches.
func readClassEntries(ctx context.Context, q *runner, condition string, arg any) ([]rules.ClassEntry, error) {
	return list(ctx, q, func(row scanner) (e rules.ClassEntry, err error) {
		m := &e.Match
		err = row.Scan(&m.Code, &m.Class, &m.Title, (*timeColumn)(&m.Due), (*timeColumn)(&m.Closes), asJSON{&m.Extra},
			&e.Player, (*timeColumn)(&e.Started), &e.Moved, &e.Void, &e.Playing)
		return e, err
	}, `SELECT m.code, m.class, m.title, m.due_at, m.closes_at, m.extra, e.player, g.started_at, e.best > 0, g.void, g.state = 'playing'
		FROM students s JOIN entries e ON e.player = s.player JOIN matches m ON m.code = e.code AND m.class = s.class
		JOIN games g ON g.id = e.game WHERE NOT e.withdrawn AND `+condition, arg)
}

// ClassEntries returns the entries of a class's students in its matches.
func (s *Store) ClassEntries(ctx context.Context, class rules.ClassID) ([]rules.ClassEntry, error) {
	return readClassEntries(ctx, s.read, `s.class = $1`, class)
}

// Applicant returns how a viewer stands to every class.
func (s *Store) Applicant(ctx context.Context, viewer rules.Viewer) (a rules.Applicant, err error) {
	a.Viewer = viewer
	a.Teaches, err = s.ClassesTaughtBy(ctx, viewer.Player)
	if err != nil {
		return a, err
	}
	a.Rows, err = s.RosterRowsOf(ctx, viewer.Player)
	if err != nil || len(a.Rows) == 0 {
		return a, err
	}
	a.Entries, err = readClassEntries(ctx, s.read, `s.player = $1`, viewer.Player)
	return a, err
}

// ClassMembers returns a class's teachers and students, sorted.
func (s *Store) ClassMembers(ctx context.Context, class rules.ClassID) ([]rules.PlayerID, error) {
	return list(ctx, s.read, scanOne[rules.PlayerID],
		`SELECT player FROM teachers WHERE class = $1 UNION SELECT player FROM students WHERE class = $1 ORDER BY 1`, class)
}

// StudentsWhoPlayed returns those of a class who have a game on a board.
func (s *Store) StudentsWhoPlayed(ctx context.Context, class rules.ClassID, board engine.Board) ([]rules.PlayerID, error) {
	return list(ctx, s.read, scanOne[rules.PlayerID], `SELECT s.player FROM students s
		WHERE s.class = $1 AND EXISTS (SELECT 1 FROM games WHERE player = s.player AND board = $2)`, class, boardColumn(board))
}

// Roll returns the students who were set a class's match. Once it has closed,
// those are the ones who were in its sections then.
func (s *Store) Roll(ctx context.Context, m rules.Match) ([]rules.Student, error) {
	// The roster is read first, since a change to it keeps the roll.
	roster, err := s.Roster(ctx, m.Class)
	if err != nil {
		return nil, err
	}
	var kept map[rules.PlayerID]bool
	if err := s.read.row(ctx, `SELECT roll FROM matches WHERE code = $1`, m.Code).Scan(asJSON{&kept}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(roster, func(student rules.Student) bool {
		if kept == nil {
			return !m.IsFor(student)
		}
		return !kept[student.Player]
	}), nil
}

// freezeRolls comes before any change to who is in a class's sections.
func freezeRolls(ctx context.Context, tx *runner, class rules.ClassID) error {
	closed, err := list(ctx, tx, scanMatchAlone, selectMatches+` WHERE m.class = $1 AND m.roll = 'null' AND NOT (`+unclosed+`) ORDER BY m.code`, class)
	if err != nil || len(closed) == 0 {
		return err
	}
	roster, err := list(ctx, tx, scanStudent, selectStudents+`WHERE s.class = $1`, class)
	if err != nil {
		return err
	}
	for _, m := range closed {
		roll := map[rules.PlayerID]bool{}
		for _, student := range roster {
			if m.IsFor(student) {
				roll[student.Player] = true
			}
		}
		if err := tx.exec(ctx, `UPDATE matches SET roll = $2 WHERE code = $1`, m.Code, asJSON{roll}); err != nil {
			return err
		}
	}
	return nil
}
