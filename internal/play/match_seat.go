package play

import (
	"context"
	"fmt"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// A seat is a visit's place in a match: in its lobby, at its board, or done.
// The open game stays loaded behind a lobby, and comes back after the board.
type seat struct {
	code     rules.MatchCode
	stage    stage
	follower *match.Follower // nil once there is nothing more to hear
	presence rules.Presence  // as it sat down
	// behind is the open game while waiting, and the entry while playing.
	behind gamelog.ID
	score  rules.Score

	heard    rules.Results // as far as the player has been told
	started  bool          // by this visit, which may not have heard so yet
	onScreen bool          // the standings are
	// cutOff is set when the match ends a game under the player's hands, until
	// their next input. A move that they were typing must not go to another board.
	cutOff error
}

type stage int

const (
	noSeat stage = iota
	waiting
	playing
	done
)

// A visit that is done with a match goes on hearing of it, if it closes within
// followAhead, and until followAfter past its close.
const (
	followAhead = 2 * time.Hour
	followAfter = 10 * time.Minute
)

func (s *seat) stopFollowing() {
	if s.follower != nil {
		s.follower.Close()
		s.follower = nil
	}
}

func (s *seat) mayStart() bool {
	return !s.started && s.heard.Match.Opens.IsZero() && s.heard.Match.Owner == s.presence.Player
}

// mustWait is true even for the owner of a contest, who starts that with a command.
func (s *seat) mustWait() bool {
	return s.stage == waiting && (s.heard.Match.Kind != rules.Race || !s.mayStart())
}

// sitDown leaves any other match, and follows this one.
func sitDown(ctx context.Context, v *Visit, m match.Listed, at stage) {
	if v.seat.code != m.Code {
		standUp(v)
	}
	v.seat.stopFollowing()
	follower := v.hub.Matches.Follow(ctx, m, match.Milestones, v.WakeUp)
	v.seat = seat{code: m.Code, stage: at, follower: follower, presence: v.link.current(), behind: v.open.game.ID}
	v.seat.heard, _ = follower.Results()
}

// standUp gives up the seat. An entry stays open, to come back to.
func standUp(v *Visit) {
	if v.seat.stage == waiting {
		_ = v.hub.Matches.StopWaiting(v.seat.code, v.seat.presence) // if not, it lapses with the visit
	}
	v.seat.stopFollowing()
	v.seat = seat{}
}

// keepSeat comes after every input. Any word may have changed the player or the
// open game, and the seat follows those, so that no word has to know of it.
func keepSeat(v *Visit, reply Reply) Reply {
	if v.arrival.player != v.player().ID {
		standUp(v)
		reply = arrive(v.Context(), v, reply)
	}
	ctx, s, game := v.Context(), &v.seat, v.open.game
	switch {
	case s.stage == noSeat:
	case s.stage == playing && reply.Ended != nil && reply.Ended.Game.ID == s.behind:
		return finishEntry(v, reply)
	case s.stage == playing && game.ID == s.behind:
		return reportRivals(v, reply)
	case s.stage == waiting && game.ID != s.behind:
		reply = reply.after(fmt.Sprintf("You have left the lobby of %s.", s.heard.Match.Name()))
		standUp(v)
	case s.stage == playing:
		reply.Text = append(reply.Text, fmt.Sprintf("Your entry stays open: type join %s to go back to it.", s.code))
		standUp(v)
	}
	if v.open.isEntry() && v.seat.behind != game.ID {
		return resumeEntry(ctx, v, reply)
	}
	return reply
}

// resumeEntry seats a player whose open game has turned out to be an entry.
func resumeEntry(ctx context.Context, v *Visit, reply Reply) Reply {
	code, err := v.hub.Matches.MatchOf(ctx, v.open.game.ID)
	if err != nil {
		return reply // the game can still be played, and this is tried again after the next input
	}
	m, err := v.hub.Matches.Find(ctx, v.session.Self(), code)
	if err != nil {
		return reply
	}
	sitDown(ctx, v, m, playing)
	beginPlaying(ctx, v)
	reply.Text = append(reply.Text, wording.MatchLine(m.Match, m.Now))
	return reportRivals(v, reply)
}

func beginPlaying(ctx context.Context, v *Visit) {
	v.seat.stage, v.seat.behind = playing, v.open.game.ID
	v.seat.score, _ = v.hub.Matches.Score(ctx, v.open.game) // without it, the next reading has it
	v.seat.follower.Play(ctx, v.open.game)
}

// noteScore keeps the player's own row from waiting for the next reading.
func noteScore(v *Visit, g rules.Game) {
	v.seat.score = v.seat.score.After([]gamelog.Event{{Cleared: g.Cleared, Elapsed: g.Played.Sub(g.Started)}})
}

// beDone ends the player's part in the match, and returns where they stand.
func beDone(v *Visit, g rules.Game) rules.Results {
	s := &v.seat
	noteScore(v, g)
	results := s.follower.Final(g, s.score)
	s.stage, s.behind = done, 0
	s.follower.Rest()
	if results.Match.Closes.Sub(results.Now) > followAhead {
		s.stopFollowing()
	}
	return results
}

func finishEntry(v *Visit, reply Reply) Reply {
	return showStandings(v, beDone(v, reply.Ended.Game), reply)
}

// InLobby reports whether the visit is waiting for a match to open.
func (v *Visit) InLobby() bool { return v.seat.stage == waiting }

// A Contest is what a front end draws beside a match's board.
type Contest struct {
	Results rules.Results
	Rivals  []match.Rival
}

// Contest returns the match whose board is the open game, if it is one. It does no I/O.
func (v *Visit) Contest() (c Contest, competing bool) {
	if v.seat.stage != playing {
		return Contest{}, false
	}
	c.Results, _ = v.seat.follower.Results()
	c.Rivals = v.seat.follower.Rivals(v.player().Name, v.seat.score)
	return c, true
}
