package play

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"example.org/gridmatch/internal/rules"
)

const minPassword = 6

func (v *Visit) newCode(ctx context.Context, _ string) Reply {
	news, err := v.enrol(ctx)
	c := newCode()
	if err == nil {
		err = v.hub.store.SetCode(v.player.ID, c.hash())
	}
	if err != nil {
		return v.failed(err)
	}
	v.code, v.codeShown = c, true
	v.log.Info("new sign-in code", "player", v.player.Name)
	return Reply{Text: v.codeAdvice()}.after(news...)
}

func (v *Visit) askSecret(prompt string, answer func(context.Context, string) Reply) Reply {
	v.question = &Question{Prompt: prompt, Secret: true, answer: func(ctx context.Context, secret string) Reply {
		if secret == "" {
			return say("Your password is unchanged.")
		}
		return answer(ctx, secret)
	}}
	return Reply{}
}

func (v *Visit) setPassword(ctx context.Context, _ string) Reply {
	// Another connection may have set one a moment ago.
	player, err := v.hub.store.Player(ctx, v.player.ID)
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return v.failed(err)
	} else if player.PasswordHash == "" {
		return v.askNewPassword()
	}
	return v.askSecret("Old password: ", func(ctx context.Context, old string) Reply {
		if err := v.checkPassword(ctx, player, old); err != nil {
			return v.failed(err)
		}
		return v.askNewPassword()
	})
}

func (v *Visit) askNewPassword() Reply {
	return v.askSecret("New password: ", func(_ context.Context, password string) Reply {
		// Both are read before either is judged, so that the second is never shown as a word.
		return v.askSecret("The same again: ", func(ctx context.Context, again string) Reply {
			if again != password {
				return refuse("the two passwords differ, so nothing was changed")
			} else if utf8.RuneCountInString(password) < minPassword {
				return refuse("a password needs at least %d characters, so nothing was changed", minPassword)
			}
			return v.storePassword(ctx, password)
		})
	})
}

func (v *Visit) storePassword(ctx context.Context, password string) Reply {
	hash, err := v.hub.hashPassword(ctx, password)
	if err != nil {
		return v.failed(err)
	}
	news, err := v.enrol(ctx)
	if err == nil {
		err = v.hub.store.SetPassword(v.player.ID, hash)
	}
	if err != nil {
		return v.failed(err)
	}
	v.player.PasswordHash, v.settled = hash, true
	v.log.Info("password set", "player", v.player.Name)
	return say("Password set. On any machine, type: login %s", v.player.Name).after(news...)
}

// keyOwner returns the player that this connection's key signs in as, if any.
func (v *Visit) keyOwner(ctx context.Context) (rules.Player, error) {
	if v.caller.Key == "" {
		return rules.Player{}, errors.New("this connection has no SSH key: connect with one, under any login name but guest")
	}
	owner, err := v.hub.store.PlayerWithKey(ctx, v.caller.Key)
	if errors.Is(err, rules.ErrNotFound) {
		return rules.Player{}, nil
	}
	return owner, err
}

// onlyByThisKey reports whether a player would be locked out without one key.
func (v *Visit) onlyByThisKey(ctx context.Context, player rules.PlayerID) (bool, error) {
	ways, err := v.hub.store.Credentials(ctx, player)
	return ways == rules.Credentials{Keys: 1}, err
}

func (v *Visit) link(ctx context.Context, _ string) Reply {
	owner, err := v.keyOwner(ctx)
	if err != nil {
		return v.failed(err)
	} else if owner.ID == v.player.ID {
		return say("This key already signs in as you.")
	}
	reply := say("Anyone with this key will be %s. Do not link it on a shared account, as in a lab.", v.player.Name)
	if owner.ID != 0 {
		warning := fmt.Sprintf("It will no longer sign in as %s.", owner.Name)
		if only, _ := v.onlyByThisKey(ctx, owner.ID); only {
			warning = fmt.Sprintf("It is the only way to sign in as %s, who will be locked out.", owner.Name)
		}
		reply.Text = append(reply.Text, warning)
	}
	v.question = &Question{Prompt: "Link this key? (yes/no) --> ", answer: v.linkIfSure}
	return reply
}

// IsYes reports whether an answer agrees.
func IsYes(answer string) bool {
	answer = strings.ToLower(tidy(answer))
	return answer == "yes" || answer == "y"
}

func (v *Visit) linkIfSure(ctx context.Context, answer string) Reply {
	if !IsYes(answer) {
		return say("The key was not linked.")
	}
	news, err := v.enrol(ctx)
	if err == nil {
		err = v.hub.store.Link(v.player.ID, v.caller.Key)
	}
	if err != nil {
		return v.failed(err)
	}
	v.method = v.keyMethod()
	v.announce()
	v.log.Info("key linked", "player", v.player.Name, "key", v.caller.Key)
	return say("This key now signs in as %s.", v.player.Name).after(news...)
}

func (v *Visit) unlink(ctx context.Context, _ string) Reply {
	owner, err := v.keyOwner(ctx)
	if err != nil {
		return v.failed(err)
	} else if owner.ID != v.player.ID {
		return refuse("this key is not linked to %s", v.player.Name)
	}
	var reply Reply
	if only, err := v.onlyByThisKey(ctx, owner.ID); err != nil {
		return v.failed(err)
	} else if only { // nobody is left without a way back
		if reply = v.newCode(ctx, ""); reply.Err != nil {
			return reply
		}
	}
	if err := v.hub.store.Unlink(owner.ID, v.caller.Key); err != nil {
		return v.failed(err)
	}
	v.method = rules.ByCode
	if v.player.PasswordHash != "" {
		v.method = rules.ByPassword
	}
	v.announce()
	v.log.Info("key unlinked", "player", owner.Name, "key", v.caller.Key)
	return reply.after(fmt.Sprintf("This key no longer signs in as %s.", owner.Name))
}
