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

// A Selection is the players whom a name or a pattern has found.
type Selection struct {
	Players   []rules.Player // with only their IDs and names
	ByPattern bool
	LeftOut   int // students and teachers, whom no pattern matches
}

// Select returns the one player whom a text names, or those who match it as a
// pattern, of whom there is at least one. It leaves out those made before since,
// unless that is zero.
func (m Moderator) Select(ctx context.Context, text string, since time.Time) (s Selection, err error) {
	if !m.viewer.Admin {
		return s, ErrNotAdmin
	}
	name, err := m.Named(ctx, text)
	if err != nil {
		return s, err
	}
	s.ByPattern = !rules.Pattern(name).IsName()
	s.Players, err = m.accounts.store.PlayersMatching(ctx, rules.Pattern(name), since)
	if err != nil {
		return s, err
	}
	s.Players = slices.DeleteFunc(s.Players, func(p rules.Player) bool { return p.ID <= 0 }) // the computer's levels
	if s.ByPattern {
		members, err := m.accounts.store.InAnyClass(ctx)
		if err != nil {
			return s, err
		}
		matched := len(s.Players)
		s.Players = slices.DeleteFunc(s.Players, func(p rules.Player) bool {
			_, member := slices.BinarySearch(members, p.ID)
			return member
		})
		s.LeftOut = matched - len(s.Players)
	}
	switch {
	case len(s.Players) > 0:
		return s, nil
	case !s.ByPattern && since.IsZero():
		return s, noSuchPlayer(name)
	}
	return s, fmt.Errorf("no player matches %.40q", text)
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

// Restore makes a new code a player's only way in, and ends their sessions.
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
	if !g.Void && !void {
		return ErrUnchanged
	}
	// A game that a pattern has voided is voided again, so that no pattern puts it back.
	err := m.Audited(voidAction(void), g.ID.String(), func() error { return m.accounts.store.SetVoid(g.ID, void) })
	if err == nil && g.Void == void {
		return ErrUnchanged
	}
	return err
}

// SetAllVoid is SetVoid for every game of some players. It returns how many games changed.
func (m Moderator) SetAllVoid(s Selection, void bool) (games int, err error) {
	if !m.viewer.Admin {
		return 0, fmt.Errorf("voiding all of a player's games is %w", ErrNotAdmin)
	}
	for _, p := range s.Players {
		err := m.Audited(voidAction(void)+" --player", p.Name, func() error {
			changed, err := m.accounts.store.SetAllVoid(p.ID, void, s.ByPattern)
			games += changed
			return err
		})
		if err != nil {
			return games, err
		}
	}
	return games, nil
}
