package play

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// matchNews acts on what has happened in the visit's match, and reports whether
// anything has that the player should hear of.
func matchNews(ctx context.Context, v *Visit) (reply Reply, happened bool) {
	s := &v.seat
	if s.follower == nil {
		return Reply{}, false
	}
	before := s.heard
	now, deleted := s.follower.Results()
	if !deleted && now.Now.Before(before.Now) {
		return Reply{}, false // the player has been shown a later reading
	}
	s.heard = now
	switch {
	case deleted:
		reply = matchDeleted(ctx, v)
	case s.stage == waiting:
		reply = lobbyNews(ctx, v, before, now)
	case s.stage == playing && now.State() == rules.MatchClosed:
		reply = closedOnPlayer(ctx, v, now)
	case s.stage == playing:
		reply.Text = narrateRace(v, before, now)
	default:
		reply = laterNews(v, before, now)
	}
	return reply, reply.Err != nil || reply.Board || reply.Show != nil || len(reply.Text)+len(reply.Then) > 0
}

func matchDeleted(ctx context.Context, v *Visit) Reply {
	was, name := v.seat.stage, v.seat.heard.Match.Name()
	standUp(v)
	news := fmt.Sprintf("An admin, a teacher or its owner has deleted %s.", name)
	switch was {
	case playing:
		v.seat.cutOff = errors.New("the match had been deleted, so that was not played")
		return v.resumeLatest(ctx, gamelog.Ladder).after(news)
	case waiting:
		return Reply{Board: true}.after(news)
	}
	return Reply{}
}

func lobbyNews(ctx context.Context, v *Visit, before, now rules.Results) Reply {
	m := match.Listed{Match: now.Match, Now: now.Now}
	switch now.State() {
	case rules.MatchWaiting:
		return Reply{Text: narrateLobby(v, before, now)}
	case rules.MatchClosed:
		standUp(v)
		return Reply{Board: true}.after(wording.MatchLine(m.Match, m.Now))
	}
	reply := enter(ctx, v, m)
	switch {
	case reply.Err == nil:
	case reply.Unsaved && before.State() == rules.MatchOpen:
		v.link.recheck() // the player has been told already
		return Reply{}
	case reply.Unsaved:
		v.link.recheck() // which wakes the visit, to try again
	default:
		standUp(v)
		reply.Board = true
	}
	return reply
}

func closedOnPlayer(ctx context.Context, v *Visit, results rules.Results) Reply {
	s := &v.seat
	s.stage, s.behind, s.cutOff = done, 0, errTooLate
	s.follower.Rest()
	return showStandings(v, results, backToLadder(ctx, v, "The match has closed, and your game ends here."))
}

// laterNews is for a player who has finished, and may be looking at anything.
func laterNews(v *Visit, before, now rules.Results) (reply Reply) {
	m, closed := now.Match, now.State() == rules.MatchClosed
	justClosed := closed && before.State() != rules.MatchClosed
	switch {
	case m.Rematch != before.Match.Rematch && m.Rematch != 0:
		reply.Text, reply.NamesWord = []string{wording.RematchOffer(m.Rematch)}, true
	case justClosed && v.narration.On:
		reply.Text = narrateStandings(v, now)
	case justClosed && v.seat.onScreen:
		reply.Text = []string{"The match has closed."} // in place of anything that was true only while it was open
	case justClosed:
		reply.NamesWord = true
		reply.Text = []string{fmt.Sprintf("%s is over. %s", wording.MatchTitle(m), wording.MatchVerdict(now, v.player().ID)), "Type standings to see the results."}
	case !closed:
		reply.Text = narrateRace(v, before, now)
	}
	if closed && (m.Kind != rules.Race || m.Rematch != 0 || now.Now.Sub(m.Closes) > followAfter) {
		v.seat.stopFollowing()
	}
	return reply
}
