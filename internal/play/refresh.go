package play

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// errBoardChanged refuses an input that was meant for another position.
var errBoardChanged = errors.New("the board has changed, so that input was not played")

// Refresh catches up with what was done elsewhere: a par that is ready, a new
// name, a watcher, a game taken over, or the store coming back.
func (v *Visit) Refresh(ctx context.Context) Reply {
	return refresh(ctx, v).after(v.TakeAnnouncements()...)
}

func refresh(ctx context.Context, v *Visit) Reply {
	v.last.takePar(ctx, v.hub.Queries)
	keepPace(v)
	news, happened := matchNews(ctx, v)
	if happened {
		v.WakeUp() // for whatever else is new
		return v.settle(news)
	}
	if !v.link.nudged.Swap(false) {
		return Reply{}
	}
	name := v.player().Name
	reply, err := reread(ctx, v)
	if err != nil {
		v.link.recheck()
	}
	if v.player().Name != name {
		reply = reply.after(fmt.Sprintf("Your name is now %s.", v.player().Name))
	}
	return v.settle(reply)
}

func reread(ctx context.Context, v *Visit) (Reply, error) {
	if err := v.session.Reload(ctx); err != nil {
		return Reply{}, err
	}
	watchers, err := v.hub.Store.Watchers(ctx, v.player().ID)
	if err != nil {
		return Reply{}, err
	}
	v.watchers = watchers
	if v.open.unsure {
		reply := v.reconcile(ctx)
		if !reply.Board {
			return Reply{}, nil // the player has been told of the trouble already
		}
		return reply, nil
	}
	if !v.open.stored() {
		return Reply{}, nil
	}
	holds, err := v.hub.Store.Holds(ctx, v.link.presence.ID, v.open.game.ID)
	if err != nil || holds {
		return Reply{}, err
	}
	return lose(ctx, v), nil
}

// notSaved explains a failed write. The board stays as the store last had it.
func (v *Visit) notSaved(ctx context.Context, err error) Reply {
	switch {
	case errors.Is(err, rules.ErrBoardGone):
		return boardGone(ctx, v)
	case errors.Is(err, rules.ErrMatchClosed):
		return refuseLate(ctx, v)
	case errors.Is(err, rules.ErrHeld):
		reply := lose(ctx, v)
		reply.Err = errors.New("that was not played, since the game is now open in another connection")
		return reply
	case errors.Is(err, rules.ErrNotFound):
		return Reply{Err: account.ErrDeleted, Exit: true}
	case errors.Is(err, rules.ErrBehind):
		reply := v.reconcile(ctx)
		reply.Err = errBoardChanged
		return reply
	}
	reply := v.failed(err)
	cause, troubled := rules.TroubleCause(err)
	if troubled {
		markUnsure(v)
		reply.Err = fmt.Errorf("that was not saved, because %s. Your game is safe: try again in a moment", cause)
	}
	return reply
}

// markUnsure has the board checked against the store as soon as that works again.
func markUnsure(v *Visit) {
	v.open.unsure = v.session.Stored()
	v.link.recheck()
}

// reconcile makes the board agree with the store, after a write whose outcome is unknown.
func (v *Visit) reconcile(ctx context.Context) Reply {
	game, err := v.hub.Node.Claim(v.link.current(), v.open.game.ID, false)
	if errors.Is(err, rules.ErrNotFound) { // it has ended, or was never stored
		game, err = v.hub.Store.Game(ctx, v.open.game.ID)
	}
	switch {
	case errors.Is(err, rules.ErrNotFound) && !v.open.stored():
		v.open.unsure = false
		return Reply{}
	case errors.Is(err, rules.ErrHeld):
		return lose(ctx, v)
	case err != nil:
		return v.notSaved(ctx, err)
	case game.Events == v.open.game.Events:
		v.open.unsure = false
		v.link.holds(game.ID)
		return Reply{}
	}
	if err := v.load(ctx, game); err != nil {
		return v.notSaved(ctx, err)
	}
	reply := Reply{Board: true}
	switch game.State {
	case gamelog.Finished:
		v.searchPar()
		reply = finish(ctx, v)
	case gamelog.Abandoned:
		reply = v.deal(ctx, v.player().Size)
	}
	return reply.after("Your last input was saved after all.")
}

// lose gives up a game that another connection has taken over.
func lose(ctx context.Context, v *Visit) Reply {
	lost := v.open.game.ID
	reply := v.deal(ctx, v.player().Size)
	v.offered = lost
	return reply.after(fmt.Sprintf("Game %s was taken over by another connection. Type resume to take it back.", lost))
}
