package game

import (
	"fmt"
	"sync"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// deal puts a ladder board in front of the player: their unplayed one of that
// size if they are stored, and else a new one.
func (o *Open) deal(size engine.Size) {
	fresh := sync.OnceValue(func() engine.Board { return o.hub.Config.Deal(size) })
	if !o.session.Stored() {
		o.beginLadder(fresh())
		return
	}
	kept, err := o.hub.Store.KeptBoard(o.ctx, o.player().ID, size, fresh)
	if err != nil {
		o.beginLadder(fresh()) // the first move reports the trouble, if it lasts
		return
	}
	o.beginLadder(kept.Board)
	if kept.Passes >= rules.FreePasses {
		o.out.Add(event.FreePassUsed)
	}
}

func (o *Open) beginLadder(board engine.Board) {
	o.begin(rules.Game{Mode: gamelog.Ladder, Board: board})
}

// Climb deals the size after that of the game just finished, unless the player has chosen to stay.
func (o *Open) Climb() error {
	o.session.Climbed(o.game.Size)
	if o.player().Preferences.StayAtSize {
		_ = o.session.SetSize(o.game.Size) // if that fails, the player climbs this once
	}
	o.deal(o.player().Size)
	return nil
}

// Redeal gives the game up for a new board of its size.
func (o *Open) Redeal() error {
	if o.session.Stored() && !o.Stored() && !o.unsure {
		return o.pass()
	}
	if err := o.abandon(); err != nil {
		return err
	}
	o.deal(o.game.Size)
	return nil
}

// pass swaps a stored player's unplayed board for another.
func (o *Open) pass() error {
	next := o.hub.Config.Deal(o.game.Size)
	kept, err := o.hub.Store.PassBoard(o.player().ID, o.game.Board, next, o.hub.Clock.Now())
	if err != nil {
		return err
	}
	o.beginLadder(kept.Board)
	switch {
	case kept.Board != next:
		o.out.Add(event.DealtElsewhere)
	case kept.Passes > rules.FreePasses:
		o.out.Add(event.PassCounted)
	default:
		o.out.Add(event.PassWasFree)
	}
	return nil
}

// Reached refuses a size that the player has not climbed to.
func (o *Open) Reached(size engine.Size) error {
	if reached := o.player().Reached; size.Rows > reached.Rows {
		return fmt.Errorf("you have not reached %s yet: finish a ladder game at %s to go up a size", size, reached)
	}
	return nil
}

// ChooseSize restarts the ladder at a size that the player has Reached.
func (o *Open) ChooseSize(size engine.Size) error {
	if o.game.Rules().Abandons {
		if err := o.abandon(); err != nil {
			return err
		}
	}
	if err := o.session.SetSize(size); err != nil {
		o.out.Add(event.Failed{Err: err})
	}
	o.deal(o.player().Size)
	return nil
}

// BackToLadder returns to the player's ladder game.
func (o *Open) BackToLadder() error { return o.ResumeLatest(gamelog.Ladder) }

// ChooseLadder is BackToLadder for a player who may be there already.
func (o *Open) ChooseLadder() error {
	if o.game.Mode == gamelog.Ladder {
		games, _ := o.hub.Store.OpenGames(o.ctx, o.player().ID, gamelog.Ladder)
		if len(games) == 0 || games[0].ID == o.game.ID {
			o.out.Add(event.AlreadyOnLadder, event.Board{})
			return nil
		}
	}
	return o.BackToLadder()
}
