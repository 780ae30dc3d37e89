// Package account is who a caller is: their name, their ways to sign in, and
// what an admin can do to players. It needs no game to be open.
package account

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// Accounts is what the sessions of one process share.
type Accounts struct {
	store  *store.Store
	clock  rules.Clock
	log    *slog.Logger
	hashes chan struct{} // one slot for each password being hashed

	// MembersOnly lets in only students, teachers and admins. Set it before any session begins.
	MembersOnly bool
}

// New returns the accounts in a store. At most cores passwords are hashed at once.
func New(s *store.Store, clock rules.Clock, logger *slog.Logger, cores int) *Accounts {
	return &Accounts{store: s, clock: clock, log: logger, hashes: make(chan struct{}, min(cores, maxHashes))}
}

// A Caller is what a connection has shown of itself.
type Caller struct {
	Login string            // proves nothing
	Key   rules.Fingerprint // proved, or empty
	Admin bool
	Host  bool // on the server's own command line; Key names the account
	Log   *slog.Logger
	// Cookie is a browser's, which has no key.
	Cookie Cookie
	// Guesses counts wrong codes and passwords, if several sessions share the count.
	Guesses *atomic.Int32
	// Newcomers counts the players that the connection's sessions have made.
	Newcomers *atomic.Int32
	// Memory is what its address may have the server hold.
	Memory budget.Share
}

// The reasons that a player's sessions end.
var (
	ErrBanned    = errors.New("this player is banned from the server")
	ErrDeleted   = errors.New("this player no longer exists")
	errNotMember = errors.New("this server is for members only: students, teachers and admins")
)

// Identify finds out who a caller is, and refuses one who may not come in. It makes no player.
func (a *Accounts) Identify(ctx context.Context, c Caller) (*Session, error) {
	s, err := a.Greet(ctx, c)
	if err == nil && !s.Admitted() {
		return nil, fault.Hint(errNotMember, "connect with no command, type login and your code, and then link to sign in by key from then on")
	}
	return s, err
}

// Greet is Identify for a caller who can still sign in. Nothing may be shown to
// the session until it is Admitted.
func (a *Accounts) Greet(ctx context.Context, c Caller) (*Session, error) {
	c.Log = cmp.Or(c.Log, a.log)
	c.Newcomers = cmp.Or(c.Newcomers, new(atomic.Int32))
	c.Guesses = cmp.Or(c.Guesses, new(atomic.Int32))
	s := &Session{accounts: a, caller: c, hashRate: rate.NewLimiter(rate.Every(time.Second), hashBurst)}
	if err := s.identify(ctx); err != nil {
		return nil, err
	}
	if s.player.Banned && !c.Admin {
		c.Log.Info("refused a banned player", "player", s.player.Name)
		return nil, ErrBanned
	}
	return s, nil
}

func (a *Accounts) admits(p rules.Player, admin bool) bool {
	return !a.MembersOnly || admin || p.Student || p.Teacher
}

// Admitted reports whether the session may come in, as whoever it is now.
func (s *Session) Admitted() bool { return s.accounts.admits(s.player, s.caller.Admin) }

// Dismissal returns why a stored player's sessions must end, or nil if they may
// go on. The second error is for a store that cannot say.
func (a *Accounts) Dismissal(ctx context.Context, id rules.PlayerID, admin bool) (reason, err error) {
	player, err := a.store.Player(ctx, id)
	switch {
	case errors.Is(err, rules.ErrNotFound):
		return ErrDeleted, nil
	case err == nil && player.Banned:
		return ErrBanned, nil
	case err == nil && !a.admits(player, admin):
		return errNotMember, nil
	}
	return nil, err
}
