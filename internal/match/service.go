// Package match runs races, challenges and contests: one board, the people who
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

// A place is how a viewer stands to a match.
type place struct {
	staff   bool // an admin, or a teacher of its class
	invited bool // may enter it
}

// placeIn refuses a viewer who may not even see the match.
func (s *Service) placeIn(ctx context.Context, viewer rules.Viewer, m rules.Match) (place, error) {
	if viewer.Admin || m.Class == 0 {
		return place{staff: viewer.Admin, invited: true}, nil
	}
	teaches, err := s.store.Teaches(ctx, viewer.Player, m.Class)
	if err != nil || teaches {
		return place{staff: teaches, invited: teaches}, err
	}
	rows, err := s.store.RosterRowsOf(ctx, viewer.Player)
	if err != nil {
		return place{}, err
	}
	row := slices.IndexFunc(rows, func(student rules.Student) bool { return student.Class == m.Class })
	if row < 0 {
		return place{}, ErrClassOnly
	}
	return place{invited: rows[row].InSection(m.Section)}, nil
}

// A Listed is a match without its board, and its state when it was read.
type Listed struct {
	rules.Match
	Now time.Time
}

// State returns where the match stood.
func (l Listed) State() rules.MatchState { return l.Match.State(l.Now) }

// public returns a match as it may leave the package.
func (s *Service) public(m rules.Match) rules.Match {
	m.Board = engine.Board{}
	m.Created, m.Opens, m.Closes = m.Created.In(s.zone), m.Opens.In(s.zone), m.Closes.In(s.zone)
	return m
}

func (s *Service) find(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Listed, place, error) {
	asked := time.Now()
	m, now, err := s.store.Match(ctx, code)
	if errors.Is(err, rules.ErrNotFound) {
		err = noMatch(code)
	}
	if err != nil {
		return Listed{}, place{}, err
	}
	s.clock.observe(asked, now)
	p, err := s.placeIn(ctx, viewer, m)
	if err != nil {
		return Listed{}, place{}, err
	}
	return Listed{s.public(m), now.In(s.zone)}, p, nil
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
	r.Match, r.Now = s.public(r.Match), r.Now.In(s.zone)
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
	return r, err
}

// A Sheet is a match's standings, with what only its class's teachers may see.
type Sheet struct {
	rules.Results
	// Students is nil unless the match is a class's, and the viewer is one of its
	// teachers or an admin. Absent then lists those who were asked and have not entered.
	Students map[rules.PlayerID]rules.Student
	Absent   []rules.Entry
}

// Sheet is Show, with real names and absent students for those who may see them.
func (s *Service) Sheet(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Sheet, error) {
	r, err := s.Show(ctx, viewer, code)
	if err != nil {
		return Sheet{}, err
	}
	sheet := Sheet{Results: r}
	p, err := s.placeIn(ctx, viewer, r.Match)
	if err != nil || !p.staff || r.Match.Class == 0 {
		return sheet, err
	}
	roster, err := s.store.Roster(ctx, r.Match.Class)
	sheet.Students = make(map[rules.PlayerID]rules.Student, len(roster))
	for _, student := range roster {
		sheet.Students[student.Player] = student
		_, entered := r.Place(student.Player)
		if !entered && student.InSection(r.Match.Section) {
			sheet.Absent = append(sheet.Absent, rules.Entry{Player: student.Player, Name: student.Name, Status: rules.EntryAbsent})
		}
	}
	return sheet, err
}
