package rules

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
)

// A Viewer is whoever asks to see or do something. The zero Viewer is a
// stranger, who may do least.
type Viewer struct {
	Player PlayerID
	Admin  bool
	// Students are the players in the classes that the viewer teaches.
	Students map[PlayerID]bool
	// Dailies are those of today that an admin has entered, and so competes on.
	Dailies []Daily
}

// Owns reports whether a game is the viewer's own.
func (v Viewer) Owns(g Game) bool { return v.Player != 0 && g.Player == v.Player }

// Oversees reports whether the viewer is an admin, or a player's teacher.
func (v Viewer) Oversees(player PlayerID) bool { return v.Admin || v.Students[player] }

// An Action is something that a viewer can do to a game.
type Action int

// The actions.
const (
	ReadGame   Action = iota // list it, print its log or replay it
	WatchGame                // follow it live
	TakeHint                 // during it
	SeePar                   // of its board
	ReviewGame               // have the solver judge its moves
	RetryGame                // practise its board, or a position from it
	VoidGame                 // take it off the leaderboards
	ShareBoard               // be given its board as a code, to pass on
)

// May returns nil if a viewer may do a thing to a game at a time, and otherwise
// the reason, in words for that viewer. now is in the server's time zone. Every
// way to a game asks here.
func May(v Viewer, action Action, g Game, now time.Time) error {
	if action == VoidGame {
		return mayVoid(v, g)
	}
	secret := g.Rules().Secret(g, DayOf(now))
	if g.Rules().InMatch {
		return mayInMatch(v, action, g, secret)
	}
	if g.Rules().OneTry && secret {
		return mayDuringPuzzle(v, action, g)
	}
	switch action {
	case ReadGame:
		return mayRead(v, g, secret)
	case WatchGame:
		if g.Rules().Watchable || v.Oversees(g.Player) {
			return nil
		}
		return fmt.Errorf("a %s game cannot be watched", g.Mode)
	case TakeHint:
		if !v.Owns(g) {
			return errors.New("only a game's own player can take a hint")
		}
		return mayUseSolver(v, g, secret, "hints")
	case SeePar:
		return maySeePar(v, g, secret)
	case ReviewGame:
		return mayReview(v, g, secret)
	case RetryGame:
		return mayRetry(v, g, secret)
	case ShareBoard:
		if secret {
			return errors.New("today's daily is shared by its name, not by its board")
		}
		return mayRead(v, g, secret)
	}
	return errors.New("that is not allowed")
}

// mayDuringPuzzle lets nobody help, or copy the position, while it is being tried.
func mayDuringPuzzle(v Viewer, action Action, g Game) error {
	if action == ReadGame || action == SeePar {
		return mayRead(v, g, false)
	}
	switch {
	case action == WatchGame && v.Oversees(g.Player):
		return nil
	case action == TakeHint:
		return errors.New("a puzzle has no hints: r gives up, and shows the answer")
	}
	return fmt.Errorf("game %s is a puzzle that is still being tried", g.ID)
}

func mayVoid(v Viewer, g Game) error {
	if v.Oversees(g.Player) {
		return nil
	}
	return errors.New("only an admin or the player's teacher may void a game")
}

func mayRead(v Viewer, g Game, secret bool) error {
	switch {
	case v.Owns(g) || v.Oversees(g.Player):
		return nil
	case secret:
		return errors.New("other players' moves on today's daily are hidden until the day ends")
	case g.Ranked || g.CountsForDaily():
		return nil
	}
	return fmt.Errorf("game %s is private: only its player and admins may see a game that is not ranked", g.ID)
}

// mayUseSolver holds the two rules that keep the solver from winning the
// leaderboards. Any ladder board could be typed in, so typed boards get no help.
func mayUseSolver(v Viewer, g Game, secret bool, what string) error {
	switch {
	case secret:
		return fmt.Errorf("today's daily has no %s until the day ends", what)
	case g.Chosen && !v.Admin:
		return fmt.Errorf("a board that was typed in has no %s", what)
	}
	return nil
}

func maySeePar(v Viewer, g Game, secret bool) error {
	if err := mayRead(v, g, secret); err != nil {
		return err
	}
	mode := g.Rules()
	switch {
	case mode.Clearable: // which everybody is told
		return nil
	case g.State == gamelog.Playing && !mode.ShowsPar:
		return errors.New("the best possible score is shown when the game ends")
	}
	return mayUseSolver(v, g, secret, "best possible score")
}

func mayReview(v Viewer, g Game, secret bool) error {
	if err := mayRead(v, g, secret); err != nil {
		return err
	}
	if g.State != gamelog.Finished && !g.Rules().OneTry { // a failed puzzle is abandoned
		return fmt.Errorf("game %s is not finished, so it has no review", g.ID)
	}
	if v.Admin && !slices.Contains(v.Dailies, g.Daily()) {
		return nil // an admin who is not competing may look into a score at once
	}
	return mayUseSolver(v, g, secret, "review")
}

func mayRetry(v Viewer, g Game, secret bool) error {
	if err := mayRead(v, g, secret); err != nil {
		return err
	}
	switch {
	case g.State == gamelog.Playing:
		return fmt.Errorf("game %s has not ended, so it cannot be retried yet", g.ID)
	case secret:
		return errors.New("today's daily cannot be retried until the day ends")
	}
	return nil
}
