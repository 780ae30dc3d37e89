package seat

import (
	"errors"
	"time"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

// A visit that is done with a match goes on hearing of it, if it closes within
// followAhead, and until followAfter past its close.
const (
	followAhead = 2 * time.Hour
	followAfter = 10 * time.Minute
)

// errEntryOver says that the player's entry had ended before they came to it.
var errEntryOver = errors.New("the entry has ended")

func listed(r rules.Results) match.Listed { return match.Listed{Match: r.Match, Now: r.Now} }

func unread(m match.Listed) rules.Results { return rules.Results{Match: m.Match, Now: m.Now} }

func (s *Seat) code() rules.MatchCode { return s.heard.Match.Code }

// sitDown leaves any other match, and follows this one.
func (s *Seat) sitDown(r rules.Results) {
	if s.code() != r.Match.Code {
		s.standUp()
	}
	s.Close()
	follower := s.hub.Matches.Follow(s.ctx, listed(r), match.Milestones, s.presence.WakeUp)
	s.place = place{stage: s.stage, follower: follower, sitter: s.presence.Current()}
	s.heard, _ = follower.Results()
	s.presence.WakeUp() // that reading may already call for a change
}

// standUp gives up the seat. An entry stays open, to come back to.
func (s *Seat) standUp() {
	if s.stage == waiting {
		_ = s.hub.Matches.StopWaiting(s.code(), s.sitter) // if not, it lapses with the visit
	}
	s.Close()
	s.place = place{stage: away}
}

// Close stops following the match.
func (s *Seat) Close() {
	if s.follower != nil {
		s.follower.Close()
		s.follower = nil
	}
}

func (s *Seat) await(r rules.Results) error {
	if s.game.Game().Rules().InMatch { // an entry cannot stay behind a lobby, where its close would go unseen
		s.standUp()
		s.out.Quietly(s.backToLadder)
	}
	if s.code() != r.Match.Code || s.stage != waiting { // joining twice must not lose the player their turn
		if err := s.hub.Matches.Await(listed(r), s.presence.Current()); err != nil {
			return err
		}
		if m, err := s.hub.Matches.Find(s.ctx, s.session.Self(), r.Match.Code); err == nil {
			r = unread(m) // a duel starts as its second player comes
		}
		s.sitDown(r)
	}
	r.Lobby = s.heard.Lobby
	s.out.Add(event.Lobby{Results: r})
	return nil
}

// enter shows the board, once the store has the entry.
func (s *Seat) enter(r rules.Results) error {
	entry, err := s.hub.Matches.Enter(s.ctx, s.session.Self(), r.Match.Code, s.presence.Current())
	if err != nil {
		return err
	}
	if s.session.Method() == rules.AsGuest {
		s.guest = entry.Player
	}
	if entry.State != gamelog.Playing {
		return errEntryOver
	}
	if err := s.game.Enter(entry); err != nil {
		return err
	}
	s.sitAtBoard(r)
	entered := event.Entered{Match: listed(r), Resumed: entry.Events > 0}
	winners := s.heard.Winners()
	if r.Match.Kind == rules.Challenge && len(winners) > 0 && winners[0].Player != entry.Player && winners[0].Cleared > 0 {
		entered.ToBeat = winners[0]
	}
	s.out.Add(entered)
	return nil
}

func (s *Seat) resume(r rules.Results) error {
	s.sitAtBoard(r)
	s.out.Add(event.MatchStands{Match: listed(r)})
	return nil
}

func (s *Seat) sitAtBoard(r rules.Results) {
	s.sitDown(r)
	s.score, _ = s.hub.Matches.Score(s.ctx, s.game.Game()) // without it, the next reading has it
	s.follower.Play(s.ctx, s.game.Game())
}

func (s *Seat) lookBack(r rules.Results) error {
	if s.code() != r.Match.Code {
		s.standUp()
		s.heard = r
	}
	return nil
}

func (s *Seat) leaveLobby(r rules.Results) error {
	s.out.Add(event.LeftLobby{Match: r.Match})
	return s.showBoard(r)
}

// lapse ends the wait for a match that has closed without opening.
func (s *Seat) lapse(r rules.Results) error {
	s.out.Add(event.MatchStands{Match: listed(r)})
	return s.showBoard(r)
}

func (s *Seat) loseLobby(r rules.Results) error {
	s.tellLost(r)
	return s.showBoard(r)
}

func (s *Seat) showBoard(rules.Results) error {
	s.out.Add(event.Board{})
	return nil
}

// noteScore keeps the player's own row from waiting for the next reading.
func (s *Seat) noteScore() {
	g := s.game.Game()
	s.score = s.score.After([]gamelog.Event{{Cleared: g.Cleared, Elapsed: g.Played.Sub(g.Started)}})
}

// finish tells the player where their entry, which has just ended, has put them.
func (s *Seat) finish(rules.Results) error {
	s.noteScore()
	results := s.follower.Final(s.game.Game(), s.score)
	if results.Match.Computer != 0 { // reading a duel with the computer closes it
		if closed, err := s.hub.Matches.Show(s.ctx, s.session.Self(), s.code()); err == nil {
			s.heard, results = closed, closed
		}
	}
	if results.Match.Closes.Sub(results.Now) > followAhead {
		s.Close()
	}
	s.out.Add(event.Standings{Results: results})
	return nil
}

func (s *Seat) giveUp(r rules.Results) error {
	if err := s.game.GiveUp(); err != nil {
		return err
	}
	s.out.Add(event.LeftRace)
	defer s.backToLadder()
	return s.finish(r)
}

func (s *Seat) cutOff(r rules.Results) error {
	s.ended = game.ErrTooLate
	s.out.Add(event.ClosedMidGame)
	return s.dropEntry(r)
}

func (s *Seat) dropEntry(r rules.Results) error {
	s.heard = r
	s.out.Add(event.Standings{Results: r})
	s.backToLadder()
	return nil
}

func (s *Seat) keepEntry(r rules.Results) error {
	s.out.Add(event.EntryKept{Code: r.Match.Code})
	return nil
}

func (s *Seat) loseEntry(r rules.Results) error {
	s.ended = errors.New("the match had been deleted, so that was not played")
	s.tellLost(r)
	s.backToLadder()
	return nil
}

func (s *Seat) tellLost(r rules.Results) {
	_, err := s.hub.Matches.Find(s.ctx, s.session.Self(), r.Match.Code)
	s.out.Add(event.MatchLost{Match: r.Match, Removed: errors.Is(err, match.ErrClassOnly)})
}

func (s *Seat) tellOver(r rules.Results) error {
	s.out.Add(event.MatchOver{Results: r, Player: s.session.Player().ID})
	return nil
}

func (s *Seat) backToLadder() {
	if err := s.game.BackToLadder(); err != nil {
		s.out.Add(event.Failed{Err: err})
	}
}
