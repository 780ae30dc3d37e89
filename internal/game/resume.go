package game

import (
	"cmp"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// claim opens one of the player's stored games. force takes it from another connection.
func (o *Open) claim(id gamelog.ID, force bool) error {
	game, err := o.hub.Node.Claim(o.presence.Current(), id, force)
	if err != nil {
		return err
	}
	if err := o.load(game); err != nil {
		o.hub.Node.Announce(o.presence.Current()) // which lets go of the claim
		return err
	}
	if o.offered == id {
		o.offered = 0
	}
	return nil
}

func (o *Open) resume(id gamelog.ID, force bool) error {
	if err := o.claim(id, force); err != nil {
		return err
	}
	o.out.Add(event.Resumed{Game: id, Move: o.position.Move()})
	return nil
}

// resumeOrOffer is for a game that the player has asked for by what it is, and not by its ID.
func (o *Open) resumeOrOffer(id gamelog.ID, what string) error {
	err := o.resume(id, false)
	if errors.Is(err, rules.ErrHeld) {
		o.offered = id
		return HeldError{id, what}
	}
	return err
}

// A HeldError refuses a game that only Resume takes from another connection.
type HeldError struct {
	Game gamelog.ID
	what string
}

func (e HeldError) Error() string {
	return fmt.Sprintf("your %s is open in another connection: type resume to take it over", e.what)
}

// Reopen goes back to a game after a lost connection, if it is still open and nobody else has it.
func (o *Open) Reopen(id gamelog.ID) {
	if id != o.game.ID {
		_ = o.claim(id, false) // if not, the latest game stands
	}
}

// Enter opens the player's entry in a match. Whoever asks for one that is open
// elsewhere has most likely lost that connection, so it is taken over.
func (o *Open) Enter(entry rules.Game) error {
	if entry.Events > 0 {
		return o.resume(entry.ID, true)
	}
	if err := o.claim(entry.ID, true); err != nil {
		return err
	}
	o.logStart(entry)
	return nil
}

// Resume opens a game, and takes it from any other connection. With no ID it is
// the one that was offered, or else the latest.
func (o *Open) Resume(id gamelog.ID) (err error) {
	if id == 0 {
		if id, err = o.otherGame(); err != nil {
			return err
		}
	}
	if id == o.game.ID && !o.Stored() {
		o.out.Add(event.AlreadyOnBoard, event.Board{})
		return nil
	}
	err = o.resume(id, true)
	if errors.Is(err, rules.ErrNotFound) {
		o.offered = 0
		return fmt.Errorf("you have no open game %s: type games to list yours", id)
	}
	return err
}

func (o *Open) otherGame() (id gamelog.ID, err error) {
	games, err := o.hub.Store.OpenGames(o.ctx, o.player().ID, "")
	for _, g := range games {
		if g.ID == o.offered || id == 0 && g.ID != o.game.ID {
			id = g.ID
		}
	}
	if err == nil && id == 0 {
		err = errors.New("you have no other open game")
	}
	return id, err
}

// ResumeLatest opens the player's latest game that no other connection has, of
// any mode if that is "". It always leaves a game on the board.
func (o *Open) ResumeLatest(mode gamelog.Mode) error {
	if !o.session.Stored() {
		o.deal(o.player().Size)
		return nil
	}
	games, trouble := o.hub.Store.OpenGames(o.ctx, o.player().ID, mode)
	o.offered = 0
	for _, g := range games {
		err := o.resume(g.ID, false)
		switch {
		case err == nil:
			o.tellOffer()
			return nil
		case rules.IsTrouble(err) && o.load(g) == nil:
			o.markUnsure() // the player sees their own board, and it is claimed when the store allows
			return err
		case errors.Is(err, rules.ErrHeld):
			o.offered = cmp.Or(o.offered, g.ID)
		case !errors.Is(err, rules.ErrNotFound):
			trouble = err
		}
	}
	o.tellOffer()
	o.deal(o.player().Size)
	return trouble
}

func (o *Open) tellOffer() {
	if o.offered != 0 {
		o.out.Add(event.HeldElsewhere{Game: o.offered})
	}
}
