package seat

import (
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

// FollowGame comes after every action. Any of them may have changed the open
// game, and the seat follows that, so that no action has to know of it.
func (s *Seat) FollowGame() {
	open := s.game.Game()
	// The steps of these causes cannot fail.
	switch {
	case open.ID != s.behind:
		_ = s.change(movedOn, s.heard)
	case s.stage == playing && open.State == gamelog.Finished:
		_ = s.change(finished, s.heard)
	case s.stage == playing:
		s.noteScore()
	}
	if !open.Rules().InMatch || open.State != gamelog.Playing || s.stage == playing {
		return
	}
	// If a read fails, the game can still be played, and this is tried again after the next action.
	code, err := s.hub.Matches.MatchOf(s.ctx, open.ID)
	if err != nil {
		return
	}
	if m, err := s.hub.Matches.Find(s.ctx, s.session.Self(), code); err == nil {
		_ = s.change(entryResumed, unread(m))
	}
}

// FollowMatch acts on what has happened in the match since the last call.
func (s *Seat) FollowMatch() error {
	if s.follower == nil {
		return nil
	}
	before := s.heard
	now, gone := s.follower.Results()
	switch {
	case gone:
		return s.change(deleted, before)
	case now.Now.Before(before.Now):
		return nil // the player has been shown a later reading
	}
	s.heard = now
	switch {
	case s.stage == waiting && now.State() == rules.MatchOpen && !now.TimeUp():
		return s.opened(before.State() == rules.MatchOpen)
	case s.stage != done && now.TimeUp():
		return s.change(closed, now)
	case now.State() != rules.MatchClosed:
		if s.stage != done && before.State() == rules.MatchOpen && now.Match.Ends().After(before.Match.Ends()) {
			s.out.Add(event.MatchStands{Match: listed(now)}) // with more time
		}
		s.out.Add(event.MatchChanged{Before: before, Now: now, Waiting: s.stage == waiting, Playing: s.stage == playing})
		return nil
	}
	return s.afterClose(before, now)
}

// opened keeps the player in the lobby while the store is in trouble, and tells them of that once.
func (s *Seat) opened(triedBefore bool) error {
	err := s.begin(s.heard)
	switch {
	case err == nil:
	case !rules.IsTrouble(err):
		_ = s.change(turnedAway, s.heard)
	default:
		s.presence.Recheck() // which wakes the visit, to try again
		if triedBefore {
			return nil
		}
	}
	return err
}

func (s *Seat) afterClose(before, now rules.Results) (err error) {
	m := now.Match
	if before.State() != rules.MatchClosed {
		err = s.change(closed, now)
	}
	if m.Rematch != 0 && m.Rematch != before.Match.Rematch {
		s.out.Add(event.RematchOffered{Code: m.Rematch})
	}
	if m.Kind != rules.Race || m.Rematch != 0 || now.Now.Sub(m.Closes) > followAfter {
		s.Close()
	}
	return err
}

// TooLate follows an action that was refused with game.ErrTooLate.
func (s *Seat) TooLate() {
	results, err := s.hub.Matches.Show(s.ctx, s.session.Self(), s.code())
	switch {
	case err != nil || s.stage != playing:
		s.StandUp()
		s.backToLadder()
	case results.TimeUp(): // if not, it is in its last moment, and the news follows
		_ = s.change(tooLate, results)
	}
}

// Match returns the code of the player's match, or 0 if they have no seat.
func (s *Seat) Match() rules.MatchCode { return s.code() }

// InLobby reports whether the player is waiting for a match to open.
func (s *Seat) InLobby() bool { return s.stage == waiting }

// MayStart reports whether the lobby is the player's own, and waits for them.
func (s *Seat) MayStart() bool {
	m := &s.heard.Match
	return s.stage == waiting && !s.started && !m.Duel && m.Opens.IsZero() && m.Owner == s.sitter.Player
}

// MustWait reports whether the player can do nothing to hasten the start. That
// is so even for the owner of a contest, who starts it with a command.
func (s *Seat) MustWait() bool {
	return s.stage == waiting && (s.heard.Match.Kind != rules.Race || !s.MayStart())
}

// Latest returns the player's match as it was last read, if they have a seat. It does no I/O.
func (s *Seat) Latest() (r rules.Results, seated bool) {
	if s.follower == nil {
		return s.heard, s.stage != away
	}
	r, gone := s.follower.Results()
	return r, !gone
}

// A Contest is what a front end draws beside a match's board.
type Contest struct {
	Results rules.Results
	Rivals  []match.Rival
}

// Contest returns the match whose board is the open game, if it is one. It does no I/O.
func (s *Seat) Contest() (c Contest, competing bool) {
	if s.stage != playing {
		return Contest{}, false
	}
	c.Results, _ = s.follower.Results()
	c.Rivals = s.follower.Rivals(s.session.Player().Name, s.score)
	return c, true
}
