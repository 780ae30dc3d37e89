package game

import (
	"cmp"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

var (
	// ErrBoardChanged refuses an action that was meant for another position.
	ErrBoardChanged = errors.New("the board has changed, so that input was not played")
	// ErrTooLate refuses one that reached the store after its match had closed.
	ErrTooLate = errors.New("the match had closed, so that was not played")
	// ErrUnsaved is behind the refusal of one that the store could not take.
	ErrUnsaved = errors.New("that was not saved")
)

// Recheck catches up with the store: a game that another connection has taken
// over, or a write whose outcome was unknown.
func (o *Open) Recheck() error {
	if o.unsure {
		_, _ = o.reconcile() // the player has been told of the trouble already
		return nil
	}
	if !o.Stored() || o.game.State != gamelog.Playing {
		return nil
	}
	holds, err := o.hub.Store.Holds(o.ctx, o.presence.Current().ID, o.game.ID)
	if err == nil && !holds {
		o.lose()
	}
	return err
}

// notSaved explains a failed write. The board stays as the store last had it.
func (o *Open) notSaved(err error) error {
	switch {
	case errors.Is(err, rules.ErrBoardGone): // played or passed over in another connection
		o.deal(o.game.Size)
		return err
	case errors.Is(err, rules.ErrPuzzleGone):
		return cmp.Or(o.Puzzle(false), err)
	case errors.Is(err, rules.ErrMatchClosed):
		return ErrTooLate
	case errors.Is(err, rules.ErrHeld):
		o.lose()
		return errors.New("that was not played, since the game is now open in another connection")
	case errors.Is(err, rules.ErrNotFound):
		return account.ErrDeleted
	case errors.Is(err, rules.ErrBehind):
		_, _ = o.reconcile() // if that fails, the next action tries again
		return ErrBoardChanged
	}
	cause, troubled := rules.TroubleCause(err)
	if !troubled {
		return err
	}
	o.session.Log().Error("the store refused a request", "player", o.player().Name, "err", err)
	o.markUnsure()
	return fmt.Errorf("%w, because %s. Your game is safe: try again in a moment", ErrUnsaved, cause)
}

// markUnsure has the board checked against the store as soon as that works again.
func (o *Open) markUnsure() {
	o.unsure = o.session.Stored()
	o.presence.Recheck()
}

// reconcile makes the board agree with the store, after a write whose outcome is unknown.
func (o *Open) reconcile() (changed bool, err error) {
	game, err := o.hub.Node.Claim(o.presence.Current(), o.game.ID, false)
	if errors.Is(err, rules.ErrNotFound) { // it has ended, or was never stored
		game, err = o.hub.Store.Game(o.ctx, o.game.ID)
	}
	switch {
	case errors.Is(err, rules.ErrNotFound) && !o.Stored():
		o.unsure = false
		return false, nil
	case errors.Is(err, rules.ErrHeld):
		o.lose()
		return true, nil
	case err != nil:
		return false, o.notSaved(err)
	case game.Events == o.game.Events:
		o.unsure = false
		o.presence.Holds(game.ID)
		return false, nil
	}
	if err := o.load(game); err != nil {
		return false, o.notSaved(err)
	}
	o.out.Add(event.SavedAfterAll)
	switch {
	case game.State == gamelog.Finished:
		o.searchPar()
	case game.State == gamelog.Abandoned && !game.Rules().OneTry:
		o.deal(o.player().Size)
	}
	return true, nil
}

// lose gives up a game that another connection has taken over.
func (o *Open) lose() {
	o.offered = o.game.ID
	o.out.Add(event.TakenOver{Game: o.offered})
	o.deal(o.player().Size)
}
