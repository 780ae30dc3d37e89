package account

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/rules"
)

// A KeyOwner is the player whom a connection's key signs in as.
type KeyOwner struct {
	rules.Player      // zero if the key is nobody's
	OnlyWayIn    bool // they have no other key, no code and no password
}

// KeyOwner says whose this connection's key is.
func (s *Session) KeyOwner(ctx context.Context) (KeyOwner, error) {
	if s.caller.Key == "" {
		return KeyOwner{}, errors.New("this connection has no SSH key: connect with one, under any login name but guest")
	}
	owner, err := s.accounts.store.PlayerWithKey(ctx, s.caller.Key)
	if errors.Is(err, rules.ErrNotFound) {
		return KeyOwner{}, nil
	} else if err != nil {
		return KeyOwner{}, err
	}
	ways, err := s.accounts.store.Credentials(ctx, owner.ID)
	return KeyOwner{owner, ways == rules.Credentials{Keys: 1}}, err
}

// Link makes this connection's key sign in as the player.
func (s *Session) Link(ctx context.Context) error {
	if err := s.Enrol(ctx); err != nil {
		return err
	}
	if err := s.accounts.store.LinkOwn(s.player, s.caller.Key); err != nil {
		return err
	}
	s.method = s.keyMethod()
	s.Log().Info("key linked", "player", s.player.Name, "key", s.caller.Key)
	return s.markAdmin()
}

// Unlink stops this connection's key signing in as the player. If it was their
// only way in, they get a sign-in code first.
func (s *Session) Unlink(ctx context.Context) error {
	owner, err := s.KeyOwner(ctx)
	if err != nil {
		return err
	}
	if owner.ID != s.player.ID {
		return fmt.Errorf("this key is not linked to %s", s.player.Name)
	}
	if owner.OnlyWayIn {
		if err := s.ReplaceCode(ctx); err != nil {
			return err
		}
	}
	if err := s.accounts.store.Unlink(owner.ID, s.caller.Key); err != nil {
		return err
	}
	s.method = rules.ByCode
	if s.player.PasswordHash != "" {
		s.method = rules.ByPassword
	}
	s.Log().Info("key unlinked", "player", owner.Name, "key", s.caller.Key)
	return nil
}
