package game_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/presence"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/hubtest"
)

// stripes is a 6x8 board on which the bottom left square clears 6, eight times running.
const stripes = "abababab/abababab/abababab/abababab/abababab/abababab"

var bottomLeft = engine.Square{Row: 5}

// A table is an open game, with no visit around it.
type table struct {
	*game.Open
	t   *testing.T
	out *event.Outbox
}

func start(t *testing.T) *hubtest.Process {
	t.Parallel()
	return hubtest.Start(t, database.SQLite(t))
}

// sit opens a player's latest game, or a new one.
func sit(t *testing.T, p *hubtest.Process) table {
	t.Helper()
	session, out := p.Session("ada"), new(event.Outbox)
	here := presence.New(t.Context(), p.Hub, session)
	tb := table{game.New(p.Hub, session, here, out), t, out}
	t.Cleanup(func() { tb.Close(); here.Close() })
	if err := tb.ResumeLatest(""); err != nil {
		t.Fatal(err)
	}
	return tb
}

// did takes the outcome of a step that must succeed, and returns its events.
func (tb table) did(err error) []event.Event {
	tb.t.Helper()
	if err != nil {
		tb.t.Fatal(err)
	}
	return tb.out.Take()
}

func (tb table) wantCleared(want int) {
	tb.t.Helper()
	if got := tb.Position().Cleared(); got != want {
		tb.t.Fatalf("the board has %d cleared, want %d", got, want)
	}
}

func TestAMoveIsStoredBeforeItIsShown(t *testing.T) {
	p := start(t)
	p.Deal(stripes)
	tb := sit(t, p)
	if tb.Stored() {
		t.Fatal("a game with no move is stored")
	}
	cleared := hubtest.Want[event.Cleared](t, tb.did(tb.Move(bottomLeft)))
	stored, err := p.Store.Game(t.Context(), tb.Game().ID)
	if err != nil || stored.Cleared != 6 || cleared.Group.Len() != 6 || cleared.From.String() != stripes {
		t.Errorf("the store has %+v (%v), and the event is %+v", stored, err, cleared)
	}
}

func TestAnIllegalStepChangesNothing(t *testing.T) {
	tb := sit(t, start(t))
	tb.out.Take()
	for name, err := range map[string]error{"move": tb.Move(engine.Square{Row: 9}), "undo": tb.Undo(), "redo": tb.Redo()} {
		if err == nil {
			t.Errorf("the %s was accepted", name)
		}
	}
	if events := tb.out.Take(); tb.Stored() || len(events) > 0 {
		t.Errorf("stored: %t, with events %s", tb.Stored(), hubtest.Kinds(events))
	}
}

func TestAMoveThatTheStoreRefusesIsNotAdopted(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	o.Patience = 50 * time.Millisecond
	p, db := hubtest.Start(t, o), database.Connect(t, o)
	p.Deal(stripes)
	tb := sit(t, p)
	tb.did(tb.Move(bottomLeft))

	database.Exec(t, db, `BEGIN IMMEDIATE`)
	if err := tb.Move(bottomLeft); !errors.Is(err, game.ErrUnsaved) || !tb.Unsure() {
		t.Fatalf("got %v, unsure: %t", err, tb.Unsure())
	}
	tb.wantCleared(6)
	database.Exec(t, db, `ROLLBACK`)
	tb.did(tb.Move(bottomLeft))
	tb.wantCleared(12)
}

func TestAGameIsReadBackIfTheStoreIsAhead(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	p := hubtest.Start(t, o)
	p.Deal(stripes)
	tb := sit(t, p)
	tb.did(tb.Move(bottomLeft))
	// As after a commit whose answer was lost.
	database.Exec(t, database.Connect(t, o),
		`INSERT INTO events SELECT game, 1, ms, action, square, 12 FROM events`, `UPDATE games SET events = 2, moves = 2, cleared = 12`)

	if err := tb.Undo(); !errors.Is(err, game.ErrBoardChanged) {
		t.Fatalf("an undo that was meant for the earlier position got %v", err)
	}
	tb.wantCleared(12)
}

func TestOnlyResumeTakesAGameFromAnotherConnection(t *testing.T) {
	p := start(t)
	p.Deal(stripes)
	first := sit(t, p)
	first.did(first.Move(bottomLeft))
	id := first.Game().ID

	second := sit(t, p)
	second.Reopen(id)
	if held := hubtest.Want[event.HeldElsewhere](t, second.out.Take()); held.Game != id || second.Game().ID == id {
		t.Fatalf("offered %s, with %s on the board", held.Game, second.Game().ID)
	}
	hubtest.Want[event.Resumed](t, second.did(second.Resume(0)))
	second.did(second.Undo()) // so the undo list came too
	second.wantCleared(0)

	if err := first.Move(bottomLeft); err == nil || first.Game().ID == id {
		t.Errorf("the first connection played on: %v", err)
	}
	hubtest.Want[event.TakenOver](t, first.out.Take())
}

func TestEachModeSuppliesWhatFollowsIt(t *testing.T) {
	p := start(t)
	p.Deal(stripes)
	tb := sit(t, p)
	finish := func() {
		t.Helper()
		for !tb.Position().Finished() {
			tb.did(tb.Move(tb.Position().Board().Moves()[0]))
		}
		if !tb.Report() || tb.Report() {
			t.Fatal("a game's end must be reported once")
		}
		hubtest.Want[event.Finished](t, tb.out.Take())
		tb.GoOn()
	}
	finish()
	if g := tb.Game(); g.Mode != gamelog.Ladder || g.Size.String() != "8x10" || tb.Undo() == nil {
		t.Fatalf("after the ladder's 6x8 comes %s at %s", g.Mode, g.Size)
	}

	tb.did(tb.Move(tb.Position().Board().Moves()[0]))
	ladder := tb.Game().ID
	board, _ := engine.ParseBoard("aab/abc/ccc")
	tb.did(tb.Practise(board))
	finish()
	if tb.Game().ID != ladder {
		t.Errorf("after practice comes %+v", tb.Game())
	}
}

func TestResetAbandonsALadderGameAndRewindsAnyOther(t *testing.T) {
	p := start(t)
	p.Deal(stripes)
	tb := sit(t, p)
	tb.did(tb.Move(bottomLeft))
	if !tb.AtStake() {
		t.Error("a ladder game with a move is not at stake")
	}
	if lost := hubtest.Want[event.Abandoned](t, tb.did(tb.Reset())).Game; lost.Cleared != 6 || lost.ID == tb.Game().ID {
		t.Errorf("abandoned %+v", lost)
	}

	board, _ := engine.ParseBoard(stripes)
	tb.did(tb.Practise(board))
	tb.did(tb.Move(bottomLeft))
	practice := tb.Game().ID
	tb.did(tb.Reset())
	if tb.wantCleared(0); tb.AtStake() || tb.Game().ID != practice {
		t.Errorf("practice went on as %+v", tb.Game())
	}
}

func TestAHintForAnEarlierPositionIsDropped(t *testing.T) {
	p := start(t)
	p.Deal(stripes)
	tb := sit(t, p)
	if work, err := tb.Hint(); work != nil || !strings.Contains(hubtest.Kinds(tb.did(err)), "Remark") {
		t.Fatal("the first request must only warn")
	}
	work, err := tb.Hint()
	tb.did(err)
	rest := work(t.Context())
	tb.did(tb.Move(bottomLeft))
	if events := tb.did(rest()); len(events) > 0 || tb.Game().Hints > 0 {
		t.Errorf("got %s, and %d hints", hubtest.Kinds(events), tb.Game().Hints)
	}
}

func TestAPuzzleWaitsAfterItsEnd(t *testing.T) {
	tb := sit(t, start(t))
	hubtest.Want[event.PuzzleDealt](t, tb.did(tb.Puzzle(true)))
	if _, err := tb.Hint(); err == nil || tb.Undo() == nil {
		t.Error("a puzzle allows a hint or an undo")
	}
	tb.did(tb.Reset())
	tb.Report()
	if hubtest.Want[event.PuzzleEnded](t, tb.out.Take()).Result.Solved() {
		t.Error("giving up solved it")
	}
	tb.GoOn()
	if err := tb.Move(tb.Position().Board().Moves()[0]); err == nil || !tb.Paused() {
		t.Errorf("a move after the end got %v", err)
	}
}
