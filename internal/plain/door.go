package plain

import (
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/width"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// AskToSignIn keeps a stranger at the door of a server for members only, until
// they sign in as a member. No visit has begun, so there is nothing for them to see.
// It returns io.EOF if they leave.
func AskToSignIn(ctx context.Context, console *term.Console, session *account.Session) error {
	say(console, "Welcome to GridMatch.", "This server is for members only: students, teachers and admins.")
	for {
		line, err := console.ReadLine(ctx, term.Prompt{Text: "Type login and your code or name, or x to leave --> "})
		switch {
		case errors.Is(err, term.ErrLineTooLong):
		case err != nil:
			return err
		case play.IsExit(line):
			return io.EOF
		case strings.TrimSpace(line) == "":
			continue
		default:
			err = signIn(ctx, console, session, line)
		}
		if err == nil {
			say(console, "Signed in as "+session.Player().Name+".")
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		say(console, wording.Error(err))
	}
}

// signIn takes a code with or without the word login, and a name only with it.
func signIn(ctx context.Context, console *term.Console, session *account.Session, line string) error {
	words := strings.Fields(width.Fold.String(strings.TrimPrefix(line, "\ufeff")))
	saidLogin := len(words) > 1 && strings.EqualFold(words[0], "login")
	if saidLogin {
		words = words[1:]
	}
	typed := strings.Join(words, " ")
	code, isCode := account.ParseCode(typed)
	if isCode {
		player, err := session.PlayerWithCode(ctx, code)
		if err == nil {
			_, err = session.SignIn(ctx, player, rules.ByCode)
		}
		if !errors.Is(err, rules.ErrNotFound) {
			return err
		}
		session.SlowDown(ctx)
	}
	// Twelve letters could be a name, but not when they are grouped as on a slip.
	switch {
	case isCode && (!saidLogin || len(words) > 1 || strings.EqualFold(typed, string(code))):
		return errors.New("that is nobody's sign-in code: check it, or ask your teacher for another")
	case !saidLogin:
		return errors.New("this server is for members only: type login and the code on your slip")
	}
	if strings.ContainsAny(typed, "- ") {
		say(console, "That is not a code, which has 12 letters and digits.", "If it is a name, give its password; if not, press Enter.")
	}
	password, err := console.ReadLine(ctx, term.Prompt{Text: "Password: ", Secret: true})
	if err != nil {
		return err
	}
	if password == "" {
		return errors.New("not signed in: that needs a sign-in code, or a name and its password")
	}
	player, err := session.PlayerWithPassword(ctx, typed, password)
	if err != nil {
		return wrongPassword(err)
	}
	_, err = session.SignIn(ctx, player, rules.ByPassword)
	return err
}

// wrongPassword does not say whether there is a player with the name.
func wrongPassword(err error) error {
	if rules.IsTrouble(err) {
		return err
	}
	return errors.New("wrong name or password")
}
