package play_test

import (
	"errors"
	"io"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/hubtest"
)

// A script is a front end that has all of its input ready at once.
type script struct {
	actions []action.Action
	shown   []event.Event
}

func (s *script) Show(events []event.Event) { s.shown = append(s.shown, events...) }

func (*script) Await(step func()) { step() }

func (s *script) Listen() <-chan play.Input {
	input := make(chan play.Input, 1)
	input <- func() (a action.Action, err error) {
		if len(s.actions) == 0 {
			return nil, io.EOF
		}
		a, s.actions = s.actions[0], s.actions[1:]
		return a, nil
	}
	return input
}

var bottomLeft = action.Move{At: engine.Square{Row: 5}}

// visit begins on a roomy board, with no SSH.
func visit(t *testing.T) *play.Visit {
	t.Parallel()
	p := hubtest.Start(t, database.SQLite(t))
	p.Deal(roomy)
	v := play.New(t.Context(), p.Hub, p.Session("ada"))
	t.Cleanup(v.Close)
	v.Start(nil)
	return v
}

func TestTheLoopTakesNoInputAheadOfSlowWork(t *testing.T) {
	v := visit(t)
	front := &script{actions: []action.Action{action.Race{}, bottomLeft, action.Exit{}, action.Undo{}}}
	equal(t, "the end", v.Run(front, nil), nil)
	hubtest.Want[event.Lobby](t, front.shown)
	contains(t, hubtest.Want[event.Refused](t, front.shown).Err.Error(), "there is no board yet")
	equal(t, "actions left after Exit", len(front.actions), 1)
}

func TestAMoveThatIsSentTwiceIsPlayedOnce(t *testing.T) {
	v := visit(t)
	move := action.Meant{Action: bottomLeft, For: v.Seen()}
	equal(t, "the first time", hubtest.Kinds(v.Do(move)), "Cleared Board")
	if err := hubtest.Want[event.Refused](t, v.Do(move)).Err; !errors.Is(err, game.ErrBoardChanged) {
		t.Errorf("the second time: %v", err)
	}
	equal(t, "cleared", v.Status().Game.Cleared, 6)
}

func TestAnyOtherActionWithdrawsAQuestion(t *testing.T) {
	v := visit(t)
	v.Do(bottomLeft)
	v.Do(action.Reset{})
	equal(t, "the question", v.Asking().For, event.WhetherToAbandon)
	v.Do(bottomLeft)
	hubtest.Want[event.Refused](t, v.Do(action.Answer{Yes: true}))
	equal(t, "cleared", v.Status().Game.Cleared, 12)

	v.Do(action.Reset{})
	hubtest.Want[event.Abandoned](t, v.Do(action.Answer{Yes: true}))
}
