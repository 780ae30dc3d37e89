package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func TestARacePassesToTheNextRacerAndClosesWhenAllHaveFinished(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada, bob, cy := a.enrol("ada"), a.enrol("bob"), a.enrol("cy")
		code := a.newMatch(rules.Race, ada, rules.Schedule{})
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
		first := a.newMatch(rules.Race, ada, rules.Schedule{})
		must(t, a.StartMatch(first))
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
		refused(t, a.DeleteMatch(code, owner.ID, true), rules.ErrOthersEntered)

		refused(t, a.DeleteMatch(code, 0, false), rules.ErrHasEntries)
		must(t, a.DeleteMatch(code, 0, true))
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

		// A guest's entry is withdrawn for a player who had one first, and costs the rank of any other.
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
		a.wantResults(code, "open; 1 after finished 12 in 0s; 2 returner playing 3 in 0s; 0 before finished 12 in 0s; 0 twin finished 12 in 0s")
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
