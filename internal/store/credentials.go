package store

import (
	"context"
	"time"
)

// A Fingerprint names a public key, or an account on the host.
type Fingerprint string

// A CodeHash is all that is kept of a sign-in code.
type CodeHash string

// SetCode replaces a player's sign-in code.
func (s *Store) SetCode(id PlayerID, code CodeHash) error {
	return s.updatePlayer(id, `code_hash = $2`, code)
}

// Restore gives a locked-out player a new code, and drops the password that
// they would need in order to set another.
func (s *Store) Restore(id PlayerID, code CodeHash) error {
	return s.updatePlayer(id, `code_hash = $2, password_hash = '', guesses = 0, next_guess_at = 0`, code)
}

// SetPassword replaces a player's password hash.
func (s *Store) SetPassword(id PlayerID, hash string) error {
	return s.updatePlayer(id, `password_hash = $2, guesses = 0, next_guess_at = 0`, hash)
}

// BookGuess takes the turn to guess a player's password, if it has come, and
// puts off the next by pause(guesses so far). Otherwise it says how long to wait.
// Booking before the guess is checked holds back parallel guesses too.
func (s *Store) BookGuess(id PlayerID, now time.Time, pause func(guesses int) time.Duration) (wait time.Duration, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		var guesses int
		var next time.Time
		// An update, so that it locks the row.
		err := tx.row(ctx, `UPDATE players SET guesses = guesses WHERE id = $1 RETURNING guesses, next_guess_at`, id).
			Scan(&guesses, (*timeColumn)(&next))
		if wait = max(0, next.Sub(now)); err != nil || wait > 0 {
			return err
		}
		return tx.exec(ctx, `UPDATE players SET guesses = guesses + 1, next_guess_at = $2 WHERE id = $1`,
			id, timeColumn(now.Add(pause(guesses+1))))
	})
	return wait, err
}

// ForgiveGuesses is for after a right password.
func (s *Store) ForgiveGuesses(id PlayerID) error {
	return s.updatePlayer(id, `guesses = 0, next_guess_at = 0`)
}

// Link ties a key to a player, and so unties it from any other.
func (s *Store) Link(id PlayerID, key Fingerprint) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO player_keys VALUES ($1, $2) ON CONFLICT (fingerprint) DO UPDATE SET player = $2`, key, id)
	})
}

// Unlink unties a key from a player.
func (s *Store) Unlink(id PlayerID, key Fingerprint) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `DELETE FROM player_keys WHERE fingerprint = $1 AND player = $2`, key, id)
	})
}

// Credentials are the ways in which a player can sign in.
type Credentials struct {
	Keys     int
	Code     bool
	Password bool
}

// Credentials returns a player's ways to sign in, or ErrNotFound.
func (s *Store) Credentials(ctx context.Context, id PlayerID) (c Credentials, err error) {
	err = s.read.row(ctx, `SELECT (SELECT count(*) FROM player_keys WHERE player = $1), code_hash IS NOT NULL, password_hash <> ''
		FROM players WHERE id = $1`, id).Scan(&c.Keys, &c.Code, &c.Password)
	return c, err
}
