package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"example.org/gridmatch/engine"
)

// A PlayerID is random, so that a visitor can have one before being stored.
type PlayerID int64

// NewPlayerID returns an ID that is not zero.
func NewPlayerID() PlayerID { return PlayerID(randomID()) }

func randomID() int64 { return 1 + rand.Int64N(1<<62) }

// A Player is one person's name, sign-in and place on the ladder.
type Player struct {
	ID           PlayerID
	Name         string
	PasswordHash string
	Banned       bool
	Size         engine.Size // of their next ladder game
	Reached      engine.Size
	Preferences  Preferences
}

// Preferences are a player's choices for the full screen. The zero value of
// each field is the default.
type Preferences struct {
	Theme       Theme   `json:"theme,omitempty"`
	Charset     Charset `json:"charset,omitempty"`
	NoAnimation bool    `json:"no_animation,omitempty"`
	NoMouse     bool    `json:"no_mouse,omitempty"`
}

// A Theme names a set of colours.
type Theme string

// A Charset names a set of drawing characters.
type Charset string

func (p Preferences) column() string {
	text, _ := json.Marshal(p) // strings and booleans always encode
	return string(text)
}

func findPlayer(ctx context.Context, q *runner, condition string, arg any) (p Player, err error) {
	var preferences []byte
	err = q.row(ctx, `SELECT id, name, password_hash, banned, size, reached, preferences FROM players WHERE `+condition, arg).
		Scan(&p.ID, &p.Name, &p.PasswordHash, &p.Banned, (*sizeColumn)(&p.Size), (*sizeColumn)(&p.Reached), &preferences)
	_ = json.Unmarshal(preferences, &p.Preferences) // unreadable ones are the defaults
	return p, err
}

const byKey = `id = (SELECT player FROM player_keys WHERE fingerprint = $1)`

// Player returns the player with an ID, or ErrNotFound.
func (s *Store) Player(ctx context.Context, id PlayerID) (Player, error) {
	return findPlayer(ctx, s.read, `id = $1`, id)
}

// PlayerNamed returns the player with a name, or ErrNotFound.
func (s *Store) PlayerNamed(ctx context.Context, name string) (Player, error) {
	return findPlayer(ctx, s.read, `name_key = $1`, nameKey(name))
}

// PlayerWithKey returns the player that a key is linked to, or ErrNotFound.
func (s *Store) PlayerWithKey(ctx context.Context, key Fingerprint) (Player, error) {
	return findPlayer(ctx, s.read, byKey, key)
}

// PlayerWithCode returns the player with a sign-in code, or ErrNotFound.
func (s *Store) PlayerWithCode(ctx context.Context, code CodeHash) (Player, error) {
	return findPlayer(ctx, s.read, `code_hash = $1`, code)
}

// Enrol stores a visitor, with a key and a code if they are not empty. If
// another connection has enrolled the key meanwhile, it returns that player.
func (s *Store) Enrol(p Player, key Fingerprint, code CodeHash, now time.Time) (enrolled Player, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		// The key is read last, since whoever has just taken the name may hold it.
		taken := checkNameFree(ctx, tx, p.ID, p.Name)
		var err error
		if enrolled, err = findPlayer(ctx, tx, byKey, key); !errors.Is(err, ErrNotFound) {
			return err
		} else if taken != nil {
			return taken
		}
		enrolled = p
		err = tx.exec(ctx, `INSERT INTO players (id, name, name_key, code_hash, size, reached, preferences, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO UPDATE SET name = $2, name_key = $3, code_hash = $4`,
			p.ID, p.Name, nameKey(p.Name), sql.NullString{String: string(code), Valid: code != ""},
			sizeColumn(p.Size), sizeColumn(p.Reached), p.Preferences.column(), timeColumn(now))
		if err != nil || key == "" {
			return err
		}
		return tx.exec(ctx, `INSERT INTO player_keys VALUES ($1, $2)`, key, p.ID)
	})
	return enrolled, err
}

func checkNameFree(ctx context.Context, tx *runner, id PlayerID, name string) error {
	switch owner, err := findPlayer(ctx, tx, `name_key = $1`, nameKey(name)); {
	case errors.Is(err, ErrNotFound):
		return nil
	case err == nil && owner.ID != id:
		return ErrNameTaken
	default:
		return err
	}
}

// Rename changes a player's name everywhere, or returns ErrNameTaken.
func (s *Store) Rename(id PlayerID, name string) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := checkNameFree(ctx, tx, id, name); err != nil {
			return err
		}
		if err := updatePlayer(ctx, tx, id, `name = $2, name_key = $3`, name, nameKey(name)); err != nil {
			return err
		}
		return revise(ctx, tx, id)
	})
}

// SetSize moves a player to a step of the ladder.
func (s *Store) SetSize(id PlayerID, size engine.Size) error {
	return s.updatePlayer(id, `size = $2`, sizeColumn(size))
}

// SetPreferences remembers a player's choices.
func (s *Store) SetPreferences(id PlayerID, p Preferences) error {
	return s.updatePlayer(id, `preferences = $2`, p.column())
}

func (s *Store) updatePlayer(id PlayerID, assignments string, args ...any) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return updatePlayer(ctx, tx, id, assignments, args...) })
}

// updatePlayer numbers args from $2, and tells the player's connections.
func updatePlayer(ctx context.Context, tx *runner, id PlayerID, assignments string, args ...any) error {
	if err := tx.change(ctx, `UPDATE players SET `+assignments+` WHERE id = $1`, append([]any{id}, args...)...); err != nil {
		return err
	}
	return nudge(ctx, tx, id)
}
