package match

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/rules"
)

// control returns a match that a viewer may start, close or delete. alone is
// the viewer, if they may only end it while nobody else has entered.
func (s *Service) control(ctx context.Context, viewer rules.Viewer, code rules.MatchCode, verb string) (m Listed, alone rules.PlayerID, err error) {
	m, p, err := s.find(ctx, viewer, code)
	switch {
	case err != nil || p.staff:
		return m, 0, err
	case m.Class != 0:
		return m, 0, fmt.Errorf("only the class's teachers and admins may %s %s", verb, m.Name())
	case m.Owner == 0:
		return m, 0, fmt.Errorf("only an admin may %s %s", verb, m.Name())
	case m.Owner != viewer.Player:
		return m, 0, fmt.Errorf("only its owner, %s, may %s %s", m.OwnerName, verb, m.Name())
	}
	return m, viewer.Player, nil
}

// Start opens a waiting match, after a countdown if anybody is in its lobby.
func (s *Service) Start(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Listed, error) {
	m, _, err := s.control(ctx, viewer, code, "start")
	if err != nil {
		return Listed{}, err
	}
	if err := s.store.StartMatch(code); err != nil {
		return Listed{}, explain(m, err)
	}
	return s.Find(ctx, viewer, code)
}

// Close ends a match now. Closing it again does no harm.
func (s *Service) Close(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Listed, error) {
	m, alone, err := s.control(ctx, viewer, code, "close")
	if err != nil {
		return Listed{}, err
	}
	if err := s.store.CloseMatch(code, alone); err != nil {
		return Listed{}, explain(m, err)
	}
	return s.Find(ctx, viewer, code)
}

// Delete removes a match and its results. Its games stay with their players.
func (s *Service) Delete(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Listed, error) {
	m, alone, err := s.control(ctx, viewer, code, "delete")
	if err != nil {
		return Listed{}, err
	}
	return m, explain(m, s.store.DeleteMatch(code, alone))
}

// explain puts the store's refusal of something in a match into words.
func explain(m Listed, err error) error {
	switch {
	case errors.Is(err, rules.ErrNotFound):
		return noMatch(m.Code)
	case errors.Is(err, rules.ErrMatchStarted):
		return fmt.Errorf("%s has already started", m.Name())
	case errors.Is(err, rules.ErrMatchFull):
		return fmt.Errorf("%s is full: a match takes %d players", m.Name(), rules.MostEntrants)
	case errors.Is(err, rules.ErrOthersEntered):
		return fmt.Errorf("another player has entered %s, so only a teacher of its class or an admin may close it early or delete it", m.Name())
	case errors.Is(err, rules.ErrMatchClosed):
		return ClosedError(m)
	}
	return err
}

// ClosedError says that a match can no longer be started or entered.
func ClosedError(m Listed) error {
	switch {
	case m.State() != rules.MatchClosed:
		return fmt.Errorf("%s has just closed", m.Name())
	case m.Opens.IsZero():
		return fmt.Errorf("%s has closed without ever being started", m.Name())
	}
	return fmt.Errorf("%s closed at %s", m.Name(), m.Closes.Format(time.DateOnly+" 15:04 MST"))
}
