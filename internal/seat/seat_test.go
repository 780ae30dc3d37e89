package seat

import (
	"errors"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/game"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/match"
	"example.org/gridmatch/internal/presence"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/hubtest"
)

var admin = rules.Viewer{Admin: true}

// An arena has one contest, which waits to be started, and a clock that stands still.
type arena struct {
	*hubtest.Process
	*database.Clock
	t    *testing.T
	code rules.MatchCode
}

func openArena(t *testing.T) arena {
	t.Parallel()
	o := database.SQLite(t)
	a := arena{Process: hubtest.Start(t, o), t: t}
	a.Clock = database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
	board, _ := engine.ParseBoard("aaa/bbb")
	m, err := a.Hub.Matches.Create(t.Context(), admin, match.Plan{Kind: rules.Contest, Board: board, Schedule: rules.Schedule{Wait: true, Length: time.Hour}})
	a.must(err)
	a.code = m.Code
	return a
}

func (a arena) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a arena) open() {
	a.t.Helper()
	_, err := a.Hub.Matches.Start(a.t.Context(), admin, a.code)
	a.must(err)
	a.Pass(time.Minute)
}

// A sitter is a seat and its open game, with no visit around them.
type sitter struct {
	*Seat
	arena arena
}

func (a arena) join() sitter {
	a.t.Helper()
	session, out := a.Session("ada"), new(event.Outbox)
	here := presence.New(a.t.Context(), a.Hub, session)
	open := game.New(a.Hub, session, here, out)
	s := sitter{New(a.Hub, session, here, open, out), a}
	a.t.Cleanup(func() { s.Close(); open.Close(); here.Close() })
	a.must(open.ResumeLatest(""))
	out.Take()
	_, err := s.Join(a.code)
	a.must(err)
	return s
}

// did takes the outcome of an action, and lets the seat follow the game, as a visit does.
func (s sitter) did(err error) {
	s.arena.t.Helper()
	s.arena.must(err)
	s.FollowGame()
}

func (s sitter) move() { s.did(s.game.Move(engine.Square{Row: 1})) }

// reaches follows the match until the seat is at a stage, and returns the events so far.
func (s sitter) reaches(want stage) []event.Event {
	s.arena.t.Helper()
	for timeout := time.After(client.Patience); s.stage != want; {
		select {
		case <-s.presence.Wake():
			s.did(s.FollowMatch())
		case <-timeout:
			s.arena.t.Fatalf("the stage is %04b, want %04b", s.stage, want)
		}
	}
	return s.out.Take()
}

func TestEachCauseHasOneOutcome(t *testing.T) {
	for i, a := range changes {
		for _, b := range changes[:i] {
			if a.on == b.on && a.from&b.from != 0 {
				t.Errorf("cause %d has two rows from %04b", a.on, a.from&b.from)
			}
		}
	}
}

func TestFromTheLobbyToTheResults(t *testing.T) {
	a := openArena(t)
	s := a.join()
	hubtest.Want[event.Lobby](t, s.reaches(waiting))
	if s.Permit(true) == nil || s.Permit(false) != nil || !s.MustWait() {
		t.Error("a lobby must refuse only what is meant for a board")
	}
	a.open()
	hubtest.Want[event.Entered](t, s.reaches(playing))
	s.move()
	s.move()
	if entries := hubtest.Want[event.Standings](t, s.reaches(done)).Results.Entries; len(entries) != 1 || entries[0].Cleared != 6 {
		t.Errorf("the standings are %+v", entries)
	}
}

func TestEveryWayOutOfALobbyShowsTheBoardAndFreesThePlace(t *testing.T) {
	for name, leave := range map[string]func(sitter) error{
		"leave":        func(s sitter) error { return s.Leave() },
		"another game": func(s sitter) error { return s.game.Puzzle(false) },
		"the match is deleted": func(s sitter) error {
			_, err := s.hub.Matches.Delete(s.ctx, admin, s.code(), true)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := openArena(t)
			s := a.join()
			s.reaches(waiting)
			s.did(leave(s))
			hubtest.Want[event.Board](t, s.reaches(away))
			if results, _ := a.Hub.Matches.Show(t.Context(), admin, a.code); len(results.Lobby) > 0 || s.Match() != 0 || s.Permit(true) != nil {
				t.Errorf("the lobby has %+v, and the seat is in %v", results.Lobby, s.Match())
			}
		})
	}
}

func TestAnEntryWaitsBehindAnotherGame(t *testing.T) {
	a := openArena(t)
	a.open()
	s := a.join()
	s.move()
	entry := s.game.Game().ID
	s.did(s.game.BackToLadder())
	hubtest.Want[event.EntryKept](t, s.reaches(away))

	s.did(s.game.Resume(entry))
	s.reaches(playing)
	if _, competing := s.Contest(); !competing || s.game.Position().Cleared() != 3 {
		t.Errorf("competing: %t, at %+v", competing, s.game.Game())
	}
}

func TestAMoveTypedAsTheMatchClosesGoesToNoOtherBoard(t *testing.T) {
	a := openArena(t)
	a.open()
	s := a.join()
	s.move()
	a.Pass(2 * time.Hour)
	hubtest.Want[event.Standings](t, s.reaches(done))
	if mode := s.game.Game().Mode; mode != gamelog.Ladder {
		t.Errorf("the board is %s", mode)
	}
	if first, second := s.Permit(true), s.Permit(true); !errors.Is(first, game.ErrTooLate) || second != nil {
		t.Errorf("the next two moves got %v and %v", first, second)
	}
}

func TestJoiningAgainGivesTheSameEntry(t *testing.T) {
	a := openArena(t)
	a.open()
	first := a.join()
	first.move()
	second := a.join()
	if !hubtest.Want[event.Entered](t, second.reaches(playing)).Resumed {
		t.Error("the entry began again")
	}
	second.move()
	if entries := hubtest.Want[event.Standings](t, a.join().reaches(done)).Results.Entries; len(entries) != 1 {
		t.Errorf("the standings are %+v", entries)
	}
}
