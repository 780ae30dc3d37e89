// Package account is who a caller is: their name, their ways to sign in, and
// what an admin can do to players. It needs no game to be open.
package account

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"charm.land/log/v2"
	"golang.org/x/time/rate"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// Accounts is what the sessions of one process share.
type Accounts struct {
	store  *store.Store
	clock  rules.Clock
	log    *log.Logger
	hashes chan struct{} // one slot for each password being hashed
}

// New returns the accounts in a store. At most cores passwords are hashed at once.
func New(ctx context.Context, s *store.Store, clock rules.Clock, logger *log.Logger, cores int) (*Accounts, error) {
	a := &Accounts{store: s, clock: clock, log: logger, hashes: make(chan struct{}, min(cores, maxHashes))}
	return a, s.IndexNames(ctx)
}

// A Caller is what a connection has shown of itself.
type Caller struct {
	Login string            // proves nothing
	Key   rules.Fingerprint // proved, or empty
	Admin bool
	Host  bool // on the server's own command line; Key names the account
	Log   *log.Logger
	// Newcomers counts the players that the connection's sessions have made.
	Newcomers *atomic.Int32
}

// The reasons that a player's sessions end.
var (
	ErrBanned  = errors.New("this player is banned from the server")
	ErrDeleted = errors.New("this player no longer exists")
)

// Identify finds out who a caller is. It stores nothing.
func (a *Accounts) Identify(ctx context.Context, c Caller) (*Session, error) {
	c.Log = cmp.Or(c.Log, a.log)
	c.Newcomers = cmp.Or(c.Newcomers, new(atomic.Int32))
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

// Dismissal returns why a stored player's sessions must end, or nil if they may
// go on. The second error is for a store that cannot say.
func (a *Accounts) Dismissal(ctx context.Context, id rules.PlayerID) (reason, err error) {
	player, err := a.store.Player(ctx, id)
	switch {
	case errors.Is(err, rules.ErrNotFound):
		return ErrDeleted, nil
	case err == nil && player.Banned:
		return ErrBanned, nil
	}
	return nil, err
}
