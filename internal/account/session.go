package account

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"golang.org/x/time/rate"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/budget"
	"example.org/gridmatch/internal/rules"
)

// maxNewcomers is how many players one connection may make, by logout. It is
// more than a shared terminal needs in a day, and too few to flood a leaderboard.
const maxNewcomers = 100

// A Session is who one caller is signed in as. One goroutine at a time may call
// its methods, other than those that say otherwise.
type Session struct {
	accounts *Accounts
	caller   Caller
	identity

	hashRate *rate.Limiter
}

// An identity is the part of a session that login and logout replace.
type identity struct {
	player rules.Player
	method rules.Method
	stored bool
	code   Code // made in this session, and kept in view

	browser rules.BrowserSignIn // if the caller is one
}

// Player returns whoever is signed in, as last read.
func (s *Session) Player() rules.Player { return s.player }

// Method returns how they signed in.
func (s *Session) Method() rules.Method { return s.method }

// Stored reports whether the player is in the store. A newcomer is not, until Enrol.
func (s *Session) Stored() bool { return s.stored }

// Code returns the sign-in code that was made in this session, or "".
func (s *Session) Code() Code { return s.code }

// Log returns the log, which names the connection.
func (s *Session) Log() *slog.Logger { return s.caller.Log }

// Memory returns the caller's share of the server's memory.
func (s *Session) Memory() budget.Share { return s.caller.Memory }

// Self returns the viewer for questions about the player's own open game. It reads nothing.
func (s *Session) Self() rules.Viewer {
	return rules.Viewer{Player: s.player.ID, Admin: s.caller.Admin}
}

// Viewer returns the session's rights over all games, as they are now.
func (s *Session) Viewer(ctx context.Context) (viewer rules.Viewer, err error) {
	viewer = s.Self()
	if s.player.Teacher {
		pupils, err := s.accounts.store.Pupils(ctx, s.player.ID)
		if err != nil {
			return viewer, err
		}
		viewer.Students = make(map[rules.PlayerID]bool, len(pupils))
		for _, pupil := range pupils {
			viewer.Students[pupil] = true
		}
	}
	if s.caller.Admin && !s.caller.Host { // on the host, nothing keeps an admin from the solver
		viewer.Dailies, err = s.accounts.store.DailiesEntered(ctx, s.player.ID, s.accounts.clock.Today())
	}
	return viewer, err
}

func (s *Session) identify(ctx context.Context) error {
	if s.caller.Cookie != "" {
		return s.identifyBrowser(ctx)
	}
	if s.caller.Key == "" {
		return s.becomeNew(ctx, rules.AsGuest)
	}
	player, err := s.accounts.store.PlayerWithKey(ctx, s.caller.Key)
	if errors.Is(err, rules.ErrNotFound) {
		return s.becomeNew(ctx, s.keyMethod())
	}
	s.identity = identity{player: player, method: s.keyMethod(), stored: true}
	if err != nil {
		return err
	}
	return s.markAdmin()
}

// markAdmin tells the store that an admin's key signs in as a student. Only a
// connection can know that, since the admins' keys are in a file.
func (s *Session) markAdmin() error {
	if !s.caller.Admin || !s.player.Student {
		return nil
	}
	return s.accounts.store.MarkAdmin(s.player.ID, s.caller.Key)
}

func (s *Session) keyMethod() rules.Method {
	if s.caller.Host {
		return rules.OnHost
	}
	return rules.ByKey
}

// becomeNew makes up a player, who is not stored until Enrol.
func (s *Session) becomeNew(ctx context.Context, method rules.Method) error {
	guest := method == rules.AsGuest
	caller := s.caller
	if guest {
		caller = Caller{}
	}
	name, err := s.accounts.freeName(ctx, caller)
	if err != nil {
		return err
	}
	first := engine.Ladder()[0]
	player := rules.Player{ID: rules.NewPlayerID(), Name: name, Throwaway: guest, Size: first, Reached: first}
	s.identity = identity{player: player, method: method}
	return nil
}

// Enrol stores a newcomer. If somebody has just taken their name, they get another.
func (s *Session) Enrol(ctx context.Context) error {
	for player := s.player; !s.stored; {
		err := s.enrolAs(player)
		if nameInUse(err) {
			player.Name, err = s.accounts.freeName(ctx, Caller{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ReserveName stores an admin before their name is shown, so that nobody else
// can take it. If that fails, their first move will try again.
func (s *Session) ReserveName(ctx context.Context) {
	if s.caller.Admin {
		_ = s.Enrol(ctx)
	}
}

func (s *Session) enrolAs(player rules.Player) error {
	if s.caller.Newcomers.Load() >= maxNewcomers {
		return fmt.Errorf("this connection has made %d new players, which is the limit: type login, or connect again", maxNewcomers)
	}
	key, code := s.caller.Key, Code("")
	if s.method == rules.AsGuest {
		key, code = "", NewCode()
	}
	var err error
	if s.caller.Cookie != "" {
		player, err = s.enrolBrowser(player, code)
	} else {
		player, err = s.accounts.store.Enrol(player, key, code.Hash(), s.accounts.clock.Now())
	}
	if err != nil {
		return err
	}
	if player.ID != s.player.ID { // another tab or connection got in first, so the code is nobody's
		code = ""
	}
	s.caller.Newcomers.Add(1)
	s.player, s.stored, s.code = player, true, code
	s.Log().Info("new player", "player", player.Name, "method", s.method)
	return nil
}

// Reload catches up with what an admin or another connection has changed.
func (s *Session) Reload(ctx context.Context) error {
	if !s.stored {
		return nil
	}
	player, err := s.accounts.store.Player(ctx, s.player.ID)
	if err == nil {
		player.Resets = s.player.Resets // only signing in again catches up with those
		s.player = player
	}
	return err
}

// Rename changes the player's name, and stores a newcomer under it.
func (s *Session) Rename(typed string) error {
	name, err := rules.CheckName(typed, s.caller.Admin || rules.SameName(typed, s.player.Name))
	if err != nil {
		return err
	}
	was := s.player.Name
	if !s.stored {
		named := s.player
		named.Name, named.Throwaway = name, false
		err = s.enrolAs(named)
	}
	// Enrolling a key finds its player instead, if another connection has just made one.
	if err == nil && (s.player.Name != name || s.player.Throwaway) {
		err = s.accounts.store.Rename(s.player.ID, name)
	}
	switch {
	case errors.Is(err, rules.ErrNameTaken):
		return fmt.Errorf("the name %s is taken: if it is yours, type login %[1]s or login and your code", name)
	case errors.Is(err, rules.ErrNameTooLike):
		return fmt.Errorf("the name %s looks too like a name in use: choose another", name)
	case err != nil:
		return err
	}
	s.player.Name, s.player.Throwaway = name, false
	s.Log().Info("renamed", "player", name, "was", was)
	return nil
}

// SetSize moves the player to a step of the ladder.
func (s *Session) SetSize(size engine.Size) error {
	if s.stored && size != s.player.Size {
		if err := s.accounts.store.SetSize(s.player.ID, size); err != nil {
			return err
		}
	}
	s.player.Size = size
	return nil
}

// Climbed follows the store, which moves a player on as it finishes their ladder game.
func (s *Session) Climbed(from engine.Size) {
	s.player.Size = from.Next()
	if s.player.Size.Rows > s.player.Reached.Rows {
		s.player.Reached = s.player.Size
	}
}

// SetPreferences changes the player's settings. A newcomer's are stored when they are.
func (s *Session) SetPreferences(p rules.Preferences) error {
	if s.stored {
		if err := s.accounts.store.SetPreferences(s.player.ID, p); err != nil {
			return err
		}
	}
	s.player.Preferences = p
	return nil
}
