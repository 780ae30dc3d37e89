// Package seat is one player's place in a match: in its lobby, at its board, or
// done with it. This file is the whole state machine.
package seat

import (
	"context"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/presence"
	"example.org/gridmatch/internal/rules"
)

// A stage is where the player is. Stages are bits, so that a change can start from several.
type stage uint8

const (
	away    stage = 1 << iota
	waiting       // in the lobby, with the open game still loaded behind it
	playing       // the open game is the entry
	done          // looking on, or back

	anywhere = away | waiting | playing | done
)

// A cause is what moves the player on.
type cause int

const (
	joinedEarly  cause = iota // a match that has yet to open
	joinedOpen                // or the match that they were waiting for has opened
	joinedLate                // one that is over, at least for them
	entryResumed              // the open game has turned out to be an entry
	movedOn                   // another game is on the board
	left
	finished
	closed  // or the player's own time is up
	tooLate // a move found the match closed, before the news came
	deleted // or the player may no longer see it
	turnedAway
	stoodUp // for no reason that the player needs to hear
)

// changes is every way from one stage to another. A cause with no row changes
// nothing, and nor does one whose step fails.
var changes = []struct {
	from stage
	on   cause
	to   stage
	step func(*Seat, rules.Results) error
}{
	{anywhere, joinedEarly, waiting, (*Seat).await},
	{anywhere, joinedOpen, playing, (*Seat).enter},
	{away | done, joinedLate, done, (*Seat).lookBack},
	{away | done, entryResumed, playing, (*Seat).resume},
	{anywhere, stoodUp, away, nil},

	{waiting, left, away, (*Seat).leaveLobby},
	{waiting, movedOn, away, (*Seat).leaveLobby},
	{waiting, closed, away, (*Seat).lapse},
	{waiting, deleted, away, (*Seat).loseLobby},
	{waiting, turnedAway, away, (*Seat).showBoard},

	{playing, finished, done, (*Seat).finish},
	{playing, left, done, (*Seat).giveUp},
	{playing, closed, done, (*Seat).cutOff},
	{playing, tooLate, done, (*Seat).dropEntry},
	{playing, movedOn, away, (*Seat).keepEntry},
	{playing, deleted, away, (*Seat).loseEntry},

	{done, closed, done, (*Seat).tellOver},
	{done, deleted, away, nil},
}

// A Seat is a visit's place in a match. One goroutine at a time may call its methods.
type Seat struct {
	ctx      context.Context // the visit's
	hub      *app.Hub
	session  *account.Session
	presence *presence.Presence
	game     *game.Open
	out      *event.Outbox

	place
	// ended is set when a match ends a game under the player's hands, until their
	// next action. A move that they were typing must not go to another board.
	ended error
	// guest has entered a match as one, and so has seen its board.
	guest rules.PlayerID
}

// A place is all that goes when the player stands up.
type place struct {
	stage    stage
	heard    rules.Results   // the match, as far as the player has been told
	follower *match.Follower // nil once there is nothing more to hear
	sitter   rules.Presence  // the visit, as it sat down
	behind   gamelog.ID      // the open game, while waiting or playing
	score    rules.Score
	started  bool // by this visit, which may not have heard so yet
}

// New returns a seat in no match, which tells out of all that happens to it.
func New(hub *app.Hub, session *account.Session, p *presence.Presence, open *game.Open, out *event.Outbox) *Seat {
	return &Seat{ctx: p.Context(), hub: hub, session: session, presence: p, game: open, out: out, place: place{stage: away}}
}

// change applies a cause, given the latest that is known of its match.
func (s *Seat) change(on cause, r rules.Results) error {
	for _, c := range changes {
		if c.from&s.stage == 0 || c.on != on {
			continue
		}
		if c.step != nil {
			if err := c.step(s, r); err != nil {
				return err
			}
		}
		s.become(c.to)
		break
	}
	return nil
}

func (s *Seat) become(to stage) {
	if to == away {
		s.standUp()
		return
	}
	s.stage, s.behind = to, s.game.Game().ID
	if to == done && s.follower != nil {
		s.follower.Rest()
	}
}
