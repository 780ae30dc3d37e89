package store

import (
	"context"
	"time"

	"example.org/gridmatch/internal/rules"
)

// SetCode replaces a player's sign-in code.
func (s *Store) SetCode(id rules.PlayerID, code rules.CodeHash) error {
	return s.updatePlayer(id, `code_hash = $2`, code)
}

// Restore gives a locked-out player a new code, and drops the password that
// they would need in order to set another.
func (s *Store) Restore(id rules.PlayerID, code rules.CodeHash) error {
	return s.updatePlayer(id, `code_hash = $2, password_hash = '', throwaway = FALSE, guesses = 0, next_guess_at = 0`, code)
}

// SetPassword replaces a player's password hash.
func (s *Store) SetPassword(id rules.PlayerID, hash string) error {
	return s.updatePlayer(id, `password_hash = $2, throwaway = FALSE, guesses = 0, next_guess_at = 0`, hash)
}

// BookGuess joins the queue to guess a player's password, and returns how long
// to wait for that turn. Turns are pause(guesses so far) apart. No wait is more
// than longest, so that guessers cannot keep the player out.
func (s *Store) BookGuess(id rules.PlayerID, now time.Time, pause func(guesses int) time.Duration, longest time.Duration) (wait time.Duration, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		var guesses int
		var next time.Time
		err := tx.row(ctx, `UPDATE players SET guesses = guesses + 1 WHERE id = $1 RETURNING guesses, next_guess_at`, id).
			Scan(&guesses, (*timeColumn)(&next))
		if err != nil {
			return err
		}
		wait = min(max(0, next.Sub(now)), longest)
		return tx.exec(ctx, `UPDATE players SET next_guess_at = $2 WHERE id = $1`, id, timeColumn(now.Add(wait+pause(guesses))))
	})
	return wait, err
}

// ForgiveGuesses is for after a right password.
func (s *Store) ForgiveGuesses(id rules.PlayerID) error {
	return s.updatePlayer(id, `guesses = 0, next_guess_at = 0`)
}

// Link ties a key to a player, and so unties it from any other.
func (s *Store) Link(id rules.PlayerID, key rules.Fingerprint) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := keepPlayer(ctx, tx, id); err != nil {
			return err
		}
		return tx.exec(ctx, `INSERT INTO player_keys (fingerprint, player) VALUES ($1, $2)
			ON CONFLICT (fingerprint) DO UPDATE SET player = $2`, key, id)
	})
}

// Unlink unties a key from a player.
func (s *Store) Unlink(id rules.PlayerID, key rules.Fingerprint) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `DELETE FROM player_keys WHERE fingerprint = $1 AND player = $2`, key, id)
	})
}

// Credentials returns a player's ways to sign in, or ErrNotFound.
func (s *Store) Credentials(ctx context.Context, id rules.PlayerID) (c rules.Credentials, err error) {
	err = s.read.row(ctx, `SELECT (SELECT count(*) FROM player_keys WHERE player = $1), code_hash IS NOT NULL, password_hash <> ''
		FROM players WHERE id = $1`, id).Scan(&c.Keys, &c.Code, &c.Password)
	return c, err
}
