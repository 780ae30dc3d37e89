package play

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/rules"
)

// A Login finds the player whom somebody claims to be: by a sign-in code, or
// failing that by a name and its password. The prompt and the door of a server
// for members both take these steps. They are slow, and may run on any goroutine.
type Login struct {
	Session *account.Session
	Typed   string // after the word login
}

// IsCode reports whether what was typed has the form of a sign-in code. It could still be a name.
func (l Login) IsCode() bool {
	_, isCode := account.ParseCode(l.Typed)
	return isCode
}

// ByCode returns the code's player, or the zero player if it is nobody's code.
func (l Login) ByCode(ctx context.Context) (rules.Player, error) {
	code, isCode := account.ParseCode(l.Typed)
	if !isCode {
		return rules.Player{}, nil
	}
	player, err := l.Session.PlayerWithCode(ctx, code)
	if errors.Is(err, rules.ErrNotFound) {
		l.Session.SlowDown(ctx)
		return rules.Player{}, nil
	}
	return player, err
}

var generatedName = regexp.MustCompile(`^[a-z]+-[a-z]+-\d+$`)

// Advice says why a password is asked for, to somebody who may have mistyped a code.
func (l Login) Advice() []event.Event {
	switch {
	case generatedName.MatchString(l.Typed):
		return nil
	case l.IsCode():
		return []event.Event{event.NobodysCode}
	case strings.ContainsAny(l.Typed, "- "):
		return []event.Event{event.MistypedCode}
	}
	return nil
}

// ByPassword takes what was typed as a name, and returns its player.
func (l Login) ByPassword(ctx context.Context, password string) (rules.Player, error) {
	if password == "" {
		return rules.Player{}, errors.New("not signed in: that needs a sign-in code, or a name and its password")
	}
	return l.Session.PlayerWithPassword(ctx, l.Typed, password)
}
