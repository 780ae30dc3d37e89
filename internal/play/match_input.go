package play

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// gameTime is the time that the open game's events are stamped with.
func gameTime(v *Visit) time.Time {
	if v.open.isEntry() {
		return v.hub.Matches.Now()
	}
	return v.hub.Clock.Now()
}

// backToLadder says why an entry has ended, and then what is on the board instead.
func backToLadder(ctx context.Context, v *Visit, why ...string) Reply {
	reply := v.resumeLatest(ctx, gamelog.Ladder)
	reply.Text, reply.Then = why, reply.Text
	return reply
}

var errTooLate = errors.New("the match had closed, so that was not played")

// Overtaken returns the refusal for an input that news of another board has overtaken.
func (v *Visit) Overtaken() error {
	reason := cmp.Or(v.seat.cutOff, errBoardChanged)
	v.seat.cutOff = nil
	return reason
}

// refuseLate answers an input that reached the store after the match had closed.
func refuseLate(ctx context.Context, v *Visit) Reply {
	results, err := v.hub.Matches.Show(ctx, v.session.Self(), v.seat.code)
	if err == nil && results.State() != rules.MatchClosed {
		return Reply{Err: errTooLate} // in its last moment: the news follows
	}
	reply := backToLadder(ctx, v)
	reply.Err = errTooLate
	if err != nil || v.seat.stage != playing {
		standUp(v)
		return reply
	}
	v.seat.stage, v.seat.behind, v.seat.heard = done, 0, results
	v.seat.follower.Rest()
	return showStandings(v, results, reply)
}

// holdForMatch answers the input that a match does not let through.
func holdForMatch(ctx context.Context, v *Visit, line string) (reply Reply, held bool) {
	s := &v.seat
	if s.stage == noSeat && s.cutOff == nil {
		return Reply{}, false
	}
	cutOff := s.cutOff
	s.cutOff = nil
	_, isMove := ParseMove(line)
	word := ""
	if !isMove && trim(line) != "" {
		known, _, err := parseWord(trim(line))
		if err == nil {
			word = known.Names[len(known.Names)-1]
		}
	}
	touchesBoard := isMove || word == "undo" || word == "redo" || word == "reset" || word == "hint"
	switch {
	case cutOff != nil && touchesBoard:
		return Reply{Err: cutOff}, true
	case s.stage == waiting && touchesBoard:
		return refuse("%s has not opened, so there is no board yet: wait, or type leave", s.heard.Match.Name()), true
	case s.stage == waiting && word == "ladder":
		return leaveMatch(ctx, v, ""), true
	}
	return Reply{}, false
}

// lobbyPrompt takes the place of the game's prompt, since there is no move to ask for.
func lobbyPrompt(v *Visit) string {
	if v.seat.mayStart() {
		return "Type start, or leave --> "
	}
	return "Wait for the start, or type leave --> "
}
