package rules

import (
	"errors"
	"fmt"

	"example.org/gridmatch/internal/gamelog"
)

// mayInMatch is May for a match's game. It is secret until the match closes.
func mayInMatch(v Viewer, action Action, g Game, secret bool) error {
	if err := mayReadEntry(v, g, secret); err != nil {
		return err
	}
	switch action {
	case ReadGame, WatchGame, SeePar:
		return nil
	case TakeHint:
		return errors.New("a match has no hints")
	case ReviewGame:
		return mayReviewEntry(v, g, secret)
	case RetryGame, ShareBoard:
		if secret {
			return errors.New("a match's board cannot be retried or passed on until the match closes")
		}
		return nil
	}
	return errors.New("that is not allowed")
}

func mayReadEntry(v Viewer, g Game, secret bool) error {
	switch {
	case v.Owns(g) || v.Admin || g.Match.Teacher:
		return nil
	case secret: // even from the player's teacher, who may be a rival in a match that is not the class's
		return errors.New("other players' moves in a match are hidden until it closes")
	case g.Match.Entrant || v.Oversees(g.Player):
		return nil
	}
	return fmt.Errorf("game %s is private: only those who entered its match may see it", g.ID)
}

func mayReviewEntry(v Viewer, g Game, secret bool) error {
	switch {
	case secret && (v.Owns(g) || g.Match.Entrant):
		return errors.New("a match has no review until it closes")
	case g.State == gamelog.Playing:
		return fmt.Errorf("game %s has not ended, so it has no review", g.ID)
	case g.Moves == 0 && g.Cleared == 0:
		return fmt.Errorf("game %s has no moves to review", g.ID)
	}
	return nil
}

// CostsRank reports whether a viewer who sees a game, as an admin or a teacher
// may, thereby gives up their rank in its match.
func CostsRank(v Viewer, g Game) bool {
	return g.Rules().InMatch && !g.Match.Closed && !v.Owns(g) && v.Player != 0
}
