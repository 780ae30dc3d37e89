package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/rules"
)

// guessPause doubles with each wrong guess after the second, up to 4 seconds.
func guessPause(guesses int) time.Duration {
	if guesses <= 2 {
		return 0
	}
	return min(125*time.Millisecond<<min(guesses-3, 8), 4*time.Second)
}

// longestTurn is the most that a password waits behind other people's guesses at it.
const longestTurn = 15 * time.Second

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// SlowDown counts a wrong guess and pauses for it, on any goroutine. The pause
// comes after the guess and not before the next, so a right code never waits.
func (s *Session) SlowDown(ctx context.Context) {
	_ = sleep(ctx, guessPause(int(s.caller.Guesses.Add(1)))) // a session that is ending need not wait
}

// PlayerWithCode returns a code's player, or ErrNotFound, which calls for SlowDown.
func (s *Session) PlayerWithCode(ctx context.Context, code Code) (rules.Player, error) {
	return s.accounts.store.PlayerWithCode(ctx, code.Hash())
}

// PlayerWithPassword returns the player with a name and a password. It is slow,
// and may run on any goroutine.
func (s *Session) PlayerWithPassword(ctx context.Context, name, password string) (rules.Player, error) {
	player, err := s.accounts.store.PlayerNamed(ctx, name)
	switch {
	case errors.Is(err, rules.ErrNotFound):
		s.Log().Info("sign-in refused", "reason", "no such name") // which may be a mistyped code, so it is left out
		s.SlowDown(ctx)
		return player, errors.New("wrong name or code: no player has it")
	case err != nil:
		return player, err
	case player.PasswordHash == "":
		s.SlowDown(ctx)
		return player, fmt.Errorf("%s has no password: use the sign-in code, or ask an admin for a new one", player.Name)
	}
	return player, s.CheckPassword(ctx, player, password)
}

// CheckPassword waits its turn among the guesses at a player's password, and
// then checks one. It may run on any goroutine.
func (s *Session) CheckPassword(ctx context.Context, player rules.Player, password string) error {
	wait, err := s.accounts.store.BookGuess(player.ID, time.Now(), guessPause, longestTurn)
	if err != nil {
		return err
	}
	if err := sleep(ctx, wait); err != nil {
		return err
	}
	right, err := s.matches(ctx, password, player.PasswordHash)
	if err != nil {
		return err
	}
	if right {
		return s.accounts.store.ForgiveGuesses(player.ID)
	}
	s.Log().Info("sign-in refused", "player", player.Name, "reason", "wrong password")
	s.SlowDown(ctx)
	return fmt.Errorf("wrong password for %s", player.Name)
}

// SignIn makes the session another player's. merged says that the games played
// as an unnamed guest have come along.
func (s *Session) SignIn(ctx context.Context, player rules.Player, method rules.Method) (merged bool, err error) {
	if player.Banned {
		s.Log().Info("sign-in refused", "player", player.Name, "reason", "banned")
		return false, ErrBanned
	}
	if !s.accounts.admits(player, s.caller.Admin) {
		s.Log().Info("sign-in refused", "player", player.Name, "reason", "not a member")
		return false, errNotMember
	}
	// A password waits its turn, and may have been dropped meanwhile.
	current, err := s.accounts.store.Player(ctx, player.ID)
	if err != nil {
		return false, err
	}
	if current.Resets != player.Resets {
		return false, rules.ErrReset
	}
	if player.Throwaway { // whoever has kept the code means to keep the player
		if err := s.accounts.store.Keep(player.ID); err != nil {
			return false, err
		}
		player.Throwaway = false
	}
	if s.method == rules.AsGuest && s.stored {
		merged, err = s.accounts.store.Merge(s.player, player.ID)
		if err != nil {
			return false, err
		}
	}
	s.identity = identity{player: player, method: method, stored: true}
	if merged {
		_ = s.Reload(ctx) // only for the guest's place on the ladder
	}
	return merged, nil
}

// SignOut makes the session a new guest's. Whoever is next at this keyboard is no admin.
func (s *Session) SignOut(ctx context.Context) error {
	was := s.player.Name
	if err := s.becomeNew(ctx, rules.AsGuest); err != nil {
		return err
	}
	s.caller.Admin = false
	s.Log().Info("signed out", "player", was)
	return nil
}
