package play

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

// An identity is who a visit is playing as.
type identity struct {
	player rules.Player
	method rules.Method
	stored bool
	// settled is set once a guest has chosen a name or a way to sign in, and so is
	// no longer to be merged into whoever signs in next.
	settled bool

	code      code // made in this visit, and kept in view
	codeShown bool
}

func (v *Visit) identify(ctx context.Context) (err error) {
	if v.caller.Key == "" {
		return v.becomeNew(ctx, rules.AsGuest)
	}
	method := v.keyMethod()
	player, err := v.hub.store.PlayerWithKey(ctx, v.caller.Key)
	if errors.Is(err, rules.ErrNotFound) {
		return v.becomeNew(ctx, method)
	}
	v.identity = identity{player: player, method: method, stored: true}
	return err
}

func (v *Visit) keyMethod() rules.Method {
	if v.caller.Host {
		return rules.OnHost
	}
	return rules.ByKey
}

// becomeNew makes up a player, who is not stored until enrol.
func (v *Visit) becomeNew(ctx context.Context, method rules.Method) error {
	key, wish := v.caller.Key, v.caller.Login
	if method == rules.AsGuest {
		key, wish = "", ""
	}
	name, err := v.freeName(ctx, wish, key)
	if err == nil {
		first := engine.Ladder()[0]
		v.identity = identity{player: rules.Player{ID: rules.NewPlayerID(), Name: name, Throwaway: method == rules.AsGuest, Size: first, Reached: first}, method: method}
	}
	return err
}

// freeName returns wish if it is valid and free, and otherwise makes one up.
func (v *Visit) freeName(ctx context.Context, wish string, key rules.Fingerprint) (string, error) {
	random := nameSource(key)
	name, err := rules.CheckName(wish, v.caller.Admin)
	if err != nil {
		name = generateName(random)
	}
	for ; ; name = generateName(random) {
		if _, err := v.hub.store.PlayerNamed(ctx, name); errors.Is(err, rules.ErrNotFound) {
			return name, nil
		} else if err != nil {
			return "", err
		}
	}
}

// enrol stores a newcomer, and returns anything that they must be told.
func (v *Visit) enrol(ctx context.Context) (news []string, err error) {
	for !v.stored {
		shown := v.player.Name
		if err = v.enrolAs(shown); errors.Is(err, rules.ErrNameTaken) {
			if v.player.Name, err = v.freeName(ctx, "", ""); err != nil {
				v.player.Name = shown
			}
			news = []string{fmt.Sprintf("Someone has just taken the name %s, so you are %s. Type name to choose another.", shown, v.player.Name)}
		}
		if err != nil {
			return nil, err
		}
	}
	return news, nil
}

func (v *Visit) enrolAs(name string) error {
	player, key, c := v.player, v.caller.Key, code("")
	if player.Name = name; v.method == rules.AsGuest {
		key, c = "", newCode()
	}
	player, err := v.hub.store.Enrol(player, key, c.hash(), v.hub.Now())
	if err != nil {
		return err
	}
	changed := player.ID != v.here.Player || player.Name != v.here.Name
	v.player, v.stored, v.code = player, true, c
	if changed {
		v.announce()
	}
	v.log.Info("new player", "player", player.Name, "method", v.method)
	return nil
}

func (v *Visit) codeAdvice() []string {
	return []string{v.code.line(), "Write it down: type login and this code to be you again, on any machine."}
}

// showCodeOnce is for a guest's first move.
func (v *Visit) showCodeOnce() []string {
	if v.code == "" || v.codeShown {
		return nil
	}
	v.codeShown = true
	return v.codeAdvice()
}

// Greeting says who is playing. With an SSH agent, that may be a surprise.
func (v *Visit) Greeting() string {
	if v.method == rules.AsGuest {
		return fmt.Sprintf("You are %s, a guest. Played before? Type login and your code or name.", v.player.Name)
	}
	return fmt.Sprintf("You are %s. Anyone else: type logout.", v.player.Name)
}

// Who is what `whoami` shows.
type Who struct {
	Name   string
	Method rules.Method
	Key    rules.Fingerprint // this connection's, whoever it is linked to
	Role   string
}

// Who returns the visit's identity.
func (v *Visit) Who() Who {
	who := Who{v.player.Name, v.method, v.caller.Key, "player"}
	if v.caller.Host {
		who.Key = ""
	}
	if v.caller.Admin {
		who.Role = "admin"
	}
	return who
}

// Lines returns the identity as text.
func (w Who) Lines() []string {
	if w.Key == "" {
		w.Key = "none"
	}
	return []string{"Name: " + w.Name, "Sign-in: " + string(w.Method), "Key: " + string(w.Key), "Role: " + w.Role}
}

func (v *Visit) whoami(context.Context, string) Reply { return Reply{Text: v.Who().Lines()} }

func (v *Visit) rename(_ context.Context, typed string) Reply {
	name, err := rules.CheckName(typed, v.caller.Admin)
	if err != nil {
		return Reply{Err: err}
	}
	var news []string
	if !v.stored {
		v.player.Throwaway = false
		if err = v.enrolAs(name); v.code != "" {
			news = v.codeAdvice()
		}
	}
	if err == nil && v.player.Name != name {
		err = v.hub.store.Rename(v.player.ID, name)
	}
	if errors.Is(err, rules.ErrNameTaken) {
		return refuse("the name %s is taken: if it is yours, type login %[1]s or login and your code", name)
	} else if err != nil {
		return v.failed(err)
	}
	v.log.Info("renamed", "player", name, "was", v.here.Name)
	v.player.Name, v.settled = name, true
	v.announce()
	return Reply{Text: news}.after(fmt.Sprintf("You are now %s.", name))
}
