package match

import (
	"context"
	"errors"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

// A duelPlan says whom a duel is against.
type duelPlan struct {
	level  rules.Level      // zero for the one that follows the player
	people []rules.PlayerID // of a rematch in which the computer has no part
}

// DuelPlan is for a duel with the computer at a level or, if that is zero, with
// whoever else asks in time. As for any race, the caller adds the Lobby.
func DuelPlan(level rules.Level) Plan {
	return Plan{Kind: rules.Race, Size: rules.DuelSize, Public: level == 0, duel: &duelPlan{level: level}}
}

func duelAgain(m rules.Match) Plan {
	plan := DuelPlan(0)
	plan.Public, plan.Follows = false, m.Code
	if m.Computer == 0 {
		plan.duel.people = m.Only
	}
	return plan
}

// duel returns a duel in whose lobby the viewer is: another person's, or a new one.
func (s *Service) duel(ctx context.Context, viewer rules.Viewer, plan Plan) (Listed, error) {
	visit := rules.Presence{ID: plan.Lobby, Player: viewer.Player}
	code, err := s.pair(ctx, plan, viewer.Player, func(other rules.MatchCode) error { return s.store.Await(other, visit) })
	if err != nil {
		return Listed{}, err
	}
	if code != 0 {
		return s.Find(ctx, viewer, code)
	}
	own, err := s.newDuel(ctx, viewer, plan)
	if err != nil {
		return Listed{}, err
	}
	// Somebody may have asked while the board was being dealt.
	code, err = s.pair(ctx, plan, viewer.Player, func(other rules.MatchCode) error { return s.store.SwapDuel(own, other, visit) })
	if err != nil {
		return Listed{}, err
	}
	if code == 0 {
		code = own
	}
	return s.Find(ctx, viewer, code)
}

// pair returns the first duel that is looking for a person and can be joined, or zero.
func (s *Service) pair(ctx context.Context, plan Plan, player rules.PlayerID, join func(rules.MatchCode) error) (rules.MatchCode, error) {
	if !plan.Public {
		return 0, nil
	}
	seeking, err := s.store.SeekingDuels(ctx, player)
	for _, code := range seeking {
		if err := join(code); !errors.Is(err, rules.ErrDuelTaken) && !errors.Is(err, rules.ErrNotFound) {
			return code, err
		}
	}
	return 0, err
}

func (s *Service) newDuel(ctx context.Context, viewer rules.Viewer, plan Plan) (rules.MatchCode, error) {
	m, err := s.check(ctx, viewer, plan)
	if err != nil {
		return 0, err
	}
	m.Duel, m.Only, m.Computer = true, plan.duel.people, plan.duel.level
	if m.Only == nil {
		m.Only = []rules.PlayerID{viewer.Player}
	}
	if m.Computer == 0 && plan.duel.people == nil {
		m.Computer, err = s.Level(ctx, viewer.Player)
		if err != nil {
			return 0, err
		}
	}
	board, solution, err := s.dealDuel(ctx, m.Match)
	if err != nil {
		return 0, err
	}
	if m.Computer != 0 {
		m.Line, err = m.Computer.Play(board, solution, rules.Unpredictable())
		if err != nil {
			return 0, err
		}
	}
	return s.insert(ctx, m, board, rules.FullClear(board.Count()), rules.Schedule{})
}

// dealDuel returns a board that can be cleared and, if the computer needs it, how.
func (s *Service) dealDuel(ctx context.Context, m rules.Match) (engine.Board, []engine.Square, error) {
	for {
		board, _, err := s.deal(ctx, m, engine.Board{})
		if err != nil || m.Computer < rules.TopLevel {
			return board, nil, err
		}
		best, err := s.solver.Hint(ctx, solver.Owner(m.Owner), board)
		if err != nil || best.Cleared == board.Count() { // a busy solver may not find the line again
			return board, best.Moves, err
		}
	}
}

// Level returns the level at which the computer next plays a player.
func (s *Service) Level(ctx context.Context, player rules.PlayerID) (rules.Level, error) {
	duels, err := s.store.ComputerDuels(ctx, player)
	for _, code := range duels {
		r, err := s.store.Results(ctx, code)
		if err != nil {
			return 0, err
		}
		if r.State() == rules.MatchClosed {
			return rules.NextLevel(r, player), nil
		}
	}
	return 1, err
}
