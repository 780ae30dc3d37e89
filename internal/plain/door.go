package plain

import (
	"context"
	"encoding/json"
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

// A Door keeps a stranger out of a server for members only, until they sign in
// as a member. No visit has begun, so there is nothing for them to see.
type Door struct {
	Console *term.Console
	JSON    bool // answer each line with one object, as PlayJSON does
}

// A question is what the door says before it reads a line.
type question struct {
	refusal error
	text    []string
	prompt  term.Prompt
}

// Admit returns nil once the session is a member's, and io.EOF if the caller leaves.
func (d Door) Admit(ctx context.Context, session *account.Session) error {
	prompt := term.Prompt{Text: "Type login and your code or name, or x to leave --> "}
	next := question{text: []string{"Welcome to GridMatch.", "This server is for members only: students, teachers and admins."}, prompt: prompt}
	for !session.Admitted() {
		line, err := d.ask(ctx, next)
		switch {
		case errors.Is(err, term.ErrLineTooLong):
		case err != nil:
			return err
		case play.IsExit(line):
			d.answerBot(question{})
			return io.EOF
		case strings.TrimSpace(line) != "":
			err = d.signIn(ctx, session, line)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		next = question{refusal: err, prompt: prompt}
	}
	if !d.JSON { // a bot's answer is the first object of its game
		say(d.Console, "Signed in as "+session.Player().Name+".")
	}
	return nil
}

func (d Door) ask(ctx context.Context, q question) (string, error) {
	if d.JSON {
		d.answerBot(q)
		return d.Console.ReadLine(ctx, term.Prompt{Quiet: true, Secret: q.prompt.Secret})
	}
	if q.refusal != nil {
		say(d.Console, wording.Error(q.refusal))
	}
	say(d.Console, q.text...)
	return d.Console.ReadLine(ctx, q.prompt)
}

// answerBot does nothing for a person.
func (d Door) answerBot(q question) {
	if !d.JSON {
		return
	}
	state := botState{Messages: append([]string{}, q.text...)}
	if q.prompt.Text != "" {
		state.Messages = append(state.Messages, strings.TrimRight(q.prompt.Text, "-> "))
	}
	if q.refusal != nil {
		state.Error = new(wording.Reason(q.refusal))
	}
	_ = json.NewEncoder(d.Console).Encode(state) // a client that has gone ends the session's context
}

// signIn takes a code with or without the word login, and a name only with it.
func (d Door) signIn(ctx context.Context, session *account.Session, line string) error {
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
	return d.signInByName(ctx, session, typed)
}

func (d Door) signInByName(ctx context.Context, session *account.Session, name string) error {
	q := question{prompt: term.Prompt{Text: "Password: ", Secret: true}}
	if strings.ContainsAny(name, "- ") { // most likely a code with a slip of the finger
		q.text = []string{"That is nobody's sign-in code, which has 12 letters and digits.", "If it is a name, give its password; if not, press Enter."}
	}
	password, err := d.ask(ctx, q)
	if err != nil {
		return err
	}
	if password == "" {
		return errors.New("not signed in: that needs a sign-in code, or a name and its password")
	}
	player, err := session.PlayerWithPassword(ctx, name, password)
	if rules.IsTrouble(err) {
		return err
	}
	if err != nil {
		return errors.New("wrong name or password") // a stranger is not told which names exist
	}
	_, err = session.SignIn(ctx, player, rules.ByPassword)
	return err
}
