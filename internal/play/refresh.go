package play

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

var errDeleted = errors.New("this player no longer exists")

// ErrBoardChanged refuses an input that was meant for another position.
var ErrBoardChanged = errors.New("the board has changed, so that input was not played")

// Ousted reports whether the visit must end, and leaves any other news for Refresh.
func (v *Visit) Ousted(ctx context.Context) bool {
	if !v.nudged.Load() || !v.stored {
		return false
	}
	player, err := v.hub.store.Player(ctx, v.player.ID)
	return player.Banned || errors.Is(err, rules.ErrNotFound)
}

// Refresh catches up with what was done elsewhere: a ban, a new name, a game
// taken over, or the store coming back.
func (v *Visit) Refresh(ctx context.Context) Reply {
	if !v.nudged.Swap(false) {
		return Reply{}
	}
	reply, err := v.refreshPlayer(ctx)
	if err == nil && !reply.Exit {
		v.watchers, err = v.hub.store.Watchers(ctx, v.player.ID)
	}
	if err != nil || reply.Exit {
		if err != nil {
			v.hub.node.Recheck(v.here.ID)
		}
		return reply
	}
	if v.open.unsure {
		if recovered := v.recover(ctx); recovered.Board {
			return recovered.after(reply.Text...)
		}
	} else if v.open.stored() {
		if holds, err := v.hub.store.Holds(ctx, v.here.ID, v.open.game.ID); err == nil && !holds {
			return v.lose().after(reply.Text...)
		}
	}
	return reply
}

func (v *Visit) refreshPlayer(ctx context.Context) (reply Reply, err error) {
	if !v.stored {
		return reply, nil
	}
	switch player, err := v.hub.store.Player(ctx, v.player.ID); {
	case errors.Is(err, rules.ErrNotFound):
		return Reply{Err: errDeleted, Exit: true}, nil
	case err != nil:
		return reply, err
	case player.Banned:
		v.log.Info("ended a banned player's session", "player", player.Name)
		return Reply{Err: ErrBanned, Exit: true}, nil
	default:
		renamed := player.Name != v.player.Name
		if v.player = player; renamed {
			v.announce()
			reply = say("Your name is now %s.", player.Name)
		}
		return reply, nil
	}
}

// notSaved explains a failed write. The board stays as the store last had it.
func (v *Visit) notSaved(ctx context.Context, err error) Reply {
	switch {
	case errors.Is(err, rules.ErrHeld):
		reply := v.lose()
		reply.Err = errors.New("that was not played, since the game is now open in another connection")
		return reply
	case errors.Is(err, rules.ErrNotFound):
		return Reply{Err: errDeleted, Exit: true}
	case errors.Is(err, rules.ErrBehind):
		reply := v.recover(ctx)
		reply.Err = ErrBoardChanged
		return reply
	}
	cause, troubled := rules.TroubleCause(v.failed(err).Err)
	if !troubled {
		return Reply{Err: err}
	}
	v.doubt()
	return refuse("that was not saved, because %s. Your game is safe: try again in a moment", cause)
}

// doubt has the board checked against the store as soon as that works again.
func (v *Visit) doubt() {
	v.open.unsure = v.stored
	v.hub.node.Recheck(v.here.ID)
}

// recover makes the board agree with the store, after a write whose outcome is unknown.
func (v *Visit) recover(ctx context.Context) Reply {
	game, err := v.hub.node.Claim(v.presence(), v.open.game.ID, false)
	if errors.Is(err, rules.ErrNotFound) { // it has ended, or was never stored
		game, err = v.hub.store.Game(ctx, v.open.game.ID)
	}
	switch {
	case errors.Is(err, rules.ErrNotFound) && !v.open.stored():
		v.open.unsure = false
		return Reply{}
	case errors.Is(err, rules.ErrHeld):
		return v.lose()
	case err != nil:
		return v.notSaved(ctx, err)
	case game.Events == v.open.game.Events:
		v.open.unsure, v.here.Game = false, game.ID
		return Reply{}
	}
	if err := v.load(ctx, game); err != nil {
		return v.notSaved(ctx, err)
	}
	reply := Reply{Board: true}
	switch game.State {
	case gamelog.Finished:
		v.searchPar()
		reply = v.finish(ctx)
	case gamelog.Abandoned:
		reply = v.deal(v.player.Size)
	}
	return reply.after("Your last input was saved after all.")
}

// lose gives up a game that another connection has taken over.
func (v *Visit) lose() Reply {
	lost := v.open.game.ID
	reply := v.deal(v.player.Size)
	v.offered = lost
	return reply.after(fmt.Sprintf("Game %s was taken over by another connection. Type resume to take it back.", lost))
}
