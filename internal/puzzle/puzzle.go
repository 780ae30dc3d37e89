// Package puzzle deals small positions that can be cleared, and judges attempts
// at them. See docs/puzzles.md.
package puzzle

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// A Service is safe for concurrent use.
type Service struct {
	// Random gives each deal its generator. A test may seed it before the first.
	Random func() *rand.Rand

	store *store.Store
	clock rules.Clock
	cores chan struct{} // holds a token for each deal in progress
}

// New returns a service that deals on at most so many cores.
func New(s *store.Store, clock rules.Clock, cores int) *Service {
	return &Service{Random: rules.Unpredictable, store: s, clock: clock, cores: make(chan struct{}, cores)}
}

// Dealt is a puzzle in front of its player.
type Dealt struct {
	rules.Puzzle
	Rating rules.Rating
}

// Rated reports whether the attempt moves a rating. A lesson does not, and nor
// does a guest's puzzle after a login.
func (d Dealt) Rated() bool { return d.Difficulty > 0 }

// Next returns the puzzle that waits for a player, and deals one if none does.
// If its Game is not 0, the attempt has begun, and is to be resumed.
//
// With skipLessons, the player must be stored: otherwise they could reconnect
// until they liked the look of a puzzle.
func (s *Service) Next(ctx context.Context, player rules.PlayerID, skipLessons bool) (Dealt, error) {
	last, err := s.store.LastPuzzle(ctx, player)
	switch {
	case errors.Is(err, rules.ErrNotFound):
		last = rules.PuzzleLesson(1)
	case err != nil:
		return Dealt{}, err
	}
	rating, err := s.store.Rating(ctx, player)
	if err != nil {
		return Dealt{}, err
	}
	var next rules.Puzzle
	learning := last.Lesson > 0 && !skipLessons
	switch {
	case !last.Ended && (learning || last.Lesson == 0):
		return Dealt{last, rating}, nil
	case learning && last.Lesson < rules.Lessons:
		next = rules.PuzzleLesson(last.Lesson + 1)
	default:
		next, err = s.deal(ctx, rating.NextDifficulty())
		if err != nil {
			return Dealt{}, err
		}
	}
	next.Turn = last.Turn + 1
	next, err = s.store.OfferPuzzle(player, next)
	return Dealt{next, rating}, err
}

func (s *Service) deal(ctx context.Context, difficulty int) (rules.Puzzle, error) {
	select {
	case s.cores <- struct{}{}:
		defer func() { <-s.cores }()
		return Deal(difficulty, s.Random()), nil
	case <-ctx.Done():
		return rules.Puzzle{}, context.Cause(ctx)
	}
}

// CheckPractice returns rules.ErrPuzzleWaits for a board on which a player could
// rehearse their puzzle: a position of it so far, or one that is a move away.
func (s *Service) CheckPractice(ctx context.Context, player rules.PlayerID, board engine.Board) error {
	p, err := s.store.LastPuzzle(ctx, player)
	if errors.Is(err, rules.ErrNotFound) || p.Ended {
		return nil
	} else if err != nil {
		return err
	}
	line, err := s.lineSoFar(ctx, p)
	if err != nil {
		return err
	}
	secret := []engine.Board{p.Board}
	for i, at := range line {
		next, _ := secret[i].Play(at) // it was played
		secret = append(secret, next)
	}
	now := secret[len(line)]
	for _, at := range now.Moves() {
		next, _ := now.Play(at) // it is legal
		secret = append(secret, next)
	}
	if slices.ContainsFunc(secret, func(b engine.Board) bool { return rules.SameBoard(b, board) }) {
		return rules.ErrPuzzleWaits
	}
	return nil
}

func (s *Service) lineSoFar(ctx context.Context, p rules.Puzzle) ([]engine.Square, error) {
	if p.Game == 0 {
		return nil, nil
	}
	g, err := s.store.Game(ctx, p.Game)
	if err != nil {
		return nil, err
	}
	log, err := s.store.Log(ctx, g)
	if err != nil {
		return nil, err
	}
	last, err := log.Last()
	return last.Line(), err
}

// Of returns the puzzle of a stored game.
func (s *Service) Of(ctx context.Context, g rules.Game) (Dealt, error) {
	p, err := s.store.PuzzleOf(ctx, g.ID)
	switch {
	case errors.Is(err, rules.ErrNotFound):
		p = rules.Puzzle{Board: g.Board, Game: g.ID, Ended: g.State != gamelog.Playing}
	case err != nil:
		return Dealt{}, err
	}
	rating, err := s.store.RankedRating(ctx, g.Player, s.clock.Now())
	return Dealt{p, rating}, err
}

// A Result is how an attempt ended. Its Rating is the one after it.
type Result struct {
	Dealt
	Failure *Failure // nil if it was solved
}

// Solved reports whether every square was cleared.
func (r Result) Solved() bool { return r.Failure == nil }

// Result describes an attempt that has ended at a position. If the store cannot
// be read, it has the verdict but no rating.
func (s *Service) Result(ctx context.Context, g rules.Game, position gamelog.Position) Result {
	dealt, err := s.Of(ctx, g)
	if err != nil {
		dealt = Dealt{Puzzle: rules.Puzzle{Board: g.Board, Game: g.ID, Ended: true}}
	}
	if stored, err := s.store.Game(ctx, g.ID); err == nil && stored.Void { // while it was being played
		dealt.Difficulty = 0
	}
	return Result{dealt, Explain(g.Board, position.Line())}
}
