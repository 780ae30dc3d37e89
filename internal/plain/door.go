package plain

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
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
	login := term.Prompt{Text: "Type login and your code or name, or x to leave --> "}
	next := question{text: []string{"Welcome to GridMatch.", "This server is for members only: students, teachers and admins."}, prompt: login}
	for !session.Admitted() {
		line, err := d.ask(ctx, next)
		switch {
		case errors.Is(err, term.ErrLineTooLong):
		case err != nil:
			return err
		case prompt.IsExit(line):
			d.answerBot(question{})
			return io.EOF
		case strings.TrimSpace(line) != "":
			err = d.signIn(ctx, session, line)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		next = question{refusal: err, prompt: login}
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
	state := botState{Messages: q.text}
	if q.prompt.Text != "" {
		state.Messages = append(state.Messages, strings.TrimRight(q.prompt.Text, "-> "))
	}
	if q.refusal != nil {
		state.Error = new(wording.Reason(q.refusal))
	}
	state.write(d.Console)
}

// signIn takes a code with or without the word login, and a name only with it.
func (d Door) signIn(ctx context.Context, session *account.Session, line string) error {
	words := strings.Fields(width.Fold.String(line))
	saidLogin := len(words) > 1 && strings.EqualFold(words[0], "login")
	if saidLogin {
		words = words[1:]
	}
	attempt := play.Login{Session: session, Typed: strings.Join(words, " ")}
	method := rules.ByCode
	player, err := attempt.ByCode(ctx)
	switch {
	case err != nil || player.ID != 0:
	case attempt.IsCode() && (!saidLogin || asOnASlip.MatchString(attempt.Typed)):
		err = errors.New("that is nobody's sign-in code: check it, or ask your teacher for another")
	case !saidLogin:
		err = errors.New("this server is for members only: type login and the code on your slip")
	default:
		method = rules.ByPassword
		player, err = d.askPassword(ctx, attempt)
	}
	if err == nil {
		_, err = session.SignIn(ctx, player, method)
	}
	return err
}

// Twelve letters could be a name, but not when they are grouped as on a slip.
var asOnASlip = regexp.MustCompile(`^\w{4}-\w{4}-\w{4}$| `)

func (d Door) askPassword(ctx context.Context, attempt play.Login) (rules.Player, error) {
	q := question{prompt: term.Prompt{Text: prompt.Text(event.Ask{For: event.Password}), Secret: true}}
	for _, advice := range attempt.Advice() {
		q.text = wording.Say(advice).Lines()
	}
	password, err := d.ask(ctx, q)
	if err != nil {
		return rules.Player{}, err
	}
	player, err := attempt.ByPassword(ctx, password)
	if err != nil && password != "" && !rules.IsTrouble(err) {
		err = errors.New("wrong name or password") // a stranger is not told which names exist
	}
	return player, err
}
