package store

import (
	"context"
	"errors"
	"time"

	"example.org/gridmatch/internal/rules"
)

// NewClass makes a class with nobody in it, or returns rules.ErrNameTaken.
func (s *Store) NewClass(name string, now time.Time) (rules.Class, error) {
	class := rules.Class{ID: rules.ClassID(randomID()), Name: name}
	return class, s.writer.do(func(ctx context.Context, tx *runner) error {
		// The update lets this write be run twice, and changes no other class.
		err := tx.change(ctx, `INSERT INTO classes (id, name, name_key, layout, edition, created_at) VALUES ($1, $2, $3, '{}', 0, $4)
			ON CONFLICT (name_key) DO UPDATE SET name = $2 WHERE classes.id = $1`, class.ID, name, rules.NameKey(name), timeColumn(now))
		if errors.Is(err, rules.ErrNotFound) {
			return rules.ErrNameTaken
		}
		return err
	})
}

// AddTeacher makes a player a teacher of a class. A code that is not empty
// becomes their only way to sign in, in the same transaction.
func (s *Store) AddTeacher(class rules.ClassID, player rules.PlayerID, code rules.CodeHash) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if code != "" {
			if err := restore(ctx, tx, player, code); err != nil {
				return err
			}
		}
		return addTeacher(ctx, tx, class, player)
	})
}

// AddNewTeacher makes a player who is a teacher of a class.
func (s *Store) AddNewTeacher(class rules.ClassID, p rules.Player, code rules.CodeHash, now time.Time) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := checkNameFree(ctx, tx, p.ID, p.Name); err != nil {
			return err
		}
		if err := insertPlayer(ctx, tx, p, code, now); err != nil {
			return err
		}
		return addTeacher(ctx, tx, class, p.ID)
	})
}

func addTeacher(ctx context.Context, tx *runner, class rules.ClassID, player rules.PlayerID) error {
	if err := keepPlayer(ctx, tx, player); err != nil {
		return err
	}
	if err := tx.exec(ctx, `INSERT INTO teachers (class, player) VALUES ($1, $2) ON CONFLICT DO NOTHING`, class, player); err != nil {
		return err
	}
	return nudgeClassesOf(ctx, tx, player)
}

// RemoveTeacher takes a class away from one of its teachers.
func (s *Store) RemoveTeacher(class rules.ClassID, player rules.PlayerID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := tx.exec(ctx, `DELETE FROM teachers WHERE class = $1 AND player = $2`, class, player); err != nil {
			return err
		}
		return nudgeClassesOf(ctx, tx, player)
	})
}

// MarkAdmin records that a key of a student's is an admin's. That puts the
// student out of their teachers' reach, for as long as the key is linked.
func (s *Store) MarkAdmin(player rules.PlayerID, key rules.Fingerprint) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := tx.exec(ctx, `UPDATE students SET admin_key = $2 WHERE player = $1`, player, key); err != nil {
			return err
		}
		return nudgeClassesOf(ctx, tx, player)
	})
}

// RemoveStudent erases a row of a roster. The player lives on.
func (s *Store) RemoveStudent(ctx context.Context, class rules.ClassID, player rules.PlayerID) error {
	edition := randomID()
	err := s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := tx.exec(ctx, `UPDATE classes SET edition = $2 WHERE id = $1`, class, edition); err != nil {
			return err
		}
		if err := nudgeClassesOf(ctx, tx, player); err != nil {
			return err
		}
		if err := tx.exec(ctx, `DELETE FROM students WHERE class = $1 AND player = $2`, class, player); err != nil {
			return err
		}
		return revise(ctx, tx, player) // the class's leaderboards lose a row
	})
	if err != nil {
		return err
	}
	return s.Scrub(ctx, "students")
}

// DeleteClass erases a class with its roster and matches. The players live on.
func (s *Store) DeleteClass(ctx context.Context, class rules.ClassID) error {
	err := s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := nudgeClass(ctx, tx, class); err != nil {
			return err
		}
		if err := deleteClassMatches(ctx, tx, class); err != nil {
			return err
		}
		return tx.exec(ctx, `DELETE FROM classes WHERE id = $1`, class)
	})
	if err != nil {
		return err
	}
	return s.Scrub(ctx, "students")
}

// nudgeClass has everyone in a class look again at what they may do.
func nudgeClass(ctx context.Context, tx *runner, class rules.ClassID) error {
	return tx.exec(ctx, `UPDATE visits SET nudged = TRUE WHERE player IN
		(SELECT player FROM students WHERE class = $1 UNION SELECT player FROM teachers WHERE class = $1)`, class)
}

// nudgeClassesOf does the same for a player and their teachers.
func nudgeClassesOf(ctx context.Context, tx *runner, player rules.PlayerID) error {
	return tx.exec(ctx, `UPDATE visits SET nudged = TRUE WHERE player = $1 OR player IN
		(SELECT t.player FROM students s JOIN teachers t ON t.class = s.class WHERE s.player = $1)`, player)
}
