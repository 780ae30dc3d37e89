package play

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/rules"
)

// guessPause doubles with each wrong guess after the second, up to a limit that
// keeps a session answering to a ban.
func guessPause(guesses int) time.Duration {
	if guesses <= 2 {
		return 0
	}
	return min(125*time.Millisecond<<min(guesses-3, 8), 4*time.Second)
}

// guessPatience is how long a guess waits for its turn at a name's password.
const guessPatience = 5 * time.Second

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// wrongGuess slows this connection. The pause comes after a wrong guess and not
// before the next, so a right code is never kept waiting.
func (v *Visit) wrongGuess(ctx context.Context) {
	v.guesses++
	_ = sleep(ctx, guessPause(v.guesses)) // a session that is ending need not wait
}

func (v *Visit) login(ctx context.Context, arg string) Reply {
	var reply Reply
	if c, ok := parseCode(arg); ok {
		player, err := v.hub.store.PlayerWithCode(ctx, c.hash())
		if err == nil {
			return v.signIn(ctx, player, rules.ByCode)
		} else if !errors.Is(err, rules.ErrNotFound) {
			return v.failed(err)
		}
		v.wrongGuess(ctx)
		reply = say("That is nobody's sign-in code. If it is a name, give its password; if not, press Enter.")
	}
	// Asked for even if there is no such name, or a typed-ahead password would
	// be taken for a word, and shown.
	v.question = &Question{Prompt: "Password: ", Secret: true, answer: func(ctx context.Context, password string) Reply {
		return v.loginWithPassword(ctx, arg, password)
	}}
	return reply
}

func (v *Visit) loginWithPassword(ctx context.Context, name, password string) Reply {
	if password == "" {
		return refuse("not signed in: that needs a sign-in code, or a name and its password")
	}
	player, err := v.hub.store.PlayerNamed(ctx, name)
	switch {
	case errors.Is(err, rules.ErrNotFound):
		v.log.Info("sign-in refused", "reason", "no such name") // which may be a mistyped code, so it is left out
		v.wrongGuess(ctx)
		return refuse("wrong name or code: no player has it")
	case err != nil:
		return v.failed(err)
	case player.PasswordHash == "":
		v.wrongGuess(ctx)
		return refuse("%s has no password: use the sign-in code, or ask an admin for a new one", player.Name)
	}
	if err := v.checkPassword(ctx, player, password); err != nil {
		return v.failed(err)
	}
	return v.signIn(ctx, player, rules.ByPassword)
}

func (v *Visit) checkPassword(ctx context.Context, player rules.Player, password string) error {
	wait, err := v.hub.store.BookGuess(player.ID, time.Now(), guessPause, guessPatience)
	if err != nil {
		return err
	}
	if err := sleep(ctx, wait); err != nil {
		return err
	}
	right, err := v.hub.matches(ctx, password, player.PasswordHash)
	if err != nil {
		return err
	} else if right {
		return v.hub.store.ForgiveGuesses(player.ID)
	}
	v.log.Info("sign-in refused", "player", player.Name, "reason", "wrong password")
	v.wrongGuess(ctx)
	return fmt.Errorf("wrong password for %s", player.Name)
}

func (v *Visit) signIn(ctx context.Context, player rules.Player, method rules.Method) Reply {
	switch {
	case player.Banned:
		v.log.Info("sign-in refused", "player", player.Name, "reason", "banned")
		return Reply{Err: ErrBanned}
	case player.ID == v.player.ID:
		return say("You are already signed in as %s.", player.Name)
	}
	news := fmt.Sprintf("Signed in as %s.", player.Name)
	if v.method == rules.AsGuest && v.stored && !v.settled {
		if _, err := v.hub.store.Merge(v.player, player.ID); err != nil {
			return v.failed(err)
		}
		if merged, err := v.hub.store.Player(ctx, player.ID); err == nil {
			player = merged
		}
		news += " The games you played as a guest are now yours."
	}
	v.identity = identity{player: player, method: method, stored: true}
	return v.switchPlayer(ctx).after(news)
}

func (v *Visit) logout(ctx context.Context, _ string) Reply {
	was := v.player.Name
	if err := v.becomeNew(ctx, rules.AsGuest); err != nil {
		return v.failed(err)
	}
	v.log.Info("signed out", "player", was)
	v.caller.Admin = false // whoever is next at this keyboard is no admin
	return v.switchPlayer(ctx).after(fmt.Sprintf("Signed out. You are %s, a new guest.", v.player.Name))
}

func (v *Visit) switchPlayer(ctx context.Context) Reply {
	v.last, v.nextPage, v.watchers, v.offered, v.here.Game = nil, nil, 0, 0, 0
	v.announce()
	v.log.Info("signed in", "player", v.player.Name, "method", v.method, "admin", v.caller.Admin)
	return v.resumeLatest(ctx, "")
}
