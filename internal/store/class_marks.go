package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// ClassMatches returns all of a class's matches, oldest first.
func (s *Store) ClassMatches(ctx context.Context, class rules.ClassID) ([]rules.Match, error) {
	return list(ctx, s.read, scanMatchAlone, selectMatches+` WHERE m.class = $1 ORDER BY m.created_at, m.code`, class)
}

// VoidTimes returns when each void entry of a class's matches became so.
func (s *Store) VoidTimes(ctx context.Context, class rules.ClassID) (map[gamelog.ID]time.Time, error) {
	times := map[gamelog.ID]time.Time{}
	return times, s.read.each(ctx, func(row scanner) error {
		var game gamelog.ID
		var at time.Time
		err := row.Scan(&game, (*timeColumn)(&at))
		times[game] = at
		return err
	}, `SELECT g.id, g.voided_at FROM matches m JOIN entries e ON e.code = m.code JOIN games g ON g.id = e.game WHERE m.class = $1 AND g.void`, class)
}

// SetMarks returns the marks that a class's teachers have set, oldest first.
func (s *Store) SetMarks(ctx context.Context, class rules.ClassID) ([]rules.SetMark, error) {
	return list(ctx, s.read, func(row scanner) (m rules.SetMark, err error) {
		var hundredths sql.NullInt64
		err = row.Scan(&m.Player, &m.Title, &hundredths, (*timeColumn)(&m.At))
		m.Percent, m.Excused = float64(hundredths.Int64)/100, !hundredths.Valid
		return m, err
	}, `SELECT player, title, hundredths, set_at FROM marks WHERE class = $1 ORDER BY set_at, title_key`, class)
}

// SetMark stores a teacher's mark for a student, or with nil removes it. It
// returns ErrRosterChanged if the student has left the class.
func (s *Store) SetMark(student rules.Student, title string, mark *rules.SetMark) error {
	key := rules.TitleKey(title)
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if mark == nil {
			return tx.exec(ctx, `DELETE FROM marks WHERE class = $1 AND player = $2 AND title_key = $3`, student.Class, student.Player, key)
		}
		hundredths := sql.NullInt64{Int64: int64(math.Round(mark.Percent * 100)), Valid: !mark.Excused}
		err := tx.change(ctx, `INSERT INTO marks (class, player, title_key, title, hundredths, set_at)
			SELECT class, player, $3, $4, CAST($5 AS INTEGER), (SELECT now FROM clock) FROM students WHERE class = $1 AND player = $2
			ON CONFLICT (class, player, title_key) DO UPDATE SET hundredths = excluded.hundredths, set_at = excluded.set_at`,
			student.Class, student.Player, key, title, hundredths)
		if errors.Is(err, rules.ErrNotFound) {
			return ErrRosterChanged
		}
		return err
	})
}

// SetLayout stores a class's layout, or returns ErrRosterChanged if the class is
// no longer as it was read.
func (s *Store) SetLayout(class rules.Class) error {
	edition := randomID()
	layout, _ := json.Marshal(class.Layout) // strings and numbers always encode
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		err := tx.change(ctx, `UPDATE classes SET layout = $2, edition = $3 WHERE id = $1 AND edition IN ($3, $4)`, class.ID, string(layout), edition, class.Edition)
		if errors.Is(err, rules.ErrNotFound) {
			return ErrRosterChanged
		}
		return err
	})
}
