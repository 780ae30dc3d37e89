package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// A Moderator does things to other players, and logs each.
type Moderator struct {
	accounts *Accounts
	caller   Caller
	viewer   rules.Viewer
	name     string // of the player who is signed in
}

// ErrNotAdmin refuses a caller who has no rights over other players.
var ErrNotAdmin = errors.New("for admins only")

// ErrUnchanged is the answer to an action whose result was so already.
var ErrUnchanged = errors.New("nothing changed")

// Moderator returns an admin's rights over other players, or ErrNotAdmin.
func (s *Session) Moderator(ctx context.Context) (Moderator, error) {
	if !s.caller.Admin {
		return Moderator{}, ErrNotAdmin
	}
	return s.Supervisor(ctx)
}

// Supervisor is Moderator for teachers too. A teacher's rights reach only their
// own students, and never to a ban or a deletion.
func (s *Session) Supervisor(ctx context.Context) (Moderator, error) {
	if !s.caller.Admin && !s.player.Teacher {
		return Moderator{}, ErrNotAdmin
	}
	viewer, err := s.Viewer(ctx)
	if err != nil {
		return Moderator{}, err
	}
	return Moderator{s.accounts, s.caller, viewer, s.player.Name}, nil
}

// Viewer returns whose rights these are.
func (m Moderator) Viewer() rules.Viewer { return m.viewer }

// Player returns the stored player whom a text names, if the moderator oversees them.
func (m Moderator) Player(ctx context.Context, text string) (rules.Player, error) {
	name, err := m.Named(ctx, text)
	if err != nil {
		return rules.Player{}, err
	}
	p, err := m.accounts.store.PlayerNamed(ctx, name)
	if errors.Is(err, rules.ErrNotFound) {
		return p, noSuchPlayer(name)
	}
	if err == nil && !m.viewer.Oversees(p.ID) {
		return rules.Player{}, notOverseen(p)
	}
	return p, err
}

func notOverseen(p rules.Player) error {
	return fault.Hint(fmt.Errorf("%s is not one of your students, or is also a teacher or an admin", p.Name), "ask an admin")
}

func noSuchPlayer(name string) error {
	return fault.Hint(fmt.Errorf("there is no player named %.40q", name), "a visitor becomes a player at their first move")
}

// Players returns the IDs and names of the players who match a pattern, of whom
// there is at least one. It leaves out those made before since, unless that is zero.
func (m Moderator) Players(ctx context.Context, names rules.Pattern, since time.Time) ([]rules.Player, error) {
	players, err := m.accounts.store.PlayersMatching(ctx, names, since)
	players = slices.DeleteFunc(players, func(p rules.Player) bool { return !m.viewer.Oversees(p.ID) })
	switch {
	case err != nil || len(players) > 0:
		return players, err
	case names.IsName() && since.IsZero():
		return nil, noSuchPlayer(string(names))
	}
	return nil, fmt.Errorf("no player matches %.40q", names)
}

// SetBanned bans a player, or lifts the ban.
func (m Moderator) SetBanned(p rules.Player, banned bool) error {
	if !m.viewer.Admin {
		return ErrNotAdmin
	}
	if p.Banned == banned {
		return ErrUnchanged
	}
	action := "player unban"
	if banned {
		action = "player ban"
	}
	return m.Audited(action, p.Name, func() error { return m.accounts.store.SetBanned(p.ID, banned) })
}

// Rename gives a player a name that has passed rules.CheckName. With lock, they
// cannot change it again.
func (m Moderator) Rename(p rules.Player, name string, lock bool) error {
	if !m.viewer.Oversees(p.ID) {
		return notOverseen(p)
	}
	if p.Name == name && !p.Throwaway && (p.NameLocked || !lock) {
		return ErrUnchanged
	}
	action := "player rename"
	if lock {
		action += " --lock"
	}
	return m.Audited(action, p.Name+" "+name, func() error { return m.accounts.store.GiveName(p.ID, name, lock) })
}

// Unlock lets a player change their own name again.
func (m Moderator) Unlock(p rules.Player) error {
	if !m.viewer.Oversees(p.ID) {
		return notOverseen(p)
	}
	if !p.NameLocked {
		return ErrUnchanged
	}
	return m.Audited("player unlock", p.Name, func() error { return m.accounts.store.UnlockName(p.ID) })
}

// Restore gives a player who is locked out a new sign-in code, and drops their password.
func (m Moderator) Restore(p rules.Player) (Code, error) {
	if !m.viewer.Admin {
		return "", ErrNotAdmin
	}
	code := NewCode()
	return code, m.Audited("player code", p.Name, func() error { return m.accounts.store.Restore(p.ID, code.Hash()) })
}

// Erase deletes players with all of their games, and reports how far it has got.
func (m Moderator) Erase(players []rules.Player, progress func(done, total int)) error {
	if !m.viewer.Admin {
		return ErrNotAdmin
	}
	var ids []rules.PlayerID
	for _, p := range players {
		if err := m.Log("player delete", p.Name); err != nil {
			return err
		}
		ids = append(ids, p.ID)
	}
	return m.accounts.store.DeletePlayers(ids, progress)
}

func voidAction(void bool) string {
	if void {
		return "void"
	}
	return "void --undo"
}

// SetVoid takes a game off the leaderboards, or puts it back.
func (m Moderator) SetVoid(g rules.Game, void bool) error {
	if err := rules.May(m.viewer, rules.VoidGame, g, m.accounts.clock.Now()); err != nil {
		return err
	}
	if g.Void == void {
		return ErrUnchanged
	}
	return m.Audited(voidAction(void), g.ID.String(), func() error { return m.accounts.store.SetVoid(g.ID, void) })
}

// SetAllVoid is SetVoid for every game of some players. It returns how many games changed.
func (m Moderator) SetAllVoid(players []rules.Player, void bool) (games int, err error) {
	if !m.viewer.Admin {
		return 0, fmt.Errorf("voiding all of a player's games is %w", ErrNotAdmin)
	}
	for _, p := range players {
		err := m.Audited(voidAction(void)+" --player", p.Name, func() error {
			changed, err := m.accounts.store.SetAllVoid(p.ID, void)
			games += changed
			return err
		})
		if err != nil {
			return games, err
		}
	}
	return games, nil
}
