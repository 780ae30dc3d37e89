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
	"example.org/gridmatch/internal/testkit/rig"
)

func TestAPausedServerHoldsUpNobodyElsesMoves(t *testing.T) {
	t.Parallel()
	o := database.Postgres(t)
	o.Patience = time.Minute // so that a write which waits for the lock outlasts the test
	paused, running := open(t, o), open(t, o)
	ada, bob := paused.enrol("ada"), running.enrol("bob")
	shared := paused.sit(ada, small).finish().Board
	must(t, paused.RaisePar(shared, rules.FullClear(shared.Count())))

	resume := paused.PauseInAGamesEnd(ada.ID, shared)
	defer resume() //nolint:errcheck // for a test that has failed already
	renamed := make(chan error, 1)
	go func() { renamed <- running.Rename(ada.ID, "adele") }() // which needs a row that is locked
	db := database.Connect(t, o)
	rig.Eventually(t, "the write to wait for the lock", func() (waiting bool) {
		must(t, db.QueryRow(`SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`).Scan(&waiting))
		return waiting
	})

	before := get(running.Revision(t.Context()))(t)
	sitting := running.sit(bob, small)
	sitting.game.Board, sitting.position = shared, gamelog.Start(shared)
	sitting.finish()
	if len(renamed) > 0 || get(running.Revision(t.Context()))(t) == before {
		t.Errorf("the game did not end, and count, while the other server was paused")
	}
	must(t, errors.Join(resume(), <-renamed))
	if faults := running.faults(); faults != "" {
		t.Error(faults)
	}
}

func TestIdleConnectionsAreGivenBack(t *testing.T) {
	t.Parallel()
	o := database.Postgres(t)
	p, db := open(t, o), database.Connect(t, o)
	connections := func() (n int) {
		must(t, db.QueryRow(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'gridmatch'`).Scan(&n))
		return n
	}
	blocker := database.Connect(t, o)
	database.Exec(t, blocker, `BEGIN; LOCK revision`)
	var reads sync.WaitGroup
	for range 8 {
		reads.Go(func() { _, _ = p.Revision(t.Context()) })
	}
	rig.Eventually(t, "the pool to fill", func() bool { return connections() >= 9 })
	database.Exec(t, blocker, `ROLLBACK`)
	reads.Wait()
	rig.Eventually(t, "all but the lock's connection to close", func() bool { return connections() == 1 })
}

func TestADeletedNameIsGoneFromTheStatistics(t *testing.T) {
	t.Parallel()
	o := database.Postgres(t)
	p, db := open(t, o), database.Connect(t, o)
	var players []rules.PlayerID
	for i := range 4 {
		players = append(players, p.enrol(fmt.Sprint("forget", i)).ID)
	}
	quotes := func(name string) (n int) {
		must(t, db.QueryRow(`SELECT count(*) FROM pg_stats s WHERE schemaname = current_schema() AND s::text LIKE $1`, "%"+name+"%").Scan(&n))
		return n
	}
	database.Exec(t, db, `ANALYZE`)
	// The second deletion leaves the tables empty.
	for _, doomed := range []struct {
		name string
		ids  []rules.PlayerID
	}{{"forget0", players[:1]}, {"forget", players[1:]}} {
		if quotes(doomed.name) == 0 {
			t.Fatalf("the statistics do not quote %s even before", doomed.name)
		}
		must(t, p.Delete(doomed.ids...))
		rig.Eventually(t, doomed.name+" to be gone", func() bool {
			_, err := p.node.Poll(t.Context(), p.later()) // which finishes the work if another test was in the way
			return err == nil && quotes(doomed.name) == 0
		})
	}
}

func (p *process) later() time.Time {
	p.now = p.now.Add(time.Minute)
	return p.now
}

func TestAHurriedParIsOfferedToAnyServerUntilItIsSettled(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		first := open(t, o)
		board := engine.Deal(small, first.random)
		must(t, first.RaiseHurriedPar(board, rules.Par{Best: 3, Solved: true}))
		first.end()

		second, third := open(t, o), open(t, o)
		if got := get(second.TakeHurriedBoard(t.Context(), second.now))(t); got != board {
			t.Fatalf("got %s, want %s", got, board)
		}
		_, err := third.TakeHurriedBoard(t.Context(), third.now)
		refused(t, err, rules.ErrNotFound)
		get(third.TakeHurriedBoard(t.Context(), third.later()))(t) // the second has died
		must(t, third.SettleHurriedPar(board, rules.Par{Best: 9, Solved: true}))
		_, err = third.TakeHurriedBoard(t.Context(), third.later())
		refused(t, err, rules.ErrNotFound)
		if par := get(second.Par(t.Context(), board))(t); par.Best != 9 {
			t.Errorf("the par is %+v", par)
		}
	})
}
