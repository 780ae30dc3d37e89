package account

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// Named returns the name of the player whom the session means by a text. Staff
// may give the id or real name of a student in their classes, or only in the
// class within, unless that is zero. Any other text, such as a pattern, comes
// back as it is.
func (s *Session) Named(ctx context.Context, text string, within rules.ClassID) (string, error) {
	if !s.caller.Admin && !s.player.Teacher {
		return text, nil
	}
	return s.accounts.named(ctx, s.Self(), text, within)
}

// Named is Session.Named, in all of the moderator's classes.
func (m Moderator) Named(ctx context.Context, text string) (string, error) {
	return m.accounts.named(ctx, m.viewer, text, 0)
}

func (a *Accounts) named(ctx context.Context, by rules.Viewer, text string, within rules.ClassID) (string, error) {
	name, onlyPlayer := strings.CutPrefix(text, roster.PlayerPrefix)
	if onlyPlayer && name != "" {
		return name, nil
	}
	if !rules.Pattern(text).IsName() {
		return text, nil
	}
	students, err := a.store.StudentsKnownTo(ctx, by, within)
	if err != nil {
		return "", err
	}
	found := roster.Find(students, text)
	if len(found) == 0 {
		return text, nil
	}
	// An admin's commands reach every player, and anybody can take a student's id for a name.
	if by.Admin && within == 0 {
		player, err := a.store.PlayerNamed(ctx, text)
		if err != nil && !errors.Is(err, rules.ErrNotFound) {
			return "", err
		}
		if err == nil && !slices.ContainsFunc(found, func(s rules.Student) bool { return s.Player == player.ID }) {
			found = append([]rules.Student{{Name: player.Name}}, found...)
		}
	}
	if len(found) > 1 {
		return "", roster.Ambiguous(text, found)
	}
	return found[0].Name, nil
}
