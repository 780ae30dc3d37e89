package play

import (
	"context"
	"errors"
	"fmt"

	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// An arrival is the player whom the visit has greeted.
type arrival struct {
	player         rules.PlayerID
	enteredAsGuest bool
}

// StartWith has Start go on as if a line had been typed.
func (v *Visit) StartWith(line string) {
	v.firstWord = func(ctx context.Context) Reply { return obey(ctx, v, line) }
}

// arrive comes after a player's first game is on the board, at the start and after a login.
func arrive(ctx context.Context, v *Visit, reply Reply) Reply {
	before := v.arrival
	v.arrival = arrival{player: v.player().ID}
	if before.enteredAsGuest && v.session.Method() != rules.AsGuest {
		if err := v.hub.Matches.SignedIn(before.player, v.player().ID); err != nil {
			v.session.Log().Error("a guest's matches were not passed on", "player", v.player().Name, "err", err)
		}
	}
	if v.firstWord == nil {
		return greet(ctx, v, reply)
	}
	// The word's answer takes the place of the greeting, whose news keeps for the next visit.
	answer := v.firstWord(ctx)
	if !errors.Is(answer.Err, match.ErrClassOnly) { // a student who arrives as a guest joins once they have signed in
		v.firstWord = nil
	}
	if before.player != 0 && len(reply.Text) > 0 { // who has signed in, but not which game that resumed
		answer = answer.after(reply.Text[0])
	}
	answer.Board = answer.Board || !v.InLobby() // the latest game, if the word has opened no other
	return answer
}

// mostInvitations is how many matches a player is told of as they sign in.
const mostInvitations = 3

// greet adds what has happened in a player's matches since they were last here.
func greet(ctx context.Context, v *Visit, reply Reply) Reply {
	if !v.session.Stored() {
		return reply
	}
	news := v.hub.Matches.News(ctx, v.session.Self())
	reply.Text = append(reply.Text, wording.ChallengeNews(news.Challenges)...)
	for i, m := range news.Awaiting {
		if i == mostInvitations {
			reply.Text = append(reply.Text, fmt.Sprintf("Type matches to see %d more.", len(news.Awaiting)-i))
			break
		}
		reply.Text = append(reply.Text, wording.Invitation(m, news.Now))
	}
	return reply
}
