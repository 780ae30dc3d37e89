package play

import (
	"context"
	"errors"
	"slices"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

func join(ctx context.Context, v *Visit, arg string) Reply {
	code, err := rules.ParseMatchCode(arg)
	if err != nil {
		return Reply{Err: err}
	}
	invitation, err := v.hub.Matches.Invite(ctx, v.session.Self(), code)
	switch {
	case errors.Is(err, match.ErrNoMatch) && !errors.Is(err, match.ErrClassOnly):
		pause := func(ctx context.Context) (struct{}, error) {
			v.session.SlowDown(ctx)
			return struct{}{}, err
		}
		return blocking(v, pause, nil)
	case err != nil:
		return v.failed(err)
	}
	return accept(ctx, v, invitation)
}

// accept goes wherever an invitation leads: to the lobby, the board or the results.
func accept(ctx context.Context, v *Visit, to match.Invitation) Reply {
	over := to.Entered() && to.Entry.State != gamelog.Playing
	if over || to.State() == rules.MatchClosed {
		return lookBack(ctx, v, to)
	}
	if to.Entered() && to.Entry.ID == v.open.game.ID {
		return Reply{Board: true}.after("This is your entry.")
	}
	newGuest := !v.session.Stored() && v.session.Method() == rules.AsGuest
	news, err := v.enrol(ctx)
	if err != nil {
		return v.failed(err)
	}
	v.link.announce()
	if to.State() != rules.MatchOpen {
		return await(ctx, v, to.Listed).after(news...)
	}
	reply := enter(ctx, v, to.Listed).after(news...)
	if reply.Err == nil && newGuest && othersPlaying(v) {
		// A guest who was cut off, and has run the same command again, cannot be told from a new one.
		reply.Text = append(reply.Text, "Were you cut off? Type login and your earlier code to get that entry back.")
	}
	return reply
}

func othersPlaying(v *Visit) bool {
	return slices.ContainsFunc(v.seat.heard.Entries, func(e rules.Entry) bool {
		return e.Status == rules.EntryPlaying && e.Player != v.player().ID
	})
}

func lookBack(ctx context.Context, v *Visit, to match.Invitation) Reply {
	results, err := v.hub.Matches.Show(ctx, v.session.Self(), to.Code)
	if err != nil {
		return v.failed(err)
	}
	var reply Reply
	if !to.Entered() {
		reply.Err = match.ClosedError(to.Listed)
	}
	if to.Opens.IsZero() {
		return reply
	}
	if v.seat.code != to.Code && (v.seat.stage == noSeat || v.seat.stage == done) {
		standUp(v)
		v.seat = seat{code: to.Code, stage: done, presence: v.link.current(), heard: results}
	}
	return showStandings(v, results, reply)
}

func await(ctx context.Context, v *Visit, m match.Listed) Reply {
	if v.open.isEntry() { // an entry cannot stay behind a lobby, where its close would go unseen
		standUp(v)
		v.resumeLatest(ctx, gamelog.Ladder)
	}
	if v.seat.code != m.Code || v.seat.stage != waiting { // joining twice must not lose the player their turn
		if err := v.hub.Matches.Await(m, v.link.current()); err != nil {
			return v.failed(err)
		}
		sitDown(ctx, v, m, waiting)
	}
	return showLobby(v, m)
}

// enter shows the board, once the store has the entry.
func enter(ctx context.Context, v *Visit, m match.Listed) Reply {
	game, err := v.hub.Matches.Enter(ctx, v.session.Self(), m.Code, v.link.current())
	if err != nil {
		return v.failed(err)
	}
	v.arrival.enteredAsGuest = v.session.Method() == rules.AsGuest
	if game.State != gamelog.Playing {
		standUp(v)
		return lookBack(ctx, v, match.Invitation{Listed: m, Entry: game})
	}
	// Whoever types a match's code again has most likely lost their other connection.
	reply := v.resume(ctx, game.ID, true)
	if reply.Err != nil {
		return reply
	}
	if game.Events == 0 {
		reply.Text = nil
		v.session.Log().Info("game started", "game", game.ID, "player", game.Name, "mode", game.Mode, "size", game.Size)
	}
	sitDown(ctx, v, m, playing)
	beginPlaying(ctx, v)
	return showBoard(v, m, reply)
}
