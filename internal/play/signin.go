package play

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.org/gridmatch/internal/rules"
)

func login(_ context.Context, v *Visit, arg string) Reply {
	attempt := Login{Session: v.session, Typed: arg}
	if !attempt.IsCode() {
		return askToSignIn(v, attempt)
	}
	return blocking(v, attempt.ByCode, func(ctx context.Context, player rules.Player) Reply {
		if player.ID == 0 {
			return askToSignIn(v, attempt)
		}
		return signIn(ctx, v, player, rules.ByCode)
	})
}

// askToSignIn asks even if there is no such name, or a password that was typed
// ahead would be taken for a word, and shown.
func askToSignIn(v *Visit, attempt Login) Reply {
	v.question = &Question{Prompt: PasswordPrompt, Secret: true, answer: func(_ context.Context, password string) Reply {
		return blocking(v,
			func(ctx context.Context) (rules.Player, error) { return attempt.ByPassword(ctx, password) },
			func(ctx context.Context, player rules.Player) Reply { return signIn(ctx, v, player, rules.ByPassword) })
	}}
	return Reply{Text: attempt.Advice()}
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
