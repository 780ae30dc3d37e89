package store

import (
	"context"
	"errors"
	"time"

	"example.org/gridmatch/internal/rules"
)

// BrowserSignIn returns a cookie's sign-in, or ErrNotFound if it has none or that has expired.
func (s *Store) BrowserSignIn(ctx context.Context, cookie rules.CookieHash, now time.Time) (rules.BrowserSignIn, error) {
	return findBrowser(ctx, s.read, cookie, now)
}

func findBrowser(ctx context.Context, q *runner, cookie rules.CookieHash, now time.Time) (rules.BrowserSignIn, error) {
	b := rules.BrowserSignIn{Cookie: cookie}
	err := q.row(ctx, `SELECT player, method, stays, expires_at FROM browsers WHERE hash = $1 AND expires_at > $2`, cookie, timeColumn(now)).
		Scan(&b.Player, &b.Method, &b.Stays, (*timeColumn)(&b.Expires))
	return b, err
}

// EnrolBrowser stores a guest, with a code and their browser's sign-in. If another
// of its tabs has made a player meanwhile, it returns that one.
func (s *Store) EnrolBrowser(p rules.Player, code rules.CodeHash, b rules.BrowserSignIn, now time.Time) (enrolled rules.Player, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		earlier, err := findBrowser(ctx, tx, b.Cookie, now)
		if err == nil {
			enrolled, err = findPlayer(ctx, tx, `id = $1`, earlier.Player)
			return err
		} else if !errors.Is(err, rules.ErrNotFound) {
			return err
		}
		enrolled = p
		if err := checkNameFree(ctx, tx, p.ID, p.Name); err != nil {
			return err
		}
		if err := insertPlayer(ctx, tx, p, code, now); err != nil {
			return err
		}
		return insertBrowser(ctx, tx, b, now)
	})
	return enrolled, err
}

// SignBrowserIn replaces a browser's old cookie with a new one.
func (s *Store) SignBrowserIn(old rules.CookieHash, b rules.BrowserSignIn, now time.Time) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		if err := forgetBrowser(ctx, tx, old); err != nil {
			return err
		}
		return insertBrowser(ctx, tx, b, now)
	})
}

// insertBrowser also clears away the sign-ins that have expired.
func insertBrowser(ctx context.Context, tx *runner, b rules.BrowserSignIn, now time.Time) error {
	if err := tx.exec(ctx, `DELETE FROM browsers WHERE expires_at <= $1`, timeColumn(now)); err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO browsers (hash, player, method, stays, expires_at) VALUES ($1, $2, $3, $4, $5)`,
		b.Cookie, b.Player, b.Method, b.Stays, timeColumn(b.Expires))
}

// ExtendBrowser stores a sign-in's new expiry, unless it has ended already.
func (s *Store) ExtendBrowser(b rules.BrowserSignIn, now time.Time) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `UPDATE browsers SET expires_at = $2 WHERE hash = $1 AND expires_at > $3`, b.Cookie, timeColumn(b.Expires), timeColumn(now))
	})
}

// SignBrowserOut ends a cookie's sign-in, if it has one. Its open tabs hear of it.
func (s *Store) SignBrowserOut(cookie rules.CookieHash) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error { return forgetBrowser(ctx, tx, cookie) })
}

func forgetBrowser(ctx context.Context, tx *runner, cookie rules.CookieHash) error {
	var player rules.PlayerID
	err := tx.row(ctx, `DELETE FROM browsers WHERE hash = $1 RETURNING player`, cookie).Scan(&player)
	if errors.Is(err, rules.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return nudge(ctx, tx, player)
}

// forgetBrowsers signs a player out of every browser. The caller nudges them.
func forgetBrowsers(ctx context.Context, tx *runner, player rules.PlayerID) error {
	return tx.exec(ctx, `DELETE FROM browsers WHERE player = $1`, player)
}

// Supersede ends a player's visit, on any server, and frees its game at once. It
// is for a page that has come back before its old socket was seen to be dead.
func (s *Store) Supersede(visit rules.VisitID, player rules.PlayerID) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		err := tx.exec(ctx, `UPDATE games SET holder = 0 WHERE holder = $1 AND id = (SELECT game FROM visits WHERE id = $1 AND player = $2)`, visit, player)
		if err != nil {
			return err
		}
		return tx.exec(ctx, `INSERT INTO notices (node, visit, turn, id, text, kick, by_admin)
			SELECT node, id, 0, id, 'its page has connected again', TRUE, FALSE FROM visits WHERE id = $1 AND player = $2 ON CONFLICT DO NOTHING`, visit, player)
	})
}
