package play

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/rules"
)

func (v *Visit) rename(name string) error {
	if err := v.session.Rename(name); err != nil {
		return err
	}
	return v.tell(event.Named{Name: v.player().Name})
}

func (v *Visit) choose(a action.Choose) error {
	preferences, err := a.Setting.Choose(v.player().Preferences, a.Value)
	if err != nil {
		return err
	}
	if err := v.session.SetPreferences(preferences); err != nil {
		return err
	}
	return v.tell(event.Chosen{Setting: a.Setting.Name, Value: a.Value})
}

// asStored stores a newcomer, and then does something to their account.
func (v *Visit) asStored(do func(context.Context) error) error {
	if err := v.game.Enrol(); err != nil {
		return err
	}
	return do(v.Context())
}

// askPassword takes an empty answer as a change of mind.
func (v *Visit) askPassword(which event.Wanted, then func(password string) error) error {
	return v.ask(which, func(a action.Answer) error {
		if a.Text == "" {
			return v.tell(event.PasswordUnchanged)
		}
		return then(a.Text)
	})
}

func (v *Visit) changePassword() error {
	if err := v.session.Reload(v.Context()); err != nil { // another connection may have set one a moment ago
		return err
	}
	player := v.player()
	if player.PasswordHash == "" {
		return v.askNewPassword()
	}
	return v.askPassword(event.OldPassword, func(old string) error {
		check := func(ctx context.Context) (any, error) { return nil, v.session.CheckPassword(ctx, player, old) }
		return v.await(game.Slowly(check, func(any) error { return v.askNewPassword() }), nil)
	})
}

func (v *Visit) askNewPassword() error {
	// Both are read before either is judged, so that the second is never shown as a word.
	return v.askPassword(event.NewPassword, func(password string) error {
		return v.askPassword(event.NewPasswordAgain, func(again string) error {
			if again != password {
				return errors.New("the two passwords differ, so nothing was changed")
			}
			hash := func(ctx context.Context) (account.PasswordHash, error) {
				return v.session.HashNewPassword(ctx, password)
			}
			return v.await(game.Slowly(hash, v.setPassword), nil)
		})
	})
}

func (v *Visit) setPassword(hash account.PasswordHash) error {
	if err := v.asStored(func(ctx context.Context) error { return v.session.SetPassword(ctx, hash) }); err != nil {
		return err
	}
	return v.tell(event.PasswordSet{Name: v.player().Name})
}

func (v *Visit) linkKey() error {
	owner, err := v.session.KeyOwner(v.Context())
	if err != nil {
		return err
	}
	if owner.ID == v.player().ID {
		return v.tell(event.KeyAlreadyLinked)
	}
	v.out.Add(event.KeyAtStake{Name: v.player().Name, Owner: owner})
	return v.ask(event.WhetherToLink, func(a action.Answer) error {
		if !a.Yes {
			return v.tell(event.KeyNotLinked)
		}
		if err := v.asStored(v.session.Link); err != nil {
			return err
		}
		return v.tell(event.KeyLinked{Name: v.player().Name, Linked: true})
	})
}

func (v *Visit) unlinkKey() error {
	if err := v.session.Unlink(v.Context()); err != nil {
		return err
	}
	return v.tell(event.KeyLinked{Name: v.player().Name})
}

func (v *Visit) login(codeOrName string) error {
	attempt := Login{Session: v.session, Typed: codeOrName}
	if !attempt.IsCode() {
		return v.askToSignIn(attempt)
	}
	return v.await(game.Slowly(attempt.ByCode, func(player rules.Player) error {
		if player.ID == 0 {
			return v.askToSignIn(attempt)
		}
		return v.signIn(player, rules.ByCode)
	}), nil)
}

// askToSignIn asks even if there is no such name, or a password that was typed
// ahead would be taken for a word, and shown.
func (v *Visit) askToSignIn(attempt Login) error {
	v.out.Add(attempt.Advice()...)
	return v.ask(event.Password, func(a action.Answer) error {
		return v.await(game.Slowly(
			func(ctx context.Context) (rules.Player, error) { return attempt.ByPassword(ctx, a.Text) },
			func(player rules.Player) error { return v.signIn(player, rules.ByPassword) }), nil)
	})
}

func (v *Visit) signIn(player rules.Player, method rules.Method) error {
	guest, stored := v.player(), v.session.Stored()
	if player.ID == guest.ID {
		return v.tell(event.SignedIn{Name: player.Name, Already: true})
	}
	news := event.SignedIn{Name: player.Name}
	err := v.presence.ChangePlayer(func() (err error) {
		news.Merged, err = v.session.SignIn(v.Context(), player, method)
		return err
	})
	if err != nil {
		return err
	}
	if guest.Throwaway && stored && !news.Merged {
		news.KeptBy = guest.Name
	}
	v.out.Add(news)
	if guest.Throwaway && v.game.SawDaily(guest.ID) {
		v.out.Add(event.GuestsDaily{Name: player.Name})
	}
	return v.switchPlayer()
}

func (v *Visit) logout() error {
	if err := v.presence.ChangePlayer(func() error { return v.session.SignOut(v.Context()) }); err != nil {
		return err
	}
	if !v.session.Admitted() { // a guest has no place on a server for members
		return v.tell(event.Left{})
	}
	v.out.Add(event.SignedOut{Name: v.player().Name})
	return v.switchPlayer()
}

// switchPlayer forgets the last player's games, and opens the new one's.
func (v *Visit) switchPlayer() error {
	v.job.drop()
	v.job, v.watchers, v.reviewed = nil, 0, 0
	v.game.Forget()
	v.seat.ChangePlayer()
	v.logSignIn()
	return v.arrive()
}
