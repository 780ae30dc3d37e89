package store

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"example.org/gridmatch/internal/rules"
)

// ErrRosterChanged refuses an import that was worked out from an older roster.
const ErrRosterChanged rules.Refusal = "somebody else has just changed the roster"

// A Newcomer is a player who is about to be stored.
type Newcomer struct {
	rules.Player
	Code rules.CodeHash
}

// An Import is every change that one file makes to a class.
type Import struct {
	Class     rules.Class // as it was read, but with the new layout
	Newcomers []Newcomer
	Students  []rules.Student // the rows of the newcomers, and rows that have changed
}

// Import makes all of its changes or none. It returns ErrRosterChanged, or
// rules.ErrNameTaken if a newcomer's name is no longer free.
func (s *Store) Import(in Import, now time.Time) error {
	// Other writes wait for this one, so the rows are made ready beforehand.
	edition := randomID()
	layout, _ := json.Marshal(in.Class.Layout) // strings and numbers always encode
	newcomers := prepareNewcomers(in.Newcomers, now)
	var cells []string
	for _, student := range in.Students {
		text, _ := json.Marshal(student.Cells)
		cells = append(cells, string(text))
	}
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		var before int64
		var last int
		// An update, so that it locks the class against an import on another server.
		err := tx.row(ctx, `UPDATE classes SET layout = $2 WHERE id = $1
			RETURNING edition, (SELECT coalesce(max(position), 0) FROM students WHERE class = $1)`, in.Class.ID, string(layout)).Scan(&before, &last)
		switch {
		case errors.Is(err, rules.ErrNotFound):
			return ErrRosterChanged
		case err != nil:
			return err
		case before == edition: // this import was committed, and only the answer was lost
			return nil
		case before != in.Class.Edition:
			return ErrRosterChanged
		}
		if err := freezeRolls(ctx, tx, in.Class.ID); err != nil {
			return err
		}
		if err := newcomers.insert(ctx, tx); err != nil {
			return err
		}
		var rows [][]any
		for i, student := range in.Students {
			rows = append(rows, []any{in.Class.ID, student.Player, last + 1 + i, student.ID, student.RealName, student.Section, cells[i]})
		}
		_, err = inBulk[rules.PlayerID](ctx, tx, `INSERT INTO students (class, player, position, id, real_name, section, cells) VALUES ...
			ON CONFLICT (class, player) DO UPDATE
			SET id = excluded.id, real_name = excluded.real_name, section = excluded.section, cells = excluded.cells
			RETURNING player`, `(?, ?, ?, ?, ?, ?, ?)`, rows)
		if err != nil {
			return err
		}
		if err := tx.exec(ctx, `UPDATE classes SET edition = $2 WHERE id = $1`, in.Class.ID, edition); err != nil {
			return err
		}
		return nudgeClass(ctx, tx, in.Class.ID)
	})
}

// newcomerRows are what insertPlayer would store for many players, one at a time.
type newcomerRows struct{ players, looks [][]any }

func prepareNewcomers(newcomers []Newcomer, now time.Time) (rows newcomerRows) {
	for _, p := range newcomers {
		rows.players = append(rows.players, playerRow(p.Player, p.Code, now))
		for _, look := range rules.Looks(p.Name) {
			rows.looks = append(rows.looks, []any{look, p.ID})
		}
	}
	return rows
}

func (rows newcomerRows) insert(ctx context.Context, tx *runner) error {
	inserted, err := inBulk[rules.PlayerID](ctx, tx,
		`INSERT INTO players (`+playerColumns+`) VALUES ... ON CONFLICT DO NOTHING RETURNING id`, `(?, ?, ?, ?, ?, ?, ?, ?, ?)`, rows.players)
	if err != nil {
		return err
	}
	if len(inserted) < len(rows.players) {
		return rules.ErrNameTaken
	}
	_, err = inBulk[rules.PlayerID](ctx, tx, `INSERT INTO name_looks (look, player) VALUES ... RETURNING player`, `(?, ?)`, rows.looks)
	return err
}

// FreeNames returns those of the names that no player's name is or looks like.
func (s *Store) FreeNames(ctx context.Context, names []string) ([]string, error) {
	var rows [][]any
	for _, name := range names {
		for _, look := range rules.Looks(name) {
			rows = append(rows, []any{look})
		}
	}
	taken, err := inBulk[string](ctx, s.read, `SELECT look FROM name_looks WHERE look IN (...)`, `?`, rows)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return len(taken) > 0 && slices.ContainsFunc(rules.Looks(name), func(look string) bool { return slices.Contains(taken, look) })
	}), nil
}

// RestoreStudents is Restore for many students at once. It passes over any who
// have left the class or are staff, and returns those whose code was replaced.
func (s *Store) RestoreStudents(class rules.ClassID, codes map[rules.PlayerID]rules.CodeHash, byAdmin bool) (restored []rules.PlayerID, err error) {
	var rows [][]any
	for player, code := range codes {
		rows = append(rows, []any{class, player, code})
	}
	err = s.writer.do(func(ctx context.Context, tx *runner) (err error) {
		restored, err = inBulk[rules.PlayerID](ctx, tx, `WITH fresh (class, player, code) AS (VALUES ...)
			UPDATE players SET code_hash = fresh.code, `+resetColumns+`
			FROM fresh JOIN students s ON s.class = fresh.class AND s.player = fresh.player
			WHERE players.id = fresh.player AND NOT `+isStaff+` RETURNING players.id`,
			`(CAST(? AS BIGINT), CAST(? AS BIGINT), CAST(? AS TEXT))`, rows)
		if err != nil {
			return err
		}
		if err := signOut(ctx, tx, restored, byAdmin); err != nil {
			return err
		}
		return nudgeClass(ctx, tx, class)
	})
	return restored, err
}
