package play

import (
	"context"
	"fmt"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/wording"
)

func whoami(_ context.Context, v *Visit, _ string) Reply {
	return Reply{Text: wording.Who(v.session.Who())}
}

func rename(_ context.Context, v *Visit, name string) Reply {
	if err := v.session.Rename(name); err != nil {
		return v.failed(err)
	}
	return say("You are now %s.", v.player().Name)
}

// asStored stores a newcomer, and then does something to their account.
func asStored(ctx context.Context, v *Visit, do func() error, done func() Reply) Reply {
	news, err := v.enrol(ctx)
	if err == nil {
		err = do()
	}
	if err != nil {
		return v.failed(err).after(news...)
	}
	return done().after(news...)
}

func newCode(ctx context.Context, v *Visit, _ string) Reply {
	return asStored(ctx, v, func() error { return v.session.ReplaceCode(ctx) }, func() Reply { return Reply{} })
}

// askPassword takes an empty answer as a change of mind.
func askPassword(v *Visit, prompt string, answer func(password string) Reply) Reply {
	v.question = &Question{Prompt: prompt, Secret: true, answer: func(_ context.Context, password string) Reply {
		if password == "" {
			return say("Your password is unchanged.")
		}
		return answer(password)
	}}
	return Reply{}
}

func changePassword(ctx context.Context, v *Visit, _ string) Reply {
	if err := v.session.Reload(ctx); err != nil { // another connection may have set one a moment ago
		return v.failed(err)
	}
	player := v.player()
	if player.PasswordHash == "" {
		return askNewPassword(v)
	}
	return askPassword(v, "Old password: ", func(old string) Reply {
		check := func(ctx context.Context) (struct{}, error) {
			return struct{}{}, v.session.CheckPassword(ctx, player, old)
		}
		return blocking(v, check, func(context.Context, struct{}) Reply { return askNewPassword(v) })
	})
}

func askNewPassword(v *Visit) Reply {
	// Both are read before either is judged, so that the second is never shown as a word.
	return askPassword(v, "New password: ", func(password string) Reply {
		return askPassword(v, "The same again: ", func(again string) Reply {
			if again != password {
				return refuse("the two passwords differ, so nothing was changed")
			}
			return storePassword(v, password)
		})
	})
}

func storePassword(v *Visit, password string) Reply {
	hash := func(ctx context.Context) (account.PasswordHash, error) {
		return v.session.HashNewPassword(ctx, password)
	}
	return blocking(v, hash, func(ctx context.Context, hash account.PasswordHash) Reply {
		return asStored(ctx, v,
			func() error { return v.session.SetPassword(ctx, hash) },
			func() Reply { return say("Password set. On any machine, type: login %s", v.player().Name) })
	})
}

func linkKey(ctx context.Context, v *Visit, _ string) Reply {
	owner, err := v.session.KeyOwner(ctx)
	if err != nil {
		return v.failed(err)
	}
	if owner.ID == v.player().ID {
		return say("This key already signs in as you.")
	}
	reply := say("Anyone with this key will be %s. Do not link it on a shared account, as in a lab.", v.player().Name)
	if owner.OnlyWayIn {
		reply.Text = append(reply.Text, fmt.Sprintf("It is the only way to sign in as %s, who will be locked out.", owner.Name))
	} else if owner.ID != 0 {
		reply.Text = append(reply.Text, fmt.Sprintf("It will no longer sign in as %s.", owner.Name))
	}
	v.question = &Question{Prompt: "Link this key? (yes/no) --> ", answer: func(ctx context.Context, answer string) Reply {
		if !IsYes(answer) {
			return say("The key was not linked.")
		}
		return asStored(ctx, v,
			func() error { return v.session.Link(ctx) },
			func() Reply { return say("This key now signs in as %s.", v.player().Name) })
	}}
	return reply
}

func unlinkKey(ctx context.Context, v *Visit, _ string) Reply {
	if err := v.session.Unlink(ctx); err != nil {
		return v.failed(err)
	}
	return say("This key no longer signs in as %s.", v.player().Name)
}
