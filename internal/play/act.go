package play

import (
	"errors"
	"fmt"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/rules"
)

// act passes an action to the owner of the state that it changes.
func (v *Visit) act(a action.Action) error {
	stale := false
	if meant, ok := a.(action.Meant); ok {
		a, stale = meant.Action, meant.For != v.Seen()
	}
	if invalid, ok := a.(action.Invalid); ok {
		return invalid.Err // and any question stays open
	}
	asked := v.question
	v.question = nil
	_, onBoard := a.(action.OnBoard)
	if err := v.seat.Permit(onBoard); err != nil {
		return err
	}
	if onBoard && stale {
		return game.ErrBoardChanged
	}

	switch a := a.(type) {
	case action.Move:
		return v.game.Move(a.At)
	case action.Undo:
		return v.game.Undo()
	case action.Redo:
		return v.game.Redo()
	case action.Hint:
		return v.meanwhile(v.game.Hint())
	case action.Reset:
		return v.ifSure(a.Sure, v.game.Reset)

	case action.Ladder:
		if v.seat.InLobby() {
			return v.seat.Leave()
		}
		return v.game.ChooseLadder()
	case action.Size:
		if err := v.game.Reached(a.Size); err != nil {
			return err
		}
		return v.ifSure(a.Sure, func() error { return v.game.ChooseSize(a.Size) })
	case action.Daily:
		return v.meanwhile(v.game.Daily(a.Daily))
	case action.Puzzle:
		return v.game.Puzzle(a.Rated)
	case action.Practise:
		return v.game.Practise(a.Board)
	case action.Retry:
		return v.withGame(a.Game, v.game.Retry)
	case action.Try:
		return v.try(a)
	case action.Resume:
		return v.game.Resume(a.Game)

	case action.Race:
		return v.await(v.seat.Create(match.Plan{Kind: rules.Race, Size: a.Size, Public: a.Public}))
	case action.Challenge:
		return v.await(v.seat.Create(match.Plan{Kind: rules.Challenge, Size: a.Size}))
	case action.Duel:
		return v.await(v.seat.Create(match.DuelPlan(a.Level)))
	case action.Join:
		return v.await(v.seat.Join(a.Code))
	case action.Rematch:
		return v.await(v.seat.Rematch())
	case action.Start:
		return v.seat.Start()
	case action.Leave:
		return v.seat.Leave()
	case action.Standings:
		return v.seat.Standings()
	case action.Matches:
		return v.listMatches()

	case action.Show:
		return v.tell(a.What)
	case action.Top:
		return v.top(a.Choice)
	case action.History:
		return v.tell(event.HistoryScreen{Viewer: v.session.Self()})
	case action.Browse:
		return v.browse(a.Filter)
	case action.More:
		return v.withViewer(func(viewer rules.Viewer) error { return v.tell(event.MoreScreen{Viewer: viewer}) })
	case action.Replay:
		return v.replay(a)
	case action.Watch:
		return v.watch(a)
	case action.Review:
		return v.withGame(a.Game, v.review)
	case action.Better:
		return v.better(a)
	case action.Solution:
		return v.solution(a.Daily)
	case action.Share:
		return v.withGame(a.Game, v.share)

	case action.WhoAmI:
		return v.tell(event.Identity{Who: v.session.Who()})
	case action.Rename:
		return v.rename(a.Name)
	case action.NewCode:
		return v.asStored(v.session.ReplaceCode)
	case action.SetPassword:
		return v.changePassword()
	case action.Login:
		return v.login(a.CodeOrName)
	case action.Logout:
		return v.logout()
	case action.LinkKey:
		return v.linkKey()
	case action.UnlinkKey:
		return v.unlinkKey()
	case action.Choose:
		return v.choose(a)

	case action.Answer:
		if asked == nil {
			return errors.New("that question is no longer open")
		}
		return asked.answer(a)
	case action.None:
		return nil
	case action.Exit:
		return v.tell(event.Left{})
	}
	return fmt.Errorf("a visit cannot do a %T", a)
}

// tell is for an action that has ended well.
func (v *Visit) tell(events ...event.Event) error {
	v.out.Add(events...)
	return nil
}

// A question takes the place of the prompt, until the next action.
type question struct {
	event.Ask
	answer func(action.Answer) error
}

func (v *Visit) ask(what event.Wanted, answer func(action.Answer) error) error {
	v.question = &question{event.Ask{For: what}, answer}
	return nil
}

// ifSure asks first if going on would abandon a game.
func (v *Visit) ifSure(sure bool, goOn func() error) error {
	if sure || !v.game.AtStake() {
		return goOn()
	}
	g := v.game.Game()
	ask := event.Ask{For: event.WhetherToAbandon, Game: g.ID, Cleared: g.Cleared, Squares: g.Squares}
	v.question = &question{ask, func(a action.Answer) error {
		switch {
		case v.game.Game().ID != g.ID:
			return game.ErrBoardChanged
		case !a.Yes:
			return v.tell(event.NotAbandoned)
		}
		return goOn()
	}}
	if g.CouldRank() {
		v.out.Add(event.AbandoningCounts)
	}
	return nil
}
