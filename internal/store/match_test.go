package store_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

// Each first legal move on this board clears 3, and the fourth finishes it.
const matchBoard = "aaa/bbb/ccc/ddd"

// An arena is a process whose database's clock stands still until a test moves it.
type arena struct {
	*process
	clock *database.Clock
}

func openArena(t *testing.T, o store.Options) arena {
	t.Helper()
	p := open(t, o)
	return arena{p, database.StopClock(t, o, p.now)}
}

func (a arena) pass(d time.Duration) {
	a.clock.Pass(d)
	a.now = a.clock.Now()
}

func (p *process) planMatch(kind rules.MatchKind, owner rules.Player, s rules.Schedule) store.NewMatch {
	p.t.Helper()
	board := get(engine.ParseBoard(matchBoard))(p.t)
	m := rules.Match{Code: rules.NewMatchCode(), Kind: kind, Owner: owner.ID, Board: board, Size: board.Size(), Par: board.Count()}
	return store.NewMatch{Match: get(m.Scheduled(s, get(p.Now(p.t.Context()))(p.t)))(p.t), Limited: true}
}

func (p *process) newMatch(kind rules.MatchKind, owner rules.Player, s rules.Schedule) rules.MatchCode {
	p.t.Helper()
	return get(p.CreateMatch(p.planMatch(kind, owner, s)))(p.t)
}

func (p *process) enter(code rules.MatchCode, player rules.Player) sitting {
	p.t.Helper()
	here := p.visit(player)
	game := get(p.node.Enter(code, here))(p.t)
	return sitting{p, here, game, gamelog.Start(game.Board)}
}

func (p *process) await(code rules.MatchCode, player rules.Player) rules.Presence {
	p.t.Helper()
	here := p.visit(player)
	p.node.Announce(here)
	must(p.t, p.Await(code, here))
	return here
}

func (p *process) wantResults(code rules.MatchCode, want string) {
	p.t.Helper()
	r := get(p.Results(p.t.Context(), code))(p.t)
	got := string(r.State())
	for _, e := range r.Entries {
		got += fmt.Sprintf("; %d %s %s %d in %s", e.Rank, e.Name, e.Status, e.Cleared, e.Took)
	}
	if got != want {
		p.t.Errorf("the results are\n%s, want\n%s", got, want)
	}
	if faults := p.faults(); faults != "" {
		p.t.Errorf("verify finds:\n%s", faults)
	}
}

var forAMinute = rules.Schedule{Length: time.Minute}

func TestTheDatabaseTellsTheTime(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		before := time.Now().Add(-time.Millisecond)
		now := get(p.Now(t.Context()))(t)
		if now.Before(before) || now.After(time.Now().Add(time.Millisecond)) {
			t.Errorf("the database says %v at %v", now, before)
		}
	})
}

func TestAnEntryScoresItsBestMomentAndEndsAtTheClose(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		code := a.newMatch(rules.Contest, a.enrol("owner"), forAMinute)
		ada, bob := a.enter(code, a.enrol("ada")), a.enter(code, a.enrol("bob"))
		a.pass(time.Second)
		cy := a.enter(code, a.enrol("cy"))
		a.enter(code, a.enrol("idle"))
		a.pass(time.Second)
		ada = ada.do(gamelog.Move, gamelog.Move, gamelog.Undo, gamelog.Undo)
		bob.finish()
		a.pass(time.Second)
		cy.do(gamelog.Move, gamelog.Move) // who began a second later, and so ties
		ada = ada.do(gamelog.Move, gamelog.Move, gamelog.Undo)
		a.wantResults(code, "open; 1 bob finished 12 in 2s; 2 ada playing 6 in 2s; 2 cy playing 6 in 2s; 4 idle playing 0 in 0s")

		// The match closes while no process has the store open.
		a.end()
		a.clock.Pass(time.Hour)
		later := open(t, o)
		get(later.SettleMatches(t.Context()))(t)
		game := get(later.Game(t.Context(), ada.game.ID))(t)
		log := get(later.Log(t.Context(), game))(t)
		last := log.Events[len(log.Events)-1]
		if game.State != gamelog.Abandoned || last != (gamelog.Event{Elapsed: time.Minute, Do: gamelog.Abandon, Cleared: 3}) {
			t.Errorf("the open game is %s, and ends with %+v", game.State, last)
		}
		later.wantResults(code, "closed; 1 bob finished 12 in 2s; 2 ada unfinished 6 in 2s; 2 cy unfinished 6 in 2s; 4 idle unfinished 0 in 0s")
		if pace := fmt.Sprint(get(later.Pace(t.Context(), ada.game.ID))(t)); pace != "[{3 2s} {6 2s}]" {
			t.Errorf("the pace is %s", pace)
		}
	})
}

func TestOnlyTheDatabasesClockLetsAMoveIn(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		code := a.newMatch(rules.Contest, a.enrol("owner"), forAMinute)
		ada := a.enter(code, a.enrol("ada"))
		a.pass(time.Minute - time.Millisecond)
		inTime := ada.do(gamelog.Move)

		a.clock.Pass(time.Millisecond) // and the server's own clock is slow
		_, err := inTime.try(gamelog.Move)
		refused(t, err, rules.ErrMatchClosed)
		_, err = a.node.Enter(code, a.visit(a.enrol("late")))
		refused(t, err, rules.ErrMatchClosed)
		a.wantResults(code, "closed; 1 ada unfinished 3 in 59.999s")

		// A move that was counted is not refused when its lost commit is tried again.
		ada.do(gamelog.Move)
		a.clock.Pass(-time.Minute)
		_, err = inTime.try(gamelog.Move)
		refused(t, err, rules.ErrMatchClosed)
		a.wantResults(code, "closed; 1 ada unfinished 3 in 59.999s")
	})
}

func TestAMoveThatRacesTheCloseIsCountedOrRefused(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		o.Patience = 10 * time.Second
		servers := []*process{open(t, o), open(t, o)}
		code := servers[0].newMatch(rules.Contest, servers[0].enrol("owner"), rules.Schedule{})
		told := make([]sitting, 12)
		var warm, done sync.WaitGroup
		for i := range told {
			server := servers[i%2]
			told[i] = server.enter(code, server.enrol(fmt.Sprint("racer", i)))
			told[i].process = &process{Store: server.Store, node: server.node, t: t}
			warm.Add(1)
			done.Go(func() {
				warmed := sync.OnceFunc(warm.Done)
				defer warmed()
				for turn := 0; turn < gamelog.MaxEvents; turn++ {
					told[i].now = time.Now().Add(time.Millisecond).Truncate(time.Millisecond)
					next, err := told[i].try([]gamelog.Action{gamelog.Move, gamelog.Undo}[turn%2])
					if err != nil {
						if !errors.Is(err, rules.ErrMatchClosed) {
							t.Errorf("a move failed with %v", err)
						}
						return
					}
					told[i] = next
					warmed()
				}
			})
		}
		warm.Wait()
		must(t, servers[1].CloseMatch(code, 0))
		atOnce := get(servers[0].Results(t.Context(), code))(t)
		done.Wait()
		for _, s := range told {
			stored := get(servers[0].Game(t.Context(), s.game.ID))(t)
			if stored.Events != s.game.Events+1 || stored.State != gamelog.Abandoned {
				t.Errorf("%s was told of %d events, and the store has %d in a game that is %s", stored.Name, s.game.Events, stored.Events, stored.State)
			}
		}
		after := get(servers[1].Results(t.Context(), code))(t)
		if fmt.Sprint(atOnce.Entries) != fmt.Sprint(after.Entries) {
			t.Errorf("closed results changed from\n%v to\n%v", atOnce.Entries, after.Entries)
		}
		if faults := servers[0].faults(); faults != "" {
			t.Error(faults)
		}
	})
}
