package game

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
)

// Move clears the group at a square.
func (o *Open) Move(at engine.Square) error {
	board := o.position.Board()
	if err := o.act(gamelog.Event{Do: gamelog.Move, At: at}); err != nil {
		return err
	}
	o.hub.Config.Moved()
	o.out.Add(event.Cleared{From: board, Group: board.Group(at)}, event.Board{})
	return nil
}

// Undo takes back a move.
func (o *Open) Undo() error {
	if err := o.walk(gamelog.Event{Do: gamelog.Undo}); err != nil {
		return err
	}
	if o.game.PricedUndos() != rules.FreeUndos || o.toldOfPrice {
		return nil
	}
	if form, err := o.hub.Queries.Form(o.ctx, o.game.Player, o.game.Size); err == nil && form.Stands(o.hub.Clock.Now()) {
		o.toldOfPrice = true
		o.out.Add(event.LastFreeUndo)
	}
	return nil
}

// Redo takes back an undo.
func (o *Open) Redo() error { return o.walk(gamelog.Event{Do: gamelog.Redo}) }

func (o *Open) walk(steps ...gamelog.Event) error {
	if o.game.Rules().OneTry && !o.Paused() {
		return errNoUndo
	}
	if err := o.act(steps...); err != nil {
		return err
	}
	o.out.Add(event.Board{})
	return nil
}

// Reset is r, which each mode has its own way.
func (o *Open) Reset() error {
	if o.Paused() {
		return errPaused
	}
	return o.game.Rules().Again(o)
}

// Rewind undoes every move.
func (o *Open) Rewind() error {
	old, moves := o.game, o.position.Move()-1
	switch {
	case old.Rules().InMatch && moves == 0:
		o.out.Add(event.EntryAtStart, event.Board{})
	case !old.Rules().InMatch && old.Events+max(moves, 1) > gamelog.MaxEvents:
		// The log has no room for the undos, so the board goes on in a new one.
		if err := o.abandon(); err != nil {
			return err
		}
		o.begin(rules.Game{Mode: old.Mode, Board: old.Board, Chosen: old.Chosen, Day: old.Day})
	case moves == 0:
		o.out.Add(event.AtStart, event.Board{})
	default:
		return o.walk(slices.Repeat([]gamelog.Event{{Do: gamelog.Undo}}, moves)...)
	}
	return nil
}

// AtStake reports whether r, or choosing a size, would abandon a game that has begun.
func (o *Open) AtStake() bool { return o.game.Rules().Abandons && o.Stored() }

// GiveUp ends the game as it stands, and leaves it on the board.
func (o *Open) GiveUp() error { return o.act(gamelog.Event{Do: gamelog.Abandon}) }

// abandon is GiveUp for a game that may not have begun.
func (o *Open) abandon() error {
	if !o.Stored() && !o.unsure {
		return nil
	}
	if err := o.GiveUp(); err != nil {
		return err
	}
	o.out.Add(event.Abandoned{Game: o.game})
	return nil
}

// act is the one way in which a game changes: the engine checks the events, the
// store commits them, and only then are they adopted.
func (o *Open) act(events ...gamelog.Event) error {
	if o.Paused() {
		return errPaused
	}
	if o.unsure {
		changed, err := o.reconcile()
		if err != nil {
			return err
		}
		if changed {
			return ErrBoardChanged
		}
	}
	now := o.now()
	game, position, events, err := o.try(now, events)
	if err != nil {
		return err
	}
	game, err = o.commit(now, game, events)
	if err != nil {
		return o.notSaved(err)
	}
	o.dropHint()
	o.game, o.position = game, position
	logEvents(o.session.Log(), game, events)
	if game.State != gamelog.Abandoned {
		o.searchPar()
	}
	return nil
}

// now is the time that events are stamped with. A match keeps the database's.
func (o *Open) now() time.Time {
	if o.game.Rules().InMatch {
		return o.hub.Matches.Now()
	}
	return o.hub.Clock.Now()
}

// try returns the game as it would be after events, which it stamps with the
// time and the score, adding an end if they leave no move or lose a puzzle.
func (o *Open) try(now time.Time, events []gamelog.Event) (rules.Game, gamelog.Position, []gamelog.Event, error) {
	game, position := o.game, o.position
	if game.Events+len(events) > gamelog.MaxEvents && events[0].Do != gamelog.Abandon {
		return game, position, nil, fmt.Errorf("this game has reached the limit of %d events: r starts again, and x exits", gamelog.MaxEvents)
	}
	if now.After(game.Played) { // a log's times never go back, though a clock may
		game.Played = now
	}
	for i := 0; i < len(events); i++ {
		var err error
		position, err = position.Do(events[i].Do, events[i].At)
		if err != nil {
			return game, position, nil, err
		}
		events[i].Elapsed, events[i].Cleared = game.Played.Sub(game.Started), position.Cleared()
		switch {
		case position.State != gamelog.Playing:
		case position.Finished():
			events = append(events, gamelog.Event{Do: gamelog.Finish})
			game.Finished = game.Played
		case game.Rules().OneTry && puzzle.Lost(position.Board()):
			events = append(events, gamelog.Event{Do: gamelog.Abandon})
		}
	}
	return game.At(position), position, events, nil
}

// Enrol stores a newcomer, who may have lost their name meanwhile.
func (o *Open) Enrol() error {
	shown := o.player().Name
	err := o.session.Enrol(o.ctx)
	if name := o.player().Name; name != shown {
		o.out.Add(event.NameTaken{Was: shown, Now: name})
	}
	return err
}

func (o *Open) commit(now time.Time, game rules.Game, events []gamelog.Event) (rules.Game, error) {
	if err := o.Enrol(); err != nil {
		return game, err
	}
	game.Player, game.Name = o.player().ID, o.player().Name
	if err := o.markIfLate(&game, now); err != nil {
		return game, err
	}
	o.noteBefore(game)
	err := o.hub.Node.Append(o.presence.Current(), game, events)
	for errors.Is(err, rules.ErrIDTaken) && !o.Stored() {
		game.ID = gamelog.NewID()
		err = o.hub.Node.Append(o.presence.Current(), game, events)
	}
	if err != nil || o.Stored() {
		return game, err
	}
	o.presence.Holds(game.ID)
	o.logStart(game)
	if o.earlier != nil {
		_ = o.hub.Store.SetEarlier(game.ID, o.earlier.Game.ID) // only a resumed game would miss it
	}
	if game.Counted { // unless another connection has got in first, which the store decides
		stored, err := o.hub.Store.Game(o.ctx, game.ID)
		game.Counted = err != nil || stored.Counted
	}
	return game, nil
}

func (o *Open) logStart(g rules.Game) {
	o.session.Log().Info("game started", "game", g.ID, "player", g.Name, "mode", g.Mode, "size", g.Size)
}

func logEvents(logger *slog.Logger, g rules.Game, events []gamelog.Event) {
	for _, e := range events {
		switch {
		case e.Do == gamelog.Finish || e.Do == gamelog.Abandon:
			logger.Info("game ended", "game", g.ID, "player", g.Name, "state", g.State, "size", g.Size, "cleared", g.Cleared)
		case !logger.Enabled(context.Background(), slog.LevelDebug): // spare each move the arguments below
		case e.Do == gamelog.Move:
			logger.Debug("move", "game", g.ID, "at", e.At, "cleared", e.Cleared)
		default:
			logger.Debug(string(e.Do), "game", g.ID, "cleared", e.Cleared)
		}
	}
}
