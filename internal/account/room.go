package account

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// Announce shows a line that has passed rules.CheckAnnouncement to a class or,
// for the zero Class, to everybody. It returns how many sessions there were.
func (m Moderator) Announce(ctx context.Context, to rules.Class, text string) (sessions int, err error) {
	allowed := m.viewer.Admin
	if !allowed {
		allowed, err = m.accounts.store.Teaches(ctx, m.viewer.Player, to.ID)
		if err != nil {
			return 0, err
		}
	}
	if !allowed {
		return 0, fault.Hint(errors.New("a teacher may announce only to a class of their own"), "name it with --class")
	}
	action := "announce"
	if to.ID != 0 {
		action += " --class " + to.Name
	}
	err = m.Audited(action, text, func() error {
		sessions, err = m.accounts.store.PostNotice(rules.Notice{Text: text}, store.Audience{Class: to.ID})
		return err
	})
	return sessions, err
}

// Kick ends the sessions of whoever is connected under a name, stored or not.
// It returns the name as they spell it.
func (m Moderator) Kick(ctx context.Context, typed string) (name string, sessions int, err error) {
	typed, err = m.Named(ctx, typed)
	if err != nil {
		return "", 0, err
	}
	visits, err := m.accounts.store.Visits(ctx)
	if err != nil {
		return "", 0, err
	}
	stored, err := m.accounts.store.PlayerNamed(ctx, typed) // whose visits may not have heard of a new name yet
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return "", 0, err
	}
	var players []rules.PlayerID // visitors who are not stored yet can share a name
	for _, visit := range visits {
		if visit.Player == stored.ID {
			visit.Name = stored.Name
		}
		if rules.SameName(visit.Name, typed) && m.viewer.Oversees(visit.Player) {
			name, sessions = visit.Name, sessions+1
			players = append(players, visit.Player)
		}
	}
	if sessions == 0 {
		whom := "nobody"
		if !m.viewer.Admin {
			whom = "no student of yours"
		}
		return "", 0, fault.Hint(fmt.Errorf("%s named %.40q is connected", whom, typed), "`who` lists those who are")
	}
	slices.Sort(players)
	return name, sessions, m.Audited("kick", name, func() error {
		for _, player := range slices.Compact(players) {
			if _, err := m.accounts.store.PostNotice(rules.Notice{Kick: true, ByAdmin: m.viewer.Admin}, store.Audience{Player: player}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Activities returns up to limit of the players who match a pattern, from after a name on.
func (m Moderator) Activities(ctx context.Context, names rules.Pattern, after string, limit int) ([]rules.Activity, error) {
	if !m.viewer.Admin {
		return nil, ErrNotAdmin
	}
	return m.accounts.store.Activities(ctx, names, 0, after, limit)
}
