package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

// control returns a match that a viewer may start, extend, close or delete. alone
// is as for Applicant.MayControl.
func (s *Service) control(ctx context.Context, viewer rules.Viewer, code rules.MatchCode, verb string) (m Listed, alone rules.PlayerID, err error) {
	m, a, err := s.find(ctx, viewer, code)
	if err != nil {
		return m, 0, err
	}
	alone, err = a.MayControl(m.Match, verb)
	return m, alone, err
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

// Extend gives the students who are named more time or, if there are none, everybody.
func (s *Service) Extend(ctx context.Context, viewer rules.Viewer, code rules.MatchCode, by time.Duration, names []string) (Listed, error) {
	m, alone, err := s.control(ctx, viewer, code, "extend")
	if err != nil {
		return Listed{}, err
	}
	players, err := s.extendable(ctx, m, names)
	if err != nil {
		return Listed{}, err
	}
	if err := s.store.ExtendMatch(code, by, players, alone); err != nil {
		return Listed{}, explain(m, err)
	}
	return s.Find(ctx, viewer, code)
}

// extendable returns the students who are named, unless more time would do one of them no good.
func (s *Service) extendable(ctx context.Context, m Listed, names []string) (players []rules.PlayerID, err error) {
	switch {
	case len(names) == 0 || m.State() == rules.MatchClosed:
		return nil, nil
	case m.Class == 0:
		return nil, fmt.Errorf("%s is not a class's, so it has no students: leave out --student to give everybody more time", m.Name())
	}
	class, err := s.store.Class(ctx, m.Class)
	if err != nil {
		return nil, err
	}
	all, err := s.store.Roster(ctx, m.Class)
	if err != nil {
		return nil, err
	}
	students, err := findStudents(class.Name, all, names)
	if err != nil {
		return nil, err
	}
	for _, student := range students {
		entry, err := s.store.EntryGame(ctx, m.Code, student.Player)
		switch {
		case err != nil && !errors.Is(err, rules.ErrNotFound):
			return nil, err
		case err != nil && !m.IsFor(student):
			return nil, fmt.Errorf("%s is not for %s, so nothing was changed", m.Name(), student.Name)
		case entry.State == gamelog.Abandoned:
			return nil, fmt.Errorf("the entry of %s has ended, so nothing was changed: match new --student gives them another", student.Name)
		}
		players = append(players, student.Player)
	}
	return players, nil
}

// Deletable returns the results that would be lost with a match, if the viewer may delete it.
func (s *Service) Deletable(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (rules.Results, error) {
	m, alone, err := s.control(ctx, viewer, code, "delete")
	if err != nil {
		return rules.Results{}, err
	}
	r, err := s.results(ctx, code)
	if alone != 0 && slices.ContainsFunc(r.Entries, func(e rules.Entry) bool { return e.Player != alone }) {
		err = rules.ErrOthersEntered
	}
	return r, explain(m, err)
}

// Delete removes a match and its results. Its games stay with their players. Unless
// the viewer is sure, it refuses a match that has entries.
func (s *Service) Delete(ctx context.Context, viewer rules.Viewer, code rules.MatchCode, sure bool) (Listed, error) {
	m, alone, err := s.control(ctx, viewer, code, "delete")
	if err != nil {
		return Listed{}, err
	}
	return m, explain(m, s.store.DeleteMatch(code, alone, sure))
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
		return fmt.Errorf("another player has entered %s, so only a teacher of its class or an admin may extend it, close it early or delete it", m.Name())
	case errors.Is(err, rules.ErrMatchClosed):
		return ClosedError(m)
	}
	return err
}

// ClosedError says that a match can no longer be started or entered.
func ClosedError(m Listed) error {
	switch {
	case !m.TimeUp(m.Now):
		return fmt.Errorf("%s has just closed", m.Name())
	case m.Opens.IsZero():
		return fmt.Errorf("%s has closed without ever being started", m.Name())
	}
	return fmt.Errorf("%s closed at %s", m.Name(), m.Ends().Format(time.DateOnly+" 15:04 MST"))
}
