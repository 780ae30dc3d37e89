package play

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

const publicWord = "public"

func raceWords() []string { return append(rules.LadderSizeNames(), publicWord) }

// matchSize reads a size that defaults to the player's step on the ladder.
func matchSize(v *Visit, arg string) (engine.Size, error) {
	if arg == "" {
		return v.player().Size, nil
	}
	return rules.ParseLadderSize(arg)
}

func race(ctx context.Context, v *Visit, arg string) Reply {
	args := strings.Fields(strings.ToLower(arg))
	public := slices.Contains(args, publicWord)
	size, err := matchSize(v, strings.Join(slices.DeleteFunc(args, func(word string) bool { return word == publicWord }), " "))
	if err != nil {
		return Reply{Err: err}
	}
	return makeMatch(ctx, v, match.Plan{Kind: rules.Race, Size: size, Public: public})
}

func challenge(ctx context.Context, v *Visit, arg string) Reply {
	size, err := matchSize(v, arg)
	if err != nil {
		return Reply{Err: err}
	}
	return makeMatch(ctx, v, match.Plan{Kind: rules.Challenge, Size: size})
}

func rematch(ctx context.Context, v *Visit, _ string) Reply {
	if v.seat.stage == waiting {
		return refuse("you are already in the lobby of %s", v.seat.heard.Match.Name())
	}
	plan, err := v.hub.Matches.Rematch(ctx, v.session.Self(), v.seat.code)
	if err != nil {
		return v.failed(err)
	}
	next, err := v.hub.Matches.Invite(ctx, v.session.Self(), plan.Follows)
	if err == nil && next.Code != plan.Follows { // somebody has asked already, and no board need be dealt
		return accept(ctx, v, next)
	}
	return makeMatch(ctx, v, plan)
}

// makeMatch stores a newcomer first, since a match needs an owner.
func makeMatch(ctx context.Context, v *Visit, plan match.Plan) Reply {
	news, err := v.enrol(ctx)
	if err != nil {
		return v.failed(err)
	}
	v.link.announce()
	if plan.Kind == rules.Race {
		plan.Lobby = v.link.current().ID
	}
	viewer := v.session.Self()
	create := func(ctx context.Context) (match.Listed, error) { return v.hub.Matches.Create(ctx, viewer, plan) }
	return blocking(v, create, func(ctx context.Context, m match.Listed) Reply {
		return accept(ctx, v, match.Invitation{Listed: m}).after(news...)
	})
}

func startMatch(ctx context.Context, v *Visit, _ string) Reply {
	if v.seat.stage != waiting {
		return refuse("you are not in a lobby: type race to open one")
	}
	if _, err := v.hub.Matches.Start(ctx, v.session.Self(), v.seat.code); err != nil {
		return v.failed(err)
	}
	v.seat.started = true
	return Reply{}
}

// leaveMatch gives up a race, so that the others need not wait. Any other entry
// stays open.
func leaveMatch(ctx context.Context, v *Visit, _ string) Reply {
	s := &v.seat
	switch {
	case s.stage == waiting:
		name := s.heard.Match.Name()
		standUp(v)
		return Reply{Board: true}.after(fmt.Sprintf("You have left the lobby of %s.", name))
	case s.stage != playing:
		return refuse("you are not in a match: type x to leave the game")
	case s.heard.Match.Kind != rules.Race:
		return v.resumeLatest(ctx, gamelog.Ladder)
	}
	reply := v.act(ctx, gamelog.Event{Do: gamelog.Abandon})
	if reply.Err != nil {
		return reply
	}
	results := beDone(v, v.open.game)
	return showStandings(v, results, backToLadder(ctx, v, "You have left the race. Your score stands."))
}

// unlessCompeting keeps a player from practising the board of a match that they are in.
func unlessCompeting(choose func(context.Context, *Visit, string) Reply) func(context.Context, *Visit, string) Reply {
	return func(ctx context.Context, v *Visit, code string) Reply {
		board, err := engine.ParseBoard(code)
		if err == nil && v.session.Stored() {
			if err := v.hub.Matches.CheckPractice(ctx, v.player().ID, board); err != nil {
				return v.failed(err)
			}
		}
		return choose(ctx, v, code)
	}
}

func standings(ctx context.Context, v *Visit, _ string) Reply {
	if v.seat.stage == noSeat {
		return refuse("you are not in a match: type matches to list yours, or join and a code")
	}
	results, err := v.hub.Matches.Show(ctx, v.session.Self(), v.seat.code)
	switch {
	case err != nil:
		return v.failed(err)
	case v.seat.stage == waiting:
		v.seat.heard = results
		return showLobby(v, match.Listed{Match: results.Match, Now: results.Now})
	}
	return showStandings(v, results, Reply{})
}

// mostListed is how many matches line mode lists.
const mostListed = 20

func listMatches(ctx context.Context, v *Visit, _ string) Reply {
	matches, now, err := v.hub.Matches.Directory(ctx, v.session.Self())
	switch {
	case err != nil:
		return v.failed(err)
	case !v.narration.On:
		return Reply{Show: MatchesScreen{Matches: matches, Now: now}}
	case len(matches) == 0:
		return say(wording.NoMatches)
	}
	lines := wording.Matches(matches[:min(len(matches), mostListed)], now).Lines(v.narration.Output)
	return Reply{Text: append(lines, "Type join and a code to enter one, or to see its results.")}
}
