package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// begin puts a new game on the board. It is stored with its first event.
func (v *Visit) begin(g rules.Game) Reply {
	// Watchers are left a game that has ended, until the next one is stored.
	if v.open.game.State == gamelog.Playing {
		v.link.presence.Game = 0
	}
	g.ID, g.Started = gamelog.NewID(), v.hub.Clock.Now()
	g.Played = g.Started
	v.place(g, gamelog.Start(g.Board))
	return Reply{Board: true}
}

func (v *Visit) place(g rules.Game, position gamelog.Position) {
	v.open.leave()
	v.open = openGame{game: g.At(position), position: position}
	if g.Rules().ShowsPar {
		v.searchPar()
	}
	noteDailySeen(v)
}

// load puts a stored game on the board, undo list and all, by replaying its log.
func (v *Visit) load(ctx context.Context, g rules.Game) error {
	log, err := v.hub.Store.Log(ctx, g)
	if err != nil {
		return err
	}
	position, err := log.Last()
	if err != nil || position.Events != g.Events {
		v.session.Log().Error("a stored game is damaged", "game", g.ID, "err", err)
		return fmt.Errorf("the log of game %s is damaged: ask an admin to run verify", g.ID)
	}
	v.place(g, position)
	v.link.holds(g.ID)
	resumeAgainst(ctx, v)
	return nil
}

// resume opens one of the player's stored games. force takes it from another connection.
func (v *Visit) resume(ctx context.Context, id gamelog.ID, force bool) Reply {
	game, err := v.hub.Node.Claim(v.link.current(), id, force)
	if err != nil {
		return v.failed(err)
	}
	if err := v.load(ctx, game); err != nil {
		v.hub.Node.Announce(v.link.current()) // which lets go of the claim
		return v.failed(err)
	}
	if v.offered == id {
		v.offered = 0
	}
	return Reply{Board: true}.after(fmt.Sprintf("Resumed game %s at move %d.", id, v.open.position.Move()))
}

// resumeLatest always leaves a game on the board. An empty mode means any.
func (v *Visit) resumeLatest(ctx context.Context, mode gamelog.Mode) Reply {
	if !v.session.Stored() {
		return v.deal(ctx, v.player().Size)
	}
	games, err := v.hub.Store.OpenGames(ctx, v.player().ID, mode)
	v.offered = 0
	var offer []string
	for _, g := range games {
		reply := v.resume(ctx, g.ID, false)
		switch {
		case rules.IsTrouble(reply.Err) && v.load(ctx, g) == nil:
			// The player sees their own board, and it is claimed when the store allows.
			markUnsure(v)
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
	reply := v.deal(ctx, v.player().Size).after(offer...)
	reply.Err = cmp.Or(err, reply.Err)
	return reply
}

func chooseOpen(ctx context.Context, v *Visit, arg string) Reply {
	id, err := gameToResume(ctx, v, arg)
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

func gameToResume(ctx context.Context, v *Visit, arg string) (gamelog.ID, error) {
	if arg != "" {
		return gamelog.ParseID(arg)
	}
	games, err := v.hub.Store.OpenGames(ctx, v.player().ID, "")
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
