package store_test

import (
	"errors"
	"fmt"
	"strings"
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

func TestARacePassesToTheNextRacerAndClosesWhenAllHaveFinished(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada, bob, cy := a.enrol("ada"), a.enrol("bob"), a.enrol("cy")
		code := a.newMatch(rules.Race, ada, rules.Schedule{Wait: true, Length: time.Minute})
		first := a.await(code, ada)
		a.await(code, bob)
		a.await(code, cy)
		a.node.Leave(first.ID)
		r := get(a.Results(t.Context(), code))(t)
		if r.Match.OwnerName != "bob" || len(r.Lobby) != 2 {
			t.Errorf("the owner is %s, in the lobby %v", r.Match.OwnerName, r.Lobby)
		}

		must(t, a.StartMatch(code))
		refused(t, a.StartMatch(code), rules.ErrMatchStarted)
		a.pass(rules.Countdown - time.Millisecond)
		early, err := a.node.Enter(code, a.visit(bob))
		refused(t, err, rules.ErrMatchWaiting)
		if early.Board != (engine.Board{}) {
			t.Error("a refusal holds the board")
		}
		a.pass(time.Millisecond)
		a.enter(code, bob).finish()
		a.wantResults(code, "open; 1 bob finished 12 in 0s") // cy is about to enter
		playing := a.enter(code, cy)
		a.pass(time.Second)
		playing.finish()
		a.pass(time.Second)
		_, err = a.node.Enter(code, a.visit(ada))
		refused(t, err, rules.ErrMatchClosed)
		a.wantResults(code, "closed; 1 bob finished 12 in 0s; 2 cy finished 12 in 1s")
	})
}

func TestRacersWhoAskAtOnceGetOneRematch(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada, bob := a.enrol("ada"), a.enrol("bob")
		rematch := func(owner rules.Player, old rules.MatchCode) rules.MatchCode {
			m := a.planMatch(rules.Race, owner, rules.Schedule{Wait: true})
			m.Follows = old
			return get(a.CreateMatch(m))(t)
		}
		first := a.newMatch(rules.Race, ada, forAMinute)
		second := rematch(ada, first)
		if again := rematch(bob, first); again != second {
			t.Errorf("there are two rematches, %s and %s", second, again)
		}
		must(t, a.CloseMatch(second, 0))
		third := rematch(bob, second)
		if leads := get(a.Results(t.Context(), first))(t).Match.Rematch; leads != third {
			t.Errorf("the first code leads to %s, not %s", leads, third)
		}
	})
}

func TestAMatchTakes500AndAPlayerMakes10(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		owner := a.enrol("owner")
		var code rules.MatchCode
		for range rules.MostUnclosed {
			code = a.newMatch(rules.Contest, owner, forAMinute)
		}
		_, err := a.CreateMatch(a.planMatch(rules.Contest, owner, forAMinute))
		refused(t, err, rules.ErrTooManyOpen)

		outcomes := make(chan error, rules.MostEntrants+5)
		for i := range cap(outcomes) {
			go func() {
				player, err := a.Enrol(rules.Player{ID: rules.NewPlayerID(), Name: fmt.Sprint("p-", i), Size: small, Reached: small}, "", "", a.now)
				if err == nil {
					_, err = a.node.Enter(code, a.visit(player))
				}
				outcomes <- err
			}()
		}
		turnedAway := 0
		for range cap(outcomes) {
			if err := <-outcomes; err != nil {
				refused(t, err, rules.ErrMatchFull)
				turnedAway++
			}
		}
		if entries := len(get(a.Results(t.Context(), code))(t).Entries); entries != rules.MostEntrants || turnedAway != 5 {
			t.Errorf("%d entered, and %d were turned away", entries, turnedAway)
		}
		a.pass(time.Minute)
		a.newMatch(rules.Contest, owner, forAMinute)
	})
}

func TestAnOwnerEndsAMatchOnlyWhileAlone(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		owner := a.enrol("owner")
		code := a.newMatch(rules.Challenge, owner, forAMinute)
		ada := a.enter(code, a.enrol("ada")).do(gamelog.Move)
		refused(t, a.CloseMatch(code, owner.ID), rules.ErrOthersEntered)
		refused(t, a.DeleteMatch(code, owner.ID), rules.ErrOthersEntered)

		must(t, a.DeleteMatch(code, 0))
		_, err := ada.try(gamelog.Move)
		refused(t, err, rules.ErrMatchClosed)
		kept := get(a.Game(t.Context(), ada.game.ID))(t)
		if kept.State != gamelog.Abandoned || a.faults() != "" {
			t.Errorf("the game of a deleted match is %s, and verify finds %q", kept.State, a.faults())
		}
	})
}

func TestWhoeverLooksEarlyDoesNotRank(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		before, after, guest, returner, twin := a.enrol("before"), a.enrol("after"), a.enrol("guest1"), a.enrol("returner"), a.enrol("twin")
		code := a.newMatch(rules.Contest, a.enrol("owner"), forAMinute)
		must(t, a.RecordLook(t.Context(), code, before.ID))
		a.enter(code, before).finish()
		a.pass(time.Second)
		a.enter(code, after).finish()
		must(t, a.RecordLook(t.Context(), code, after.ID))

		// A guest's entry stays the guest's. It costs the rank only of a player who had not yet seen the board.
		a.enter(code, returner).do(gamelog.Move)
		a.pass(time.Second)
		a.enter(code, guest)
		for _, into := range []rules.Player{returner, twin} {
			if get(a.Merge(guest, into.ID))(t) {
				t.Fatal("a guest with an entry was merged away")
			}
			must(t, a.CarryLooks(guest.ID, into.ID))
		}
		a.enter(code, twin).finish()
		a.wantResults(code, "open; 1 after finished 12 in 0s; 2 returner playing 3 in 0s; 3 guest1 playing 0 in 0s; "+
			"0 before finished 12 in 0s; 0 twin finished 12 in 0s")
	})
}

func TestVerifyWorksAMatchOutAgainFromItsLogs(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		code := a.newMatch(rules.Contest, a.enrol("owner"), forAMinute)
		ada := a.enter(code, a.enrol("ada"))
		a.pass(time.Second)
		ada.do(gamelog.Move)
		a.pass(time.Minute)
		a.wantResults(code, "closed; 1 ada unfinished 3 in 1s")
		db := database.Connect(t, o)
		for _, c := range []struct{ damage, want string }{
			{`UPDATE entries SET best_ms = 500`, "is stored as clearing 3 in 500ms, but its log makes 3 in 1s"},
			{`UPDATE matches SET closes_at = opens_at + 1000`, "went on after the match closed"},
			{`UPDATE matches SET opens_at = opens_at + 1`, "began before the match opened"},
			{`UPDATE matches SET board = 'aaa'`, "on the match's board"},
		} {
			database.Exec(t, db, c.damage)
			if faults := a.faults(); !strings.Contains(faults, "match "+code.String()) || !strings.Contains(faults, c.want) {
				t.Errorf("after %s, verify finds %q", c.damage, faults)
			}
		}
	})
}
