package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"charm.land/log/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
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

	earlier *earlier
	pace    Pace
	before  query.Before // its last move
}

// stored reports whether the store has the game. An entry is there before its first event.
func (o *openGame) stored() bool { return o.game.Events > 0 || o.isEntry() }

// isEntry reports whether the game is the player's entry in a match.
func (o *openGame) isEntry() bool { return o.game.Mode == gamelog.Match }

func (o *openGame) dropHint() {
	if o.cancelHint != nil {
		o.cancelHint()
	}
}

// leave drops the solver's work, but for the par of a finished game.
func (o *openGame) leave() {
	o.dropHint()
	o.earlier.stop()
	if o.par != nil && o.game.State != gamelog.Finished {
		o.par.cancel()
	}
}

func move(ctx context.Context, v *Visit, at engine.Square) Reply {
	board := v.open.position.Board()
	reply := v.act(ctx, gamelog.Event{Do: gamelog.Move, At: at})
	if reply.Err == nil {
		reply.Cleared = &Clearing{board, board.Group(at)}
		v.hub.Config.Moved()
	}
	return reply
}

func undo(ctx context.Context, v *Visit, _ string) Reply {
	return v.act(ctx, gamelog.Event{Do: gamelog.Undo})
}

func redo(ctx context.Context, v *Visit, _ string) Reply {
	return v.act(ctx, gamelog.Event{Do: gamelog.Redo})
}

func reset(ctx context.Context, v *Visit, _ string) Reply {
	old, moves := v.open.game, v.open.position.Move()-1
	switch {
	case old.Rules().Redeals:
		return redeal(ctx, v)
	case v.open.isEntry() && moves == 0:
		return Reply{Board: true}.after("This game is at its start.")
	case !v.open.isEntry() && old.Events+max(moves, 1) > gamelog.MaxEvents:
		// The log has no room for the undos, so the board goes on in a new one.
		return v.abandonFor(ctx, func() Reply {
			return v.begin(rules.Game{Mode: old.Mode, Board: old.Board, Chosen: old.Chosen, Day: old.Day})
		})
	case moves == 0:
		return Reply{Board: true}.after("This game is at its start. Type ladder to leave it.")
	}
	return v.act(ctx, slices.Repeat([]gamelog.Event{{Do: gamelog.Undo}}, moves)...)
}

// abandonFor ends the open game, if it has begun, and then goes on to the next.
// On the full screen it asks first.
func (v *Visit) abandonFor(ctx context.Context, next func() Reply) Reply {
	game := v.open.game
	if !v.open.stored() && !v.open.unsure {
		return next()
	}
	if !v.asksFirst || !v.open.stored() {
		return abandon(ctx, v, next)
	}
	prompt := fmt.Sprintf("Abandon game %s at %d of %d? (y/n) --> ", game.ID, game.Cleared, game.Squares)
	v.question = &Question{Prompt: prompt, answer: func(ctx context.Context, answer string) Reply {
		if v.open.game.ID != game.ID {
			return Reply{Err: errBoardChanged}
		}
		if !IsYes(answer) {
			return say("The game goes on.")
		}
		return abandon(ctx, v, next)
	}}
	if game.CouldRank() {
		return say("An abandoned game counts towards your form as it stands.")
	}
	return Reply{}
}

func abandon(ctx context.Context, v *Visit, next func() Reply) Reply {
	reply := v.act(ctx, gamelog.Event{Do: gamelog.Abandon})
	if reply.Err != nil {
		return reply
	}
	game := v.open.game
	return next().after(fmt.Sprintf("Abandoned game %s, with %d of %d cleared.", game.ID, game.Cleared, game.Squares))
}

// act is the one way in which a game changes: the engine checks the events, the
// store commits them, and only then does the visit adopt them.
func (v *Visit) act(ctx context.Context, events ...gamelog.Event) Reply {
	if v.open.unsure {
		reply := v.reconcile(ctx)
		if reply.Err == nil && reply.Board {
			reply.Err = errBoardChanged
		}
		if reply.Err != nil {
			return reply
		}
	}
	now := gameTime(v)
	game, position, events, err := v.open.try(now, events)
	if err != nil {
		return Reply{Err: err}
	}
	news, err := v.enrol(ctx)
	if err == nil && v.open.overdue(now) {
		game, news, err = markLate(v, game, news)
	}
	if err == nil {
		noteBefore(ctx, v, game)
		game, err = v.commit(ctx, game, events)
	}
	if err != nil {
		return v.notSaved(ctx, err).after(news...)
	}
	v.open.dropHint()
	v.open.game, v.open.position = game, position
	logEvents(v.session.Log(), game, events)
	if game.State == gamelog.Abandoned {
		return Reply{}
	}
	v.searchPar()
	if game.State == gamelog.Finished {
		return finish(ctx, v).after(news...)
	}
	return Reply{Board: events[0].Do != gamelog.Hint, Text: news}
}

// enrol stores a newcomer, and tells them if that has changed their name.
func (v *Visit) enrol(ctx context.Context) (news []string, err error) {
	shown := v.player().Name
	err = v.session.Enrol(ctx)
	name := v.player().Name
	if name != shown {
		news = []string{fmt.Sprintf("Someone has just taken the name %s, so you are %s. Type name to choose another.", shown, name)}
	}
	return news, err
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
		position, err = position.Do(events[i].Do, events[i].At)
		if err != nil {
			return game, position, nil, err
		}
		events[i].Elapsed, events[i].Cleared = game.Played.Sub(game.Started), position.Cleared()
		if position.State == gamelog.Playing && position.Finished() {
			events = append(events, gamelog.Event{Do: gamelog.Finish})
			game.Finished = game.Played
		}
	}
	return game.At(position), position, events, nil
}

func (v *Visit) commit(ctx context.Context, game rules.Game, events []gamelog.Event) (rules.Game, error) {
	game.Player, game.Name = v.player().ID, v.player().Name
	err := v.hub.Node.Append(v.link.current(), game, events)
	for errors.Is(err, rules.ErrIDTaken) && !v.open.stored() {
		game.ID = gamelog.NewID()
		err = v.hub.Node.Append(v.link.current(), game, events)
	}
	if err != nil || v.open.stored() {
		return game, err
	}
	v.link.holds(game.ID)
	v.session.Log().Info("game started", "game", game.ID, "player", game.Name, "mode", game.Mode, "size", game.Size)
	if v.open.earlier != nil {
		_ = v.hub.Store.SetEarlier(game.ID, v.open.earlier.game.ID) // only a resumed game would miss it
	}
	if game.Counted { // unless another connection has got in first, which the store decides
		stored, err := v.hub.Store.Game(ctx, game.ID)
		game.Counted = err != nil || stored.Counted
	}
	return game, nil
}

func logEvents(logger *log.Logger, g rules.Game, events []gamelog.Event) {
	for _, e := range events {
		switch {
		case e.Do == gamelog.Finish || e.Do == gamelog.Abandon:
			logger.Info("game ended", "game", g.ID, "player", g.Name, "state", g.State, "size", g.Size, "cleared", g.Cleared)
		case logger.GetLevel() > log.DebugLevel: // spare each move the arguments below
		case e.Do == gamelog.Move:
			logger.Debug("move", "game", g.ID, "at", e.At, "cleared", e.Cleared)
		default:
			logger.Debug(e.Do, "game", g.ID, "cleared", e.Cleared)
		}
	}
}
