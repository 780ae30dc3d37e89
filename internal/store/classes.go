package store

import (
	"context"
	"encoding/json"
	"slices"

	"example.org/gridmatch/internal/rules"
)

// PublicAddress is what the latest server to start tells people to ssh to.
const PublicAddress Setting = "public_address"

const selectClasses = `SELECT id, name, edition, layout FROM classes `

func scanClass(row scanner) (c rules.Class, err error) {
	var layout []byte
	if err := row.Scan(&c.ID, &c.Name, &c.Edition, &layout); err != nil {
		return c, err
	}
	err = json.Unmarshal(layout, &c.Layout)
	return c, err
}

// Class returns the class with an ID, or rules.ErrNotFound.
func (s *Store) Class(ctx context.Context, id rules.ClassID) (rules.Class, error) {
	return scanClass(s.read.row(ctx, selectClasses+`WHERE id = $1`, id))
}

// ClassNamed returns the class with a name, in any letter case, or rules.ErrNotFound.
func (s *Store) ClassNamed(ctx context.Context, name string) (rules.Class, error) {
	return scanClass(s.read.row(ctx, selectClasses+`WHERE name_key = $1`, rules.NameKey(name)))
}

// Classes returns every class, by name.
func (s *Store) Classes(ctx context.Context) ([]rules.Class, error) {
	return list(ctx, s.read, scanClass, selectClasses+`ORDER BY name_key`)
}

// ClassesTaughtBy returns a teacher's classes, by name.
func (s *Store) ClassesTaughtBy(ctx context.Context, teacher rules.PlayerID) ([]rules.Class, error) {
	return list(ctx, s.read, scanClass, selectClasses+`WHERE id IN (SELECT class FROM teachers WHERE player = $1) ORDER BY name_key`, teacher)
}

// Teaches reports whether a player is one of a class's teachers.
func (s *Store) Teaches(ctx context.Context, player rules.PlayerID, class rules.ClassID) (teaches bool, err error) {
	err = s.read.row(ctx, `SELECT EXISTS (SELECT 1 FROM teachers WHERE class = $1 AND player = $2)`, class, player).Scan(&teaches)
	return teaches, err
}

// isStaff is true of a student, s, over whom no teacher has any power.
const isStaff = `(EXISTS (SELECT 1 FROM teachers WHERE player = s.player)
	OR EXISTS (SELECT 1 FROM player_keys WHERE fingerprint = s.admin_key AND player = s.player))`

// Pupils returns the students of a teacher's classes, less any who are teachers
// or admins themselves.
func (s *Store) Pupils(ctx context.Context, teacher rules.PlayerID) ([]rules.PlayerID, error) {
	return list(ctx, s.read, scanOne[rules.PlayerID], pupilsOf(`$1`), teacher)
}

// pupilsOf selects the pupils of the teacher in a placeholder.
func pupilsOf(placeholder string) string {
	return `SELECT s.player FROM teachers t JOIN students s ON s.class = t.class WHERE t.player = ` + placeholder + ` AND NOT ` + isStaff
}

const selectStudents = `SELECT s.class, s.player, p.name, s.real_name, s.section, s.id, s.cells, ` + isStaff + `
	FROM students s JOIN players p ON p.id = s.player `

func scanStudent(row scanner) (s rules.Student, err error) {
	var cells []byte
	if err := row.Scan(&s.Class, &s.Player, &s.Name, &s.RealName, &s.Section, &s.ID, &cells, &s.Staff); err != nil {
		return s, err
	}
	err = json.Unmarshal(cells, &s.Cells)
	return s, err
}

// Roster returns a class's students, in the order that they were imported.
func (s *Store) Roster(ctx context.Context, class rules.ClassID) ([]rules.Student, error) {
	return list(ctx, s.read, scanStudent, selectStudents+`WHERE s.class = $1 ORDER BY s.position`, class)
}

// StudentsKnownTo returns the students of a teacher's classes, or for an admin of
// all. It keeps to one class, unless that is zero.
func (s *Store) StudentsKnownTo(ctx context.Context, viewer rules.Viewer, class rules.ClassID) ([]rules.Student, error) {
	w := new(where)
	if !viewer.Admin {
		w.and(`s.class IN (SELECT class FROM teachers WHERE player = ?)`, viewer.Player)
	}
	if class != 0 {
		w.and(`s.class = ?`, class)
	}
	return list(ctx, s.read, scanStudent, selectStudents+w.String()+` ORDER BY s.class, s.position`, w.args...)
}

// RosterRowsOf returns a player's row in each class that they are a student of.
func (s *Store) RosterRowsOf(ctx context.Context, player rules.PlayerID) ([]rules.Student, error) {
	return list(ctx, s.read, scanStudent, selectStudents+`WHERE s.player = $1`, player)
}

// Teachers returns the names of a class's teachers, sorted.
func (s *Store) Teachers(ctx context.Context, class rules.ClassID) ([]string, error) {
	return list(ctx, s.read, scanOne[string], `SELECT p.name FROM teachers t JOIN players p ON p.id = t.player WHERE t.class = $1 ORDER BY p.name_key`, class)
}

// ClassesOfCodes returns the classes that have a student with one of the sign-in codes.
func (s *Store) ClassesOfCodes(ctx context.Context, codes []rules.CodeHash) ([]rules.ClassID, error) {
	classes, err := inBulk[rules.ClassID](ctx, s.read,
		`SELECT DISTINCT s.class FROM players p JOIN students s ON s.player = p.id WHERE p.code_hash IN (...)`, `?`, oneColumn(codes))
	slices.Sort(classes)
	return slices.Compact(classes), err
}

// oneColumn returns values as rows for inBulk.
func oneColumn[T any](values []T) (rows [][]any) {
	for _, value := range values {
		rows = append(rows, []any{value})
	}
	return rows
}

// InAnyClass returns every player who is a student or a teacher.
func (s *Store) InAnyClass(ctx context.Context) ([]rules.PlayerID, error) {
	return list(ctx, s.read, scanOne[rules.PlayerID], `SELECT player FROM students UNION SELECT player FROM teachers ORDER BY player`)
}
