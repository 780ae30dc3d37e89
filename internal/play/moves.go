package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// An openGame is the game on a visit's board.
type openGame struct {
	game     rules.Game
	position gamelog.Position
	// unsure is set after a failed write, which may yet have reached the disk.
	unsure bool

	warned     bool // that a hint costs the ranking
	par        *parSearch
	cancelHint context.CancelFunc
}

func (o *openGame) stored() bool { return o.game.Events > 0 }

func (o *openGame) dropHint() {
	if o.cancelHint != nil {
		o.cancelHint()
	}
}

// leave drops the solver's work, but for the par of a finished game.
func (o *openGame) leave() {
	o.dropHint()
	if o.par != nil && o.game.State != gamelog.Finished {
		o.par.cancel()
	}
}

func (v *Visit) move(ctx context.Context, at engine.Square) Reply {
	board := v.open.position.Board()
	reply := v.act(ctx, gamelog.Event{Do: gamelog.Move, At: at})
	if reply.Err == nil {
		reply.Cleared = &Clearing{board, board.Group(at)}
		v.hub.config.Moved()
	}
	return reply
}

func (v *Visit) undo(ctx context.Context, _ string) Reply {
	return v.act(ctx, gamelog.Event{Do: gamelog.Undo})
}

func (v *Visit) redo(ctx context.Context, _ string) Reply {
	return v.act(ctx, gamelog.Event{Do: gamelog.Redo})
}

func (v *Visit) reset(ctx context.Context, _ string) Reply {
	old, moves := v.open.game, v.open.position.Move()-1
	switch {
	case old.Mode == gamelog.Ladder:
		return v.abandonFor(ctx, func() Reply { return v.deal(old.Size) })
	case old.Events+max(moves, 1) > gamelog.MaxEvents:
		// The log has no room for the undos, so the board goes on in a new one.
		return v.abandonFor(ctx, func() Reply {
			return v.begin(rules.Game{Mode: old.Mode, Board: old.Board, Chosen: old.Chosen, Day: old.Day})
		})
	case moves == 0:
		return Reply{Board: true}.after("This game is at its start. Type ladder to leave it.")
	}
	return v.act(ctx, slices.Repeat([]gamelog.Event{{Do: gamelog.Undo}}, moves)...)
}

func (v *Visit) abandonFor(ctx context.Context, next func() Reply) Reply {
	if v.open.stored() || v.open.unsure {
		if reply := v.act(ctx, gamelog.Event{Do: gamelog.Abandon}); reply.Err != nil {
			return reply
		}
	}
	return next()
}

// act is the one way in which a game changes: the engine checks the events, the
// store commits them, and only then does the visit adopt them.
func (v *Visit) act(ctx context.Context, events ...gamelog.Event) Reply {
	if v.open.unsure {
		if reply := v.recover(ctx); reply.Err != nil {
			return reply
		} else if reply.Board {
			reply.Err = ErrBoardChanged
			return reply
		}
	}
	game, position, events, err := v.open.try(v.hub.Now(), events)
	if err != nil {
		return Reply{Err: err}
	}
	welcome, err := v.enrol(ctx)
	if err == nil {
		game, err = v.commit(ctx, game, events)
	}
	if err != nil {
		return v.notSaved(ctx, err).after(welcome...)
	}
	v.open.dropHint()
	v.open.game, v.open.position = game, position
	v.logEvents(events)
	if game.State == gamelog.Abandoned {
		return Reply{}
	}
	v.searchPar()
	reply := Reply{Board: events[0].Do != gamelog.Hint}
	if game.State == gamelog.Finished {
		reply = v.finish(ctx)
	}
	return reply.after(append(welcome, v.showCodeOnce()...)...)
}

// try returns the game as it would be after events, which it stamps with the
// time and the score, adding a finish if they leave no move.
func (o *openGame) try(now time.Time, events []gamelog.Event) (rules.Game, gamelog.Position, []gamelog.Event, error) {
	game, position := o.game, o.position
	if game.Events+len(events) > gamelog.MaxEvents && events[0].Do != gamelog.Abandon {
		return game, position, nil, fmt.Errorf("this game has reached the limit of %d events: r starts again, and x exits", gamelog.MaxEvents)
	}
	if now.After(game.Played) { // a log's times never go back, though a clock may
		game.Played = now
	}
	for i := 0; i < len(events); i++ {
		var err error
		if position, err = position.Do(events[i].Do, events[i].At); err != nil {
			return game, position, nil, err
		}
		events[i].Elapsed, events[i].Cleared = game.Played.Sub(game.Started), position.Cleared()
		if position.State == gamelog.Playing && position.Finished() {
			events, game.Finished = append(events, gamelog.Event{Do: gamelog.Finish}), game.Played
		}
	}
	return game.At(position), position, events, nil
}

func (v *Visit) commit(ctx context.Context, game rules.Game, events []gamelog.Event) (rules.Game, error) {
	game.Player, game.Name = v.player.ID, v.player.Name
	err := v.hub.node.Append(v.presence(), game, events)
	for errors.Is(err, rules.ErrIDTaken) && !v.open.stored() {
		game.ID = gamelog.NewID()
		err = v.hub.node.Append(v.presence(), game, events)
	}
	if err != nil || v.open.stored() {
		return game, err
	}
	v.here.Game = game.ID
	v.log.Info("game started", "game", game.ID, "player", game.Name, "mode", game.Mode, "size", game.Size)
	if game.Mode == gamelog.Daily { // the store decides which game counts
		if stored, err := v.hub.store.Game(ctx, game.ID); err == nil {
			game.Counted = stored.Counted
		}
	}
	return game, nil
}

func (v *Visit) logEvents(events []gamelog.Event) {
	g := &v.open.game
	for _, e := range events {
		switch e.Do {
		case gamelog.Finish, gamelog.Abandon:
			v.log.Info("game ended", "game", g.ID, "player", g.Name, "state", g.State, "size", g.Size, "cleared", g.Cleared)
		case gamelog.Move:
			v.log.Debug("move", "game", g.ID, "at", e.At, "cleared", e.Cleared)
		default:
			v.log.Debug(e.Do, "game", g.ID, "cleared", e.Cleared)
		}
	}
}
