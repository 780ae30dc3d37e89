// Package match runs races, duels, challenges and contests: one board, the people who
// may enter, and a clock. Nothing that it returns holds a board or a move, other
// than the game of an entry that has been stored.
package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
)

// A Service is the matches of one process. It is safe for concurrent use.
type Service struct {
	store  *store.Store
	node   *store.Node
	solver *solver.Pool
	zone   *time.Location
	clock  sharedClock
	topic  *live.Topic[rules.MatchCode, snapshot]
}

// New returns the matches in a store. It first ends the games of any that closed
// while nothing was running, and has the poller do the same from then on.
func New(ctx context.Context, s *store.Store, node *store.Node, pool *solver.Pool, zone *time.Location, poller *live.Poller) *Service {
	service := &Service{store: s, node: node, solver: pool, zone: zone}
	service.topic = live.NewTopic(poller, live.Source[rules.MatchCode, snapshot]{Every: live.Tick, Read: service.readSnapshot})
	service.settle(ctx)
	poller.Every(time.Second, service.settle)
	return service
}

func (s *Service) settle(ctx context.Context) {
	asked := time.Now()
	now, err := s.store.SettleMatches(ctx)
	if err == nil { // the poller logs a store's trouble, and this is tried again
		s.clock.observe(asked, now)
	}
}

// Now returns the time that matches keep, in the server's zone. It does no I/O.
func (s *Service) Now() time.Time { return s.clock.now().In(s.zone) }

// ReadClock is Now, straight from the database.
func (s *Service) ReadClock(ctx context.Context) (time.Time, error) {
	now, err := s.store.Now(ctx)
	return now.In(s.zone), err
}

// ErrNoMatch is behind the error for a code that names no match that the viewer
// may see. Whoever takes codes from strangers slows such guesses down.
var ErrNoMatch = errors.New("there is no such match")

// ErrClassOnly is the ErrNoMatch of a class's match, which signing in may mend.
var ErrClassOnly = noMatchError("that match is for one class: if you are in it, first login with the code on your slip")

type noMatchError string

func (e noMatchError) Error() string { return string(e) }
func (noMatchError) Unwrap() error   { return ErrNoMatch }

func noMatch(code rules.MatchCode) error {
	return noMatchError(fmt.Sprintf("there is no match %s: check the code, or ask whether it has been deleted", code))
}

// applicant reads no more than the rules need to judge a viewer at some matches.
func (s *Service) applicant(ctx context.Context, viewer rules.Viewer, matches ...rules.Match) (rules.Applicant, error) {
	if viewer.Admin || !slices.ContainsFunc(matches, func(m rules.Match) bool { return m.Class != 0 }) {
		return rules.Applicant{Viewer: viewer}, nil
	}
	return s.store.Applicant(ctx, viewer)
}

// A Listed is a match without its board, and its state when it was read.
type Listed struct {
	rules.Match
	Now time.Time
}

// State returns where the match stood.
func (l Listed) State() rules.MatchState { return l.Match.State(l.Now) }

// public returns a match as it may leave the package.
func (s *Service) public(m rules.Match, viewer rules.Viewer) rules.Match {
	m.Board, m.Viewer = engine.Board{}, viewer
	m.Created, m.Opens, m.Due, m.Closes = m.Created.In(s.zone), m.Opens.In(s.zone), m.Due.In(s.zone), m.Closes.In(s.zone)
	return m
}

func (s *Service) find(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Listed, rules.Applicant, error) {
	asked := time.Now()
	m, now, err := s.store.Match(ctx, code)
	if errors.Is(err, rules.ErrNotFound) {
		err = noMatch(code)
	}
	if err != nil {
		return Listed{}, rules.Applicant{}, err
	}
	s.clock.observe(asked, now)
	a, err := s.applicant(ctx, viewer, m)
	switch {
	case err != nil:
		return Listed{}, a, err
	case !a.MaySee(m):
		return Listed{}, a, ErrClassOnly
	}
	return Listed{s.public(m, viewer), now.In(s.zone)}, a, nil
}

// Find returns a match that a viewer may see.
func (s *Service) Find(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Listed, error) {
	m, _, err := s.find(ctx, viewer, code)
	return m, err
}

func (s *Service) results(ctx context.Context, code rules.MatchCode) (rules.Results, error) {
	asked := time.Now()
	r, err := s.store.Results(ctx, code)
	if err != nil {
		return rules.Results{}, err
	}
	s.clock.observe(asked, r.Now)
	r.Match, r.Now = s.public(r.Match, rules.Viewer{}), r.Now.In(s.zone)
	return r, nil
}

// Show returns the standings of a match that a viewer may see.
func (s *Service) Show(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (rules.Results, error) {
	if _, _, err := s.find(ctx, viewer, code); err != nil {
		return rules.Results{}, err
	}
	r, err := s.results(ctx, code)
	if errors.Is(err, rules.ErrNotFound) {
		err = noMatch(code)
	}
	r.Match.Viewer = viewer
	return r, err
}
