package seat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

// Join goes wherever a code leads. A wrong one is answered slowly, since it may be a guess.
func (s *Seat) Join(code rules.MatchCode) (game.Work, error) {
	invitation, err := s.hub.Matches.Invite(s.ctx, s.session.Self(), code)
	switch {
	case errors.Is(err, match.ErrNoMatch) && !errors.Is(err, match.ErrClassOnly):
		return func(ctx context.Context) func() error {
			s.session.SlowDown(ctx)
			return func() error { return err }
		}, nil
	case err != nil:
		return nil, err
	}
	return nil, s.accept(invitation)
}

// accept goes to the lobby, the board or the results.
func (s *Seat) accept(to match.Invitation) error {
	switch {
	case to.State() == rules.MatchClosed, to.Entered() && to.Entry.State != gamelog.Playing:
		return s.showResults(to.Listed, to.Entered())
	case to.Entered() && to.Entry.ID == s.game.Game().ID:
		s.out.Add(event.AlreadyInEntry, event.Board{})
		return nil
	}
	newGuest := !s.session.Stored() && s.session.Method() == rules.AsGuest
	if err := s.enrol(); err != nil {
		return err
	}
	if to.State() != rules.MatchOpen {
		return s.change(joinedEarly, unread(to.Listed))
	}
	if err := s.begin(unread(to.Listed)); err != nil {
		return err
	}
	// A guest who was cut off, and has run the same command again, cannot be told from a new one.
	if newGuest && s.stage == playing && slices.ContainsFunc(s.heard.Entries, s.isRivalAtPlay) {
		s.out.Add(event.PerhapsCutOff)
	}
	return nil
}

func (s *Seat) isRivalAtPlay(e rules.Entry) bool {
	return e.Status == rules.EntryPlaying && e.Player != s.session.Player().ID
}

// enrol stores a newcomer, since a match has only stored players.
func (s *Seat) enrol() error {
	defer s.presence.Announce()
	return s.game.Enrol()
}

// begin takes the player to the board of an open match, unless their entry has ended meanwhile.
func (s *Seat) begin(r rules.Results) error {
	err := s.change(joinedOpen, r)
	if !errors.Is(err, errEntryOver) {
		return err
	}
	s.StandUp()
	return s.showResults(listed(r), true)
}

func (s *Seat) showResults(m match.Listed, entered bool) error {
	results, err := s.hub.Matches.Show(s.ctx, s.session.Self(), m.Code)
	if err != nil {
		return err
	}
	if !m.Opens.IsZero() {
		s.out.Add(event.Standings{Results: results})
		err = s.change(joinedLate, results)
	}
	if !entered {
		return match.ClosedError(m)
	}
	return err
}

// Create makes a match, which is slow, and joins it.
func (s *Seat) Create(plan match.Plan) (game.Work, error) {
	if err := s.enrol(); err != nil {
		return nil, err
	}
	plan.Size = cmp.Or(plan.Size, s.session.Player().Size)
	if plan.Kind == rules.Race {
		plan.Lobby = s.presence.Current().ID
	}
	viewer := s.session.Self()
	return game.Slowly(
		func(ctx context.Context) (match.Listed, error) { return s.hub.Matches.Create(ctx, viewer, plan) },
		func(m match.Listed) error { return s.accept(match.Invitation{Listed: m}) }), nil
}

// Rematch joins the race that follows the player's last, and makes it if nobody has.
func (s *Seat) Rematch() (game.Work, error) {
	if s.stage == waiting {
		return nil, fmt.Errorf("you are already in the lobby of %s", s.heard.Match.Name())
	}
	plan, err := s.hub.Matches.Rematch(s.ctx, s.session.Self(), s.code())
	if err != nil {
		return nil, err
	}
	next, err := s.hub.Matches.Invite(s.ctx, s.session.Self(), plan.Follows)
	if err == nil && next.Code != plan.Follows {
		return nil, s.accept(next)
	}
	return s.Create(plan)
}

// Start begins the countdown.
func (s *Seat) Start() error {
	if s.stage != waiting {
		return errors.New("you are not in a lobby: type race to open one")
	}
	if _, err := s.hub.Matches.Start(s.ctx, s.session.Self(), s.code()); err != nil {
		return err
	}
	s.started = true
	return nil
}

// Leave gives up a lobby, or a race, so that the others need not wait. Any other entry stays open.
func (s *Seat) Leave() error {
	switch {
	case s.stage&(waiting|playing) == 0:
		return errors.New("you are not in a match: type x to leave the game")
	case s.stage == playing && s.heard.Match.Kind != rules.Race:
		return s.game.BackToLadder()
	}
	return s.change(left, s.heard)
}

// StandUp gives up the seat without a word.
func (s *Seat) StandUp() { _ = s.change(stoodUp, s.heard) } // which has no step to fail

// Standings shows the match as it now is.
func (s *Seat) Standings() error {
	if s.stage == away {
		return errors.New("you are not in a match: type matches to list yours, or join and a code")
	}
	results, err := s.hub.Matches.Show(s.ctx, s.session.Self(), s.code())
	switch {
	case err != nil:
		return err
	case s.stage == waiting:
		s.heard = results
		s.out.Add(event.Lobby{Results: results})
	default:
		s.out.Add(event.Standings{Results: results})
	}
	return nil
}

// Permit comes before every action. It refuses one that is meant for a board
// which is not there yet, or has just been taken away.
func (s *Seat) Permit(onBoard bool) error {
	ended := s.ended
	s.ended = nil
	switch {
	case !onBoard:
		return nil
	case ended != nil:
		return ended
	case s.stage == waiting:
		return fmt.Errorf("%s has not opened, so there is no board yet: wait, or type leave", s.heard.Match.Name())
	}
	return nil
}

// ChangePlayer follows a login or a logout. A guest who signs in has shown that
// player the boards of their entries.
func (s *Seat) ChangePlayer() {
	s.StandUp()
	guest, player := s.guest, s.session.Player()
	s.guest = 0
	if guest == 0 || s.session.Method() == rules.AsGuest {
		return
	}
	if err := s.hub.Matches.SignedIn(guest, player.ID); err != nil {
		s.session.Log().Error("a guest's matches were not passed on", "player", player.Name, "err", err)
	}
}
