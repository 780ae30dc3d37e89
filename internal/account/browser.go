package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/rules"
)

// A Cookie is the secret by which a browser is known.
type Cookie string

// NewCookie returns a cookie that nobody can guess. It is nobody's until its
// guest is enrolled, or somebody signs in with it.
func NewCookie() Cookie { return Cookie(rand.Text()) }

func (c Cookie) hash() rules.CookieHash {
	return rules.CookieHash(fmt.Sprintf("%x", sha256.Sum256([]byte(c))))
}

// ErrSignedOut ends the sessions of a browser whose sign-in has ended.
var ErrSignedOut = errors.New("this browser has been signed out")

// extendEvery keeps a busy browser from costing a write for each move.
const extendEvery = time.Minute

func (s *Session) identifyBrowser(ctx context.Context) error {
	signIn, err := s.accounts.store.BrowserSignIn(ctx, s.caller.Cookie.hash(), s.accounts.clock.Now())
	if errors.Is(err, rules.ErrNotFound) {
		return s.becomeNew(ctx, rules.AsGuest)
	} else if err != nil {
		return err
	}
	player, err := s.accounts.store.Player(ctx, signIn.Player)
	s.identity = identity{player: player, method: signIn.Method, stored: true, browser: signIn}
	return err
}

// enrolBrowser stores a guest whom their browser will remember.
func (s *Session) enrolBrowser(guest rules.Player, code Code) (rules.Player, error) {
	now := s.accounts.clock.Now()
	s.browser = rules.BrowserSignIn{Cookie: s.caller.Cookie.hash(), Player: guest.ID, Method: rules.AsGuest, Stays: true}.UsedAt(now)
	return s.accounts.store.EnrolBrowser(guest, code.Hash(), s.browser, now)
}

// OnSharedBrowser reports whether the sign-in ends when the browser closes or is left idle.
func (s *Session) OnSharedBrowser() bool { return s.browser.Player != 0 && !s.browser.Stays }

// KeepSignedIn notes that the browser is being used.
func (s *Session) KeepSignedIn() {
	now := s.accounts.clock.Now()
	used := s.browser.UsedAt(now)
	if s.stored && used.Expires.Sub(s.browser.Expires) >= extendEvery && s.accounts.store.ExtendBrowser(used, now) == nil {
		s.browser = used
	}
}

// IssueCookie follows SignIn. It ends the browser's old cookie, which somebody
// else at that machine may know, and returns one for the session's player.
func (s *Session) IssueCookie(old Cookie, stays bool) (Cookie, error) {
	cookie, now := NewCookie(), s.accounts.clock.Now()
	signIn := rules.BrowserSignIn{Cookie: cookie.hash(), Player: s.player.ID, Method: s.method, Stays: stays}
	return cookie, s.accounts.store.SignBrowserIn(old.hash(), signIn.UsedAt(now), now)
}

// SignBrowserOut ends a cookie's sign-in, and with it the sessions of that browser's tabs.
func (a *Accounts) SignBrowserOut(cookie Cookie) error { return a.store.SignBrowserOut(cookie.hash()) }

// BrowserDismissal is Dismissal for what only a browser has. It may run on any goroutine.
func (s *Session) BrowserDismissal(ctx context.Context) (reason, err error) {
	if s.caller.Cookie == "" {
		return nil, nil
	}
	_, err = s.accounts.store.BrowserSignIn(ctx, s.caller.Cookie.hash(), s.accounts.clock.Now())
	if errors.Is(err, rules.ErrNotFound) {
		return ErrSignedOut, nil
	}
	return nil, err
}

// Dismissal returns why the session of a stored player must end, or nil if it may
// go on. The second error is for a store that cannot say. It may run on any goroutine.
func (s *Session) Dismissal(ctx context.Context, id rules.PlayerID, admin bool) (reason, err error) {
	reason, err = s.accounts.Dismissal(ctx, id, admin)
	if reason != nil || err != nil {
		return reason, err
	}
	return s.BrowserDismissal(ctx)
}
