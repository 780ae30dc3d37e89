package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

func randomID() int64 { return 1 + rand.Int64N(1<<62) }

func preferencesColumn(p rules.Preferences) string {
	text, _ := json.Marshal(p) // strings and booleans always encode
	return string(text)
}

func findPlayer(ctx context.Context, q *runner, condition string, arg any) (p rules.Player, err error) {
	var preferences []byte
	err = q.row(ctx, `SELECT id, name, password_hash, banned, throwaway, name_locked, resets, size, reached, preferences,
		EXISTS (SELECT 1 FROM teachers WHERE player = players.id), EXISTS (SELECT 1 FROM students WHERE player = players.id)
		FROM players WHERE `+condition, arg).
		Scan(&p.ID, &p.Name, &p.PasswordHash, &p.Banned, &p.Throwaway, &p.NameLocked, &p.Resets,
			(*sizeColumn)(&p.Size), (*sizeColumn)(&p.Reached), &preferences, &p.Teacher, &p.Student)
	_ = json.Unmarshal(preferences, &p.Preferences) // unreadable ones are the defaults
	return p, err
}

const byKey = `id = (SELECT player FROM player_keys WHERE fingerprint = $1)`

// Player returns the player with an ID, or ErrNotFound.
func (s *Store) Player(ctx context.Context, id rules.PlayerID) (rules.Player, error) {
	return findPlayer(ctx, s.read, `id = $1`, id)
}

// PlayerNamed returns the player with a name, or ErrNotFound.
func (s *Store) PlayerNamed(ctx context.Context, name string) (rules.Player, error) {
	return findPlayer(ctx, s.read, `name_key = $1`, rules.NameKey(name))
}

// PlayerWithKey returns the player that a key is linked to, or ErrNotFound.
func (s *Store) PlayerWithKey(ctx context.Context, key rules.Fingerprint) (rules.Player, error) {
	return findPlayer(ctx, s.read, byKey, key)
}

// PlayerWithCode returns the player with a sign-in code, or ErrNotFound.
func (s *Store) PlayerWithCode(ctx context.Context, code rules.CodeHash) (rules.Player, error) {
	return findPlayer(ctx, s.read, `code_hash = $1`, code)
}

// Enrol stores a visitor, with a key and a code if they are not empty. If
// another connection has enrolled the key meanwhile, it returns that player.
func (s *Store) Enrol(p rules.Player, key rules.Fingerprint, code rules.CodeHash, now time.Time) (enrolled rules.Player, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		// The key is read last, since whoever has just taken the name may hold it.
		taken := checkNameFree(ctx, tx, p.ID, p.Name)
		var err error
		enrolled, err = findPlayer(ctx, tx, byKey, key)
		if !errors.Is(err, rules.ErrNotFound) {
			return err
		}
		if taken != nil {
			return taken
		}
		enrolled = p
		err = insertPlayer(ctx, tx, p, code, now)
		if err != nil || key == "" {
			return err
		}
		return tx.exec(ctx, `INSERT INTO player_keys (fingerprint, player) VALUES ($1, $2)`, key, p.ID)
	})
	return enrolled, err
}

const playerColumns = `id, name, name_key, code_hash, throwaway, size, reached, preferences, created_at`

// playerRow returns the values of playerColumns for a new player.
func playerRow(p rules.Player, code rules.CodeHash, now time.Time) []any {
	return []any{p.ID, p.Name, rules.NameKey(p.Name), sql.NullString{String: string(code), Valid: code != ""}, p.Throwaway,
		sizeColumn(p.Size), sizeColumn(p.Reached), preferencesColumn(p.Preferences), timeColumn(now)}
}

// insertPlayer makes a player. checkNameFree comes first.
func insertPlayer(ctx context.Context, tx *runner, p rules.Player, code rules.CodeHash, now time.Time) error {
	err := tx.exec(ctx, `INSERT INTO players (`+playerColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET name = $2, name_key = $3, code_hash = $4, throwaway = $5`, playerRow(p, code, now)...)
	if err != nil {
		return err
	}
	return setLooks(ctx, tx, p.ID, p.Name)
}

// Keep makes sure that a player is never merged away by a login elsewhere.
func (s *Store) Keep(id rules.PlayerID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return keepPlayer(ctx, tx, id) })
}

// keepPlayer goes with anything that gives a guest something to lose.
func keepPlayer(ctx context.Context, tx *runner, id rules.PlayerID) error {
	return tx.change(ctx, `UPDATE players SET throwaway = FALSE WHERE id = $1`, id)
}

// errNameLocked refuses a player's own change to a name that staff have locked.
const errNameLocked rules.Refusal = "your name has been locked: ask a teacher or an admin to change it"

// Rename is a player's change to their own name. It returns ErrNameTaken,
// ErrNameTooLike or errNameLocked.
func (s *Store) Rename(id rules.PlayerID, name string) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := rename(ctx, tx, id, name); err != nil {
			return err
		}
		// Read last, when the update has locked the row.
		var locked bool
		err := tx.row(ctx, `SELECT name_locked FROM players WHERE id = $1`, id).Scan(&locked)
		if locked {
			return errNameLocked
		}
		return err
	})
}

// GiveName is Rename for staff, whom no lock stops. It can add a lock, and never lifts one.
func (s *Store) GiveName(id rules.PlayerID, name string, lock bool) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := rename(ctx, tx, id, name); err != nil || !lock {
			return err
		}
		return updatePlayer(ctx, tx, id, `name_locked = TRUE`)
	})
}

// UnlockName lets a player change their own name again.
func (s *Store) UnlockName(id rules.PlayerID) error { return s.updatePlayer(id, `name_locked = FALSE`) }

func rename(ctx context.Context, tx *runner, id rules.PlayerID, name string) error {
	if err := checkNameFree(ctx, tx, id, name); err != nil {
		return err
	}
	if err := updatePlayer(ctx, tx, id, `name = $2, name_key = $3, throwaway = FALSE`, name, rules.NameKey(name)); err != nil {
		return err
	}
	if err := setLooks(ctx, tx, id, name); err != nil {
		return err
	}
	// A visit may be too busy to say so itself.
	if err := tx.exec(ctx, `UPDATE visits SET name = $2 WHERE player = $1`, id, name); err != nil {
		return err
	}
	return revise(ctx, tx, id)
}

// SetSize moves a player to a step of the ladder.
func (s *Store) SetSize(id rules.PlayerID, size engine.Size) error {
	return s.updatePlayer(id, `size = $2`, sizeColumn(size))
}

// SetPreferences remembers a player's choices.
func (s *Store) SetPreferences(id rules.PlayerID, p rules.Preferences) error {
	return s.updatePlayer(id, `preferences = $2`, preferencesColumn(p))
}

func (s *Store) updatePlayer(id rules.PlayerID, assignments string, args ...any) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return updatePlayer(ctx, tx, id, assignments, args...) })
}

// updatePlayer numbers args from $2, and tells the player's connections.
func updatePlayer(ctx context.Context, tx *runner, id rules.PlayerID, assignments string, args ...any) error {
	if err := tx.change(ctx, `UPDATE players SET `+assignments+` WHERE id = $1`, append([]any{id}, args...)...); err != nil {
		return err
	}
	return nudge(ctx, tx, id)
}
