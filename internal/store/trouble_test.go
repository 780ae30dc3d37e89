package store_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func troubled(t *testing.T, err error, want string) {
	t.Helper()
	cause, _ := rules.TroubleCause(err)
	if !strings.Contains(cause, want) {
		t.Errorf("got %v, want trouble because %s", err, want)
	}
}

// lockAll keeps every write out until the returned function is called.
func lockAll(t *testing.T, o store.Options) (unlock func()) {
	db, lock := database.Connect(t, o), `BEGIN; LOCK games, players, visits, settings IN EXCLUSIVE MODE`
	if o.URL == "" {
		lock = `BEGIN IMMEDIATE`
	}
	database.Exec(t, db, lock)
	return func() { database.Exec(t, db, `ROLLBACK`) }
}

func TestASilentDatabaseKeepsNobodyWaiting(t *testing.T) {
	t.Parallel()
	o, proxy := database.Behind(t, database.Postgres(t))
	o.Limit = 4 * time.Second
	p, ctx := open(t, o), t.Context()
	ada := p.enrol("ada")
	s := p.sit(ada, large).do(gamelog.Move)
	proxy.Silence()

	// More callers than connections, each of whom goes on after an error.
	start := time.Now()
	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() {
			_, err := p.Top(ctx, rules.Table{Size: small, Since: p.now}, "", 5)
			troubled(t, err, "not answering")
			_, err = p.Player(ctx, ada.ID)
			troubled(t, err, "not answering")
		})
		callers.Go(func() {
			_, err := s.try(gamelog.Move)
			troubled(t, err, "the database")
			troubled(t, p.Health(ctx), "the database")
		})
	}
	callers.Go(func() {
		_, err := store.Open(ctx, o)
		if err == nil || !strings.Contains(err.Error(), "cannot connect") {
			t.Errorf("opening gave %v", err)
		}
	})
	callers.Wait()
	if waited := time.Since(start); waited > 7*time.Second { // two whole limits would be 8 s
		t.Errorf("two calls in a row took %v", waited)
	}
	must(t, p.Check(ctx))

	proxy.Restore()
	rig.Eventually(t, "reads to work", func() bool { _, err := p.Revision(ctx); return err == nil })
	s.do(gamelog.Move)
	must(t, p.Health(ctx))
}

func TestAWriteThatRanOutOfTimeNeverRuns(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		var stall atomic.Bool
		stalled, release := make(chan struct{}), make(chan struct{})
		o.Limit = 2 * time.Second
		o.Committed = func(time.Duration) { // as a disk that stops answering would
			if stall.Swap(false) {
				close(stalled)
				<-release
			}
		}
		p := open(t, o)
		stall.Store(true)
		p.node.Announce(p.visit(rules.Player{ID: 1, Name: "guest"}))
		<-stalled
		troubled(t, p.Set(store.Timezone, "Asia/Tokyo"), "not answering")
		rig.Eventually(t, "the watchdog's check to fail", func() bool { return p.Check(t.Context()) != nil })
		close(release)
		rig.Eventually(t, "writes to work", func() bool { return p.Health(t.Context()) == nil })
		if zone := get(p.Setting(t.Context(), store.Timezone))(t); zone != "" {
			t.Errorf("a write that was refused set the zone to %s", zone)
		}
	})
}

func TestLeavingDoesNotWaitForALock(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		o.Patience = time.Hour
		p := open(t, o)
		s := p.sit(p.enrol("ada"), large).do(gamelog.Move)
		unlock := lockAll(t, o)
		p.node.Leave(s.here.ID)
		unlock()
		rig.Eventually(t, "the visit to go", func() bool { return len(get(p.Visits(t.Context()))(t)) == 0 })

		lockAll(t, o)
		p.node.Announce(s.here)
		p.end()
	})
}

func TestHealthFailsUntilAWriteWorks(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		o.Patience = 50 * time.Millisecond
		p := open(t, o)
		unlock := lockAll(t, o)
		troubled(t, p.Health(t.Context()), "locked")
		must(t, p.Check(t.Context())) // a restart would not help
		unlock()
		must(t, p.Health(t.Context()))
	})
}

func TestTheFirstMoveAfterAReadOnlySpellWorks(t *testing.T) {
	t.Parallel()
	o := database.Postgres(t)
	p, db := open(t, o), database.Connect(t, o)
	s := p.sit(p.enrol("ada"), large).do(gamelog.Move)
	// A connection keeps the setting that it was opened with.
	var name string
	must(t, db.QueryRow(`SELECT current_database()`).Scan(&name))
	database.Exec(t, db, `ALTER DATABASE `+name+` SET default_transaction_read_only = on`,
		`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	rig.Eventually(t, "reads to work", func() bool { _, err := p.Revision(t.Context()); return err == nil })
	troubled(t, p.Health(t.Context()), "read-only")
	_, err := s.try(gamelog.Move)
	troubled(t, err, "read-only")
	database.Exec(t, db, `ALTER DATABASE `+name+` RESET default_transaction_read_only`)
	s.do(gamelog.Move)
}

func TestAPanicFailsOneWrite(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		s := p.sit(p.enrol("ada"), large).do(gamelog.Move)
		for _, bare := range []bool{true, false} {
			var both sync.WaitGroup
			both.Go(func() { troubled(t, p.WriteThatPanics(bare), "a bug") })
			s = s.do(gamelog.Move)
			both.Wait()
		}
		if faults := p.faults(); faults != "" {
			t.Error(faults)
		}
	})
}

func TestAnAdminActionIsLoggedAtLeastOnce(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		o.Patience = 50 * time.Millisecond
		p := open(t, o)
		must(t, p.PostAdminAction(store.AdminAction{At: p.now, Admin: "host:root", Action: "player ban", Subject: "eve"}))
		var logged []string
		log := func(a store.AdminAction) { logged = append(logged, a.Subject) }
		db, lock := database.Connect(t, o), `BEGIN; LOCK admin_actions IN EXCLUSIVE MODE`
		if o.URL == "" {
			lock = `BEGIN IMMEDIATE`
		}
		database.Exec(t, db, lock)
		troubled(t, p.LogAdminActions(t.Context(), log), "locked")
		database.Exec(t, db, `ROLLBACK`)
		must(t, p.LogAdminActions(t.Context(), log))
		must(t, p.LogAdminActions(t.Context(), log))
		if got := strings.Join(logged, " "); got != "eve eve" {
			t.Errorf("logged %q, want it before the failed removal and once after", got)
		}
	})
}
