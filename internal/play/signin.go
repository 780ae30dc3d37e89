package play

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/rules"
)

func login(ctx context.Context, v *Visit, arg string) Reply {
	code, isCode := account.ParseCode(arg)
	if !isCode {
		return askToSignIn(v, arg)
	}
	player, err := v.session.PlayerWithCode(ctx, code)
	if err == nil {
		return signIn(ctx, v, player, rules.ByCode)
	}
	if !errors.Is(err, rules.ErrNotFound) {
		return v.failed(err)
	}
	pause := func(ctx context.Context) (struct{}, error) {
		v.session.SlowDown(ctx)
		return struct{}{}, nil
	}
	return blocking(v, pause, func(context.Context, struct{}) Reply {
		return askToSignIn(v, arg).after("That is nobody's sign-in code. If it is a name, give its password; if not, press Enter.")
	})
}

// askToSignIn asks even if there is no such name, or a password that was typed
// ahead would be taken for a word, and shown.
func askToSignIn(v *Visit, name string) Reply {
	v.question = &Question{Prompt: "Password: ", Secret: true, answer: func(_ context.Context, password string) Reply {
		if password == "" {
			return refuse("not signed in: that needs a sign-in code, or a name and its password")
		}
		return blocking(v,
			func(ctx context.Context) (rules.Player, error) {
				return v.session.PlayerWithPassword(ctx, name, password)
			},
			func(ctx context.Context, player rules.Player) Reply { return signIn(ctx, v, player, rules.ByPassword) })
	}}
	return Reply{}
}

func signIn(ctx context.Context, v *Visit, player rules.Player, method rules.Method) Reply {
	guest := v.player()
	if player.ID == guest.ID {
		return say("You are already signed in as %s.", player.Name)
	}
	wasThrowaway := guest.Throwaway && v.session.Stored()
	v.link.changingPlayer()
	merged, err := v.session.SignIn(ctx, player, method)
	if err != nil {
		v.link.recheck()
		return v.failed(err)
	}
	news := []string{fmt.Sprintf("Signed in as %s.", player.Name)}
	if merged {
		news[0] += " The games you played as a guest are now yours."
	} else if wasThrowaway {
		news[0] += fmt.Sprintf(" The games you played as %s stay with that player.", guest.Name)
	}
	if guest.Throwaway && slices.Contains(slices.Collect(maps.Values(v.dailiesSeen)), guest.ID) {
		news = append(news, fmt.Sprintf("The daily that you opened as a guest does not count for %s.", player.Name))
	}
	return switchPlayer(ctx, v).after(news...)
}

func logout(ctx context.Context, v *Visit, _ string) Reply {
	v.link.changingPlayer()
	if err := v.session.SignOut(ctx); err != nil {
		v.link.recheck()
		return v.failed(err)
	}
	if !v.session.Admitted() { // a guest has no place on a server for members
		return Reply{Exit: true}
	}
	return switchPlayer(ctx, v).after(fmt.Sprintf("Signed out. You are %s, a new guest.", v.player().Name))
}

// switchPlayer forgets the last player's games, and opens the new one's.
func switchPlayer(ctx context.Context, v *Visit) Reply {
	v.last, v.nextPage, v.watchers, v.offered, v.reviewed = nil, nil, 0, 0, 0
	v.link.presence.Game = 0
	v.link.announce()
	logSignIn(v)
	return v.resumeLatest(ctx, "")
}
