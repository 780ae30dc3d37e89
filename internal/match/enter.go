package match

import (
	"context"
	"errors"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// An Invitation is where a code leads a player.
type Invitation struct {
	Listed
	Entry rules.Game // zero unless they have entered
}

// Entered reports whether the player has an entry.
func (i Invitation) Entered() bool { return i.Entry.ID != 0 }

// Invite follows a code, to a race's rematch if one is on. It refuses a viewer
// who would enter a match that is not for them.
func (s *Service) Invite(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Invitation, error) {
	m, a, err := s.find(ctx, viewer, code)
	if err != nil {
		return Invitation{}, err
	}
	if m.Rematch != 0 {
		next, err := s.Find(ctx, viewer, m.Rematch)
		if err == nil && next.State() != rules.MatchClosed && a.Welcome(next.Match, next.Now) == nil {
			m = next
		}
	}
	entry, err := s.store.EntryGame(ctx, m.Code, viewer.Player)
	switch {
	case !errors.Is(err, rules.ErrNotFound):
		return Invitation{m, entry}, err
	case m.State() == rules.MatchClosed:
		return Invitation{Listed: m}, nil
	}
	switch err := a.Welcome(m.Match, m.Now); {
	case err != nil:
		return Invitation{}, err
	case m.TimeUp(m.Now):
		return Invitation{}, ClosedError(m)
	case m.Entries >= rules.MostEntrants:
		return Invitation{}, explain(m, rules.ErrMatchFull)
	}
	return Invitation{Listed: m}, nil
}

// Await puts a stored player's visit in the lobby of a match that has invited them.
func (s *Service) Await(m Listed, visit rules.Presence) error {
	return explain(m, s.store.Await(m.Code, visit))
}

// StopWaiting takes a visit out of a lobby.
func (s *Service) StopWaiting(code rules.MatchCode, visit rules.Presence) error {
	return s.store.StopWaiting(code, visit)
}

// Enter stores a player's entry, if they have none, and returns its game. This is
// the only way to a match's board.
func (s *Service) Enter(ctx context.Context, viewer rules.Viewer, code rules.MatchCode, visit rules.Presence) (rules.Game, error) {
	// Asked again, since a student may have been taken off the roster as they waited.
	invitation, err := s.Invite(ctx, viewer, code)
	if err != nil {
		return rules.Game{}, err
	}
	game, err := s.node.Enter(code, visit)
	return game, explain(invitation.Listed, err)
}

// MatchOf returns the code of the match that a game is an entry in, or 0 if it has been deleted.
func (s *Service) MatchOf(ctx context.Context, game gamelog.ID) (rules.MatchCode, error) {
	access, err := s.store.MatchAccess(ctx, game, 0)
	return access.Code, err
}

// Score returns what an entry's game has scored so far.
func (s *Service) Score(ctx context.Context, g rules.Game) (rules.Score, error) {
	if g.Events == 0 {
		return rules.Score{}, nil
	}
	pace, err := s.store.Pace(ctx, g.ID)
	return pace.At(g.Played.Sub(g.Started)), err
}

// SignedIn is for a guest who has signed in as another player, and so has shown
// that player the boards of the guest's entries. Where the player had entered
// first, theirs is left as the one entry.
func (s *Service) SignedIn(guest, player rules.PlayerID) error {
	return s.store.CarryLooks(guest, player)
}

// CheckPractice refuses a board that a player is competing on. Anybody else is
// let through, or the refusal would tell them what a match's board is.
func (s *Service) CheckPractice(ctx context.Context, player rules.PlayerID, board engine.Board) error {
	competes, err := s.store.CompetesOn(ctx, player, board)
	if err == nil && competes {
		return errors.New("that is the board of a match that you have entered: it can be practised once the match closes")
	}
	return err
}
