package store_test

import (
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
)

func TestARaceClosesWhenItsLastRacerHasBeenGoneForThirtySeconds(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada, bob := a.enrol("ada"), a.enrol("bob")
		code := a.newMatch(rules.Race, ada, rules.Schedule{})
		must(t, a.StartMatch(code))
		entry := a.enter(code, bob).do(gamelog.Move)
		a.enter(code, ada).finish()
		pass := func(d time.Duration) {
			get(a.SettleMatches(t.Context()))(t)
			a.pass(d)
		}
		away := func() {
			a.node.Leave(entry.here.ID)
			for len(get(a.VisitsOf(t.Context(), bob.ID))(t)) > 0 { // Leave does not wait for a slow disk
				time.Sleep(time.Millisecond)
			}
		}
		const open = "open; 1 ada finished 12 in 0s; 2 bob playing 3 in 0s"

		away()
		pass(10 * time.Second)
		get(a.node.Claim(entry.here, entry.game.ID, true))(t)
		pass(15 * time.Second)
		away()
		pass(rules.GoneAfter - time.Millisecond)
		a.wantResults(code, open)
		pass(time.Millisecond)
		a.wantResults(code, "closed; 1 ada finished 12 in 0s; 2 bob unfinished 3 in 0s")
	})
}

func TestOnlyAMatchWithACommonStartTimesFromIt(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		code := a.newMatch(rules.Contest, a.enrol("owner"), rules.Schedule{Wait: true})
		must(t, a.StartMatch(code))
		ada := a.enter(code, a.enrol("ada"))
		a.pass(4 * time.Second)
		ada.finish()
		a.pass(time.Minute)
		a.enter(code, a.enrol("late")).finish()
		a.wantResults(code, "open; 1 ada finished 12 in 4s; 2 late finished 12 in 1m4s")
		database.Exec(t, database.Connect(t, o), `UPDATE matches SET common_start = FALSE`) // as the migration leaves older matches
		a.wantResults(code, "open; 1 late finished 12 in 0s; 2 ada finished 12 in 4s")
	})
}

func TestDuelsMadeAtTheSameMomentBecomeOne(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		servers := []*process{openArena(t, o).process, open(t, o)}
		var codes [2]rules.MatchCode
		var visits [2]rules.Presence
		for i, name := range []string{"ada", "bob"} {
			player := servers[i].enrol(name)
			visits[i] = servers[i].visit(player)
			servers[i].node.Announce(visits[i])
			m := servers[i].planMatch(rules.Race, player, rules.Schedule{})
			m.Duel, m.Public, m.Computer, m.Only, m.Lobby = true, true, 1, []rules.PlayerID{player.ID}, visits[i].ID
			codes[i] = get(servers[i].CreateMatch(m))(t)
		}
		var swaps sync.WaitGroup
		var failed [2]error
		for i := range servers {
			swaps.Go(func() { failed[i] = servers[i].SwapDuel(codes[i], codes[1-i], visits[i]) })
		}
		swaps.Wait()
		left := get(servers[0].AllMatches(t.Context()))(t)
		if len(left) != 1 || len(left[0].Only) != 2 || left[0].Computer != 0 || (failed[0] == nil) == (failed[1] == nil) {
			t.Errorf("the swaps gave %v, and left %+v", failed, left)
		}
	})
}
