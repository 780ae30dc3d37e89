package store

import (
	"context"
	"time"

	"example.org/gridmatch/internal/rules"
)

// SetCode replaces a player's sign-in code, or returns rules.ErrReset.
func (s *Store) SetCode(p rules.Player, code rules.CodeHash) error {
	return s.asPlayer(p, func(ctx context.Context, tx *runner) error {
		return updatePlayer(ctx, tx, p.ID, `code_hash = $2`, code)
	})
}

// SetPassword replaces a player's password hash, or returns rules.ErrReset.
func (s *Store) SetPassword(p rules.Player, hash string) error {
	return s.asPlayer(p, func(ctx context.Context, tx *runner) error {
		return updatePlayer(ctx, tx, p.ID, `password_hash = $2, throwaway = FALSE, guesses = 0, next_guess_at = 0`, hash)
	})
}

// asPlayer changes a way to sign in, unless staff have replaced them all since p
// signed in. An impostor's session lasts a moment longer, and must not get back in.
func (s *Store) asPlayer(p rules.Player, change write) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := checkNotReset(ctx, tx, p); err != nil {
			return err
		}
		return change(ctx, tx)
	})
}

func checkNotReset(ctx context.Context, tx *runner, p rules.Player) error {
	var resets int
	// An update, so that it locks the row against a reset on another server.
	err := tx.row(ctx, `UPDATE players SET resets = resets WHERE id = $1 RETURNING resets`, p.ID).Scan(&resets)
	if err == nil && resets != p.Resets {
		return rules.ErrReset
	}
	return err
}

// resetColumns go with a new code_hash from staff.
const resetColumns = `password_hash = '', throwaway = FALSE, guesses = 0, next_guess_at = 0, resets = resets + 1`

// Restore makes a new code a player's only way to sign in, and ends their sessions.
func (s *Store) Restore(id rules.PlayerID, code rules.CodeHash) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return restore(ctx, tx, id, code) })
}

func restore(ctx context.Context, tx *runner, id rules.PlayerID, code rules.CodeHash) error {
	if err := updatePlayer(ctx, tx, id, `code_hash = $2, `+resetColumns, code); err != nil {
		return err
	}
	return signOut(ctx, tx, []rules.PlayerID{id}, true)
}

// signOut unlinks players' keys and browsers, and ends their sessions on every server.
func signOut(ctx context.Context, tx *runner, players []rules.PlayerID, byAdmin bool) error {
	rows := oneColumn(players)
	for _, table := range []string{"player_keys", "browsers"} {
		if _, err := inBulk[rules.PlayerID](ctx, tx, `DELETE FROM `+table+` WHERE player IN (...) RETURNING player`, `?`, rows); err != nil {
			return err
		}
	}
	connected, err := inBulk[rules.PlayerID](ctx, tx, `SELECT DISTINCT player FROM visits WHERE player IN (...)`, `?`, rows)
	if err != nil {
		return err
	}
	id := randomID()
	for _, player := range connected {
		if err := postNotice(ctx, tx, id, rules.Notice{Kick: true, ByAdmin: byAdmin}, Audience{Player: player}); err != nil {
			return err
		}
	}
	return nil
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
	return s.writer.do(linkKey(id, key))
}

// LinkOwn is Link for a session of that player's. It may return rules.ErrReset.
func (s *Store) LinkOwn(p rules.Player, key rules.Fingerprint) error {
	return s.asPlayer(p, linkKey(p.ID, key))
}

func linkKey(id rules.PlayerID, key rules.Fingerprint) write {
	return func(ctx context.Context, tx *runner) error {
		if err := keepPlayer(ctx, tx, id); err != nil {
			return err
		}
		return tx.exec(ctx, `INSERT INTO player_keys (fingerprint, player) VALUES ($1, $2)
			ON CONFLICT (fingerprint) DO UPDATE SET player = $2`, key, id)
	}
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
