package play

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// Start puts the player's latest game on the board, or a new one.
func (v *Visit) Start(ctx context.Context) Reply {
	if v.player.Banned {
		return Reply{Err: ErrBanned, Exit: true}
	}
	v.Attend()
	return v.resumeLatest(ctx, "")
}

// begin puts a new game on the board. It is stored with its first event.
func (v *Visit) begin(g rules.Game) Reply {
	// Watchers are left a game that has ended, until the next one is stored.
	if v.here.Game != 0 && v.open.game.State == gamelog.Playing {
		v.here.Game = 0
		v.announce()
	}
	g.ID, g.Started = gamelog.NewID(), v.hub.Now()
	g.Played = g.Started
	v.place(g, gamelog.Start(g.Board))
	return Reply{Board: true}
}

func (v *Visit) deal(size engine.Size) Reply {
	return v.begin(rules.Game{Mode: gamelog.Ladder, Board: v.hub.config.Deal(size)})
}

func (v *Visit) place(g rules.Game, position gamelog.Position) {
	v.open.leave()
	v.open = openGame{game: g.At(position), position: position}
	if g.Mode == gamelog.Practice {
		v.searchPar()
	}
}

// load puts a stored game on the board, undo list and all, by replaying its log.
func (v *Visit) load(ctx context.Context, g rules.Game) error {
	log, err := v.hub.store.Log(ctx, g)
	if err != nil {
		return err
	}
	position, err := log.Last()
	if err != nil || position.Events != g.Events {
		v.log.Error("a stored game is damaged", "game", g.ID, "err", err)
		return fmt.Errorf("the log of game %s is damaged: ask an admin to run verify", g.ID)
	}
	v.place(g, position)
	v.here.Game = g.ID
	return nil
}

func (v *Visit) resume(ctx context.Context, id gamelog.ID, force bool) Reply {
	game, err := v.hub.node.Claim(v.presence(), id, force)
	if err != nil {
		return v.failed(err)
	}
	if err := v.load(ctx, game); err != nil {
		v.announce() // which lets go of the claim
		return v.failed(err)
	}
	if v.offered == id {
		v.offered = 0
	}
	return Reply{Board: true}.after(fmt.Sprintf("Resumed game %s at move %d.", id, v.open.position.Move()))
}

// resumeLatest always leaves a game on the board.
func (v *Visit) resumeLatest(ctx context.Context, mode gamelog.Mode) Reply {
	if !v.stored {
		return v.deal(v.player.Size)
	}
	games, err := v.hub.store.OpenGames(ctx, v.player.ID, mode)
	v.offered = 0
	var offer []string
	for _, g := range games {
		reply := v.resume(ctx, g.ID, false)
		_, troubled := rules.TroubleCause(reply.Err)
		switch {
		case troubled && v.load(ctx, g) == nil:
			// The player sees their own board, and it is claimed when the store allows.
			v.doubt()
			reply.Board = true
			return reply
		case reply.Err == nil:
			reply.Text = append(reply.Text, offer...)
			return reply
		case errors.Is(reply.Err, rules.ErrHeld):
			if v.offered == 0 {
				v.offered = g.ID
				offer = []string{fmt.Sprintf("Game %s is open in another connection. Type resume to take it over.", g.ID)}
			}
		case !errors.Is(reply.Err, rules.ErrNotFound):
			err = reply.Err
		}
	}
	reply := v.deal(v.player.Size).after(offer...)
	reply.Err = err
	return reply
}

func (v *Visit) chooseLadder(ctx context.Context, _ string) Reply {
	if v.open.game.Mode == gamelog.Ladder {
		if games, _ := v.hub.store.OpenGames(ctx, v.player.ID, gamelog.Ladder); len(games) == 0 || games[0].ID == v.open.game.ID {
			return say("This is your ladder game.")
		}
	}
	return v.resumeLatest(ctx, gamelog.Ladder)
}

func (v *Visit) chooseOpen(ctx context.Context, arg string) Reply {
	id, err := v.gameToResume(ctx, arg)
	switch {
	case err != nil:
		return v.failed(err)
	case id == v.open.game.ID && !v.open.stored():
		return say("That game is on the board.")
	}
	reply := v.resume(ctx, id, true)
	if errors.Is(reply.Err, rules.ErrNotFound) {
		v.offered = 0
		return refuse("you have no open game %s: type games to list yours", id)
	}
	return reply
}

func (v *Visit) gameToResume(ctx context.Context, arg string) (gamelog.ID, error) {
	if arg != "" {
		return gamelog.ParseID(arg)
	}
	games, err := v.hub.store.OpenGames(ctx, v.player.ID, "")
	var latest gamelog.ID
	for _, g := range games {
		if g.ID == v.offered || latest == 0 && g.ID != v.open.game.ID {
			latest = g.ID
		}
	}
	if err == nil && latest == 0 {
		err = errors.New("you have no other open game")
	}
	return latest, err
}

func (v *Visit) chooseSize(ctx context.Context, arg string) Reply {
	size, err := ParseLadderSize(arg)
	if err != nil {
		return Reply{Err: err}
	}
	if size.Rows > v.player.Reached.Rows {
		return refuse("you have not reached %s yet: finish a ladder game at %s to go up a size", size, v.player.Reached)
	}
	if v.stored && size != v.player.Size {
		if err := v.hub.store.SetSize(v.player.ID, size); err != nil {
			return v.failed(err)
		}
	}
	v.player.Size = size
	if v.open.game.Mode != gamelog.Ladder {
		return v.deal(size)
	}
	return v.abandonFor(ctx, func() Reply { return v.deal(size) })
}

func (v *Visit) chooseBoard(_ context.Context, code string) Reply {
	board, err := engine.ParseBoard(code)
	if err != nil {
		return Reply{Err: err}
	}
	return v.practise(board, true)
}

func (v *Visit) practise(board engine.Board, chosen bool) Reply {
	if !board.HasMove() {
		return refuse("that board has no legal move: it needs a group of %d or more", engine.MinGroup)
	}
	v.Attend()
	return v.begin(rules.Game{Mode: gamelog.Practice, Board: board, Chosen: chosen}).
		after("A practice game does not rank. Type ladder to leave it.")
}

func (v *Visit) chooseRetry(ctx context.Context, arg string) Reply {
	id, err := v.idOrLastFinished(ctx, arg)
	if err != nil {
		return v.failed(err)
	}
	return v.retry(ctx, id)
}

// Retry starts a practice game on the board of a replay.
func (v *Visit) Retry(ctx context.Context, r Record) Reply {
	if !r.Stored {
		return v.practise(r.Log.Board, true)
	}
	return v.retry(ctx, r.Log.Game)
}

func (v *Visit) retry(ctx context.Context, id gamelog.ID) Reply {
	g, err := v.Readable(ctx, id)
	switch {
	case err != nil:
		return v.failed(err)
	case g.State == gamelog.Playing:
		return refuse("game %s has not ended, so it cannot be retried yet", id)
	case g.Day >= v.hub.today():
		return refuse("today's daily cannot be retried until the day ends")
	}
	// A typed board stays chosen, or a retry would give hints on any board at all.
	return v.practise(g.Board, g.Chosen)
}

// idOrLastFinished reads an ID that defaults to the player's last finished game.
func (v *Visit) idOrLastFinished(ctx context.Context, arg string) (gamelog.ID, error) {
	if arg != "" {
		return gamelog.ParseID(arg)
	} else if v.last != nil {
		return v.last.Game.ID, nil
	}
	games, err := v.hub.store.Games(ctx, v.viewer(), v.hub.today(), rules.GameFilter{Player: v.player.ID, State: gamelog.Finished}, 1)
	if err != nil {
		return 0, err
	} else if len(games) == 0 {
		return 0, errors.New("you have not finished a game yet: finish one, or give a game's ID")
	}
	return games[0].ID, nil
}
