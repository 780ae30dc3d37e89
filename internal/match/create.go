package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
)

// A Plan is the match that somebody asks for.
type Plan struct {
	Kind  rules.MatchKind
	Title string
	Size  engine.Size  // the smallest on the ladder, if zero
	Board engine.Board // dealt at random, if zero
	Class string
	// Sections and Students narrow the class, and are as they were typed.
	Sections, Students []string
	Public             bool
	rules.Schedule

	// Lobby is the visit in which the owner of a race waits for it.
	Lobby rules.VisitID
	// Follows is the race that this is a rematch of.
	Follows rules.MatchCode

	duel *duelPlan
}

// Create makes a match for a viewer, who must be stored unless they are an admin
// with no player. It waits for the solver, so it may take a moment.
func (s *Service) Create(ctx context.Context, viewer rules.Viewer, plan Plan) (Listed, error) {
	if plan.duel != nil {
		return s.duel(ctx, viewer, plan)
	}
	m, err := s.check(ctx, viewer, plan)
	if err != nil {
		return Listed{}, err
	}
	board, par, err := s.deal(ctx, m.Match, plan.Board)
	if err != nil {
		return Listed{}, err
	}
	code, err := s.insert(ctx, m, board, par, plan.Schedule)
	if err != nil {
		return Listed{}, err
	}
	return s.Find(ctx, viewer, code)
}

// insert stores a match. Its clock starts only now that there is a board.
func (s *Service) insert(ctx context.Context, m store.NewMatch, board engine.Board, par rules.Par, wanted rules.Schedule) (code rules.MatchCode, err error) {
	m.Board, m.Size, m.Par = board, board.Size(), par.Best
	m.Match, err = s.schedule(ctx, m.Match, wanted)
	if err != nil {
		return 0, err
	}
	for err = rules.ErrIDTaken; errors.Is(err, rules.ErrIDTaken); {
		m.Code = rules.NewMatchCode()
		code, err = s.store.CreateMatch(m)
	}
	switch {
	case errors.Is(err, rules.ErrTooManyOpen):
		return 0, fmt.Errorf("you have %d matches that have not closed, which is the limit: "+
			"wait for one to close, or end one with the command match close CODE", rules.MostUnclosed)
	case errors.Is(err, rules.ErrNotFound):
		return 0, errors.New("the player or the match that this one needs has just been deleted")
	case err != nil:
		return 0, err
	}
	_ = s.store.RaisePar(board, par) // for its games' replays; the match has its own copy
	return code, nil
}

// check refuses all that it can before the solver is put to work.
func (s *Service) check(ctx context.Context, viewer rules.Viewer, plan Plan) (m store.NewMatch, err error) {
	m.Match = rules.Match{Kind: plan.Kind, Owner: viewer.Player, Public: plan.Public, Size: cmp.Or(plan.Size, engine.Ladder()[0])}
	m.Lobby, m.Follows, m.Seen = plan.Lobby, plan.Follows, plan.Board != engine.Board{}
	m.Title, err = rules.CheckTitle(plan.Title)
	if err != nil {
		return m, err
	}
	taught, err := s.store.ClassesTaughtBy(ctx, viewer.Player)
	if err != nil {
		return m, err
	}
	m.Limited = !viewer.Admin && len(taught) == 0
	if plan.Class != "" {
		m.Match, err = s.forClass(ctx, viewer, taught, m.Match, plan)
		if err != nil {
			return m, err
		}
	}
	switch {
	case m.Seen && m.Limited:
		return m, errors.New("only a teacher or an admin may choose a match's board")
	case m.Seen && !viewer.Admin && m.Class == 0:
		return m, errors.New("a teacher may choose the board only for their class: add --class")
	case m.Seen && !plan.Board.HasMove():
		return m, fmt.Errorf("that board has no legal move: it needs a group of %d or more", engine.MinGroup)
	case m.Seen && plan.Size != engine.Size{} && plan.Size != plan.Board.Size():
		return m, fmt.Errorf("that board is %s, not %s: leave out --size", plan.Board.Size(), plan.Size)
	}
	_, err = s.schedule(ctx, m.Match, plan.Schedule)
	return m, err
}

// deal returns a match's board and its par: the board given, or else one that can be cleared.
func (s *Service) deal(ctx context.Context, m rules.Match, given engine.Board) (engine.Board, rules.Par, error) {
	owner := solver.Owner(m.Owner)
	if given == (engine.Board{}) {
		board, err := s.solver.Clearable(ctx, owner, m.Size, rules.Unpredictable())
		return board, rules.FullClear(board.Count()), err
	}
	best, err := s.solver.Par(ctx, owner, given)
	return given, rules.Par{Best: best.Cleared, Solved: true, Proven: best.Proven}, err
}

func (s *Service) schedule(ctx context.Context, m rules.Match, wanted rules.Schedule) (rules.Match, error) {
	now, err := s.store.Now(ctx)
	if err != nil {
		return m, err
	}
	return m.Scheduled(wanted, now)
}

// Rematch returns the plan for another race like one that a viewer has entered.
func (s *Service) Rematch(ctx context.Context, viewer rules.Viewer, code rules.MatchCode) (Plan, error) {
	if code == 0 {
		return s.rematchOfLatest(ctx, viewer)
	}
	m, err := s.Find(ctx, viewer, code)
	if err != nil {
		return Plan{}, err
	}
	_, err = s.store.EntryGame(ctx, code, viewer.Player)
	switch {
	case m.Kind != rules.Race:
		return Plan{}, fmt.Errorf("%s is not a race, so it has no rematch: type race or challenge for a new board", m.Name())
	case errors.Is(err, rules.ErrNotFound):
		return Plan{}, fmt.Errorf("only those who raced in %s may ask for a rematch", m.Name())
	case err != nil:
		return Plan{}, err
	case m.State() != rules.MatchClosed:
		return Plan{}, fmt.Errorf("%s is still on: a rematch can begin when everybody has finished", m.Name())
	case m.Duel:
		return duelAgain(m.Match), nil
	}
	return Plan{Kind: rules.Race, Size: m.Size, Public: m.Public, Follows: code}, nil
}

func (s *Service) rematchOfLatest(ctx context.Context, viewer rules.Viewer) (Plan, error) {
	matches, err := s.store.MatchesOf(ctx, viewer.Player)
	if err != nil {
		return Plan{}, err
	}
	latest := slices.IndexFunc(matches, func(m rules.Match) bool { return m.Kind == rules.Race && m.Entries > 0 })
	if latest < 0 {
		return Plan{}, errors.New("you have not raced yet: type race to open a lobby")
	}
	return s.Rematch(ctx, viewer, matches[latest].Code)
}
