package store_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

var large = engine.Ladder()[4]

func TestAGameHasOneWriter(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a, b := open(t, o), open(t, o)
		ada := a.enrol("ada")
		first := a.sit(ada, large).do(gamelog.Move)
		second := first
		second.process, second.here = b, b.visit(ada)

		_, err := second.try(gamelog.Move)
		refused(t, err, rules.ErrHeld)
		_, err = b.node.Claim(second.here, first.game.ID, false)
		refused(t, err, rules.ErrHeld)
		_, err = b.node.Claim(b.visit(b.enrol("eve")), first.game.ID, true)
		refused(t, err, rules.ErrNotFound)

		get(b.node.Claim(second.here, first.game.ID, true))(t)
		_, err = first.try(gamelog.Move)
		refused(t, err, rules.ErrHeld)
		if nudged := get(a.node.Poll(t.Context(), a.now))(t); !slices.Equal(nudged, []rules.VisitID{first.here.ID}) {
			t.Errorf("nudged %v, want the visit that lost the game", nudged)
		}
		second = second.do(gamelog.Move)
		if got := get(a.Game(t.Context(), first.game.ID))(t); got != second.game {
			t.Errorf("stored %+v, want %+v", got, second.game)
		}
	})
}

func TestRacingWritersLeaveOneValidLog(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := open(t, o)
		ada := a.enrol("ada")
		start := a.sit(ada, large).do(gamelog.Move)
		var accepted atomic.Int64
		var writers sync.WaitGroup
		for _, p := range []*process{a, a, open(t, o), open(t, o)} {
			writers.Go(func() {
				for range 20 {
					s := sitting{process: p, here: p.visit(ada)}
					s.game = get(p.node.Claim(s.here, start.game.ID, true))(t)
					s.position = get(get(p.Log(t.Context(), s.game))(t).Last())(t)
					if _, err := s.try([]gamelog.Action{gamelog.Move, gamelog.Undo}[s.game.Moves]); err == nil {
						accepted.Add(1)
					} else {
						refused(t, err, rules.ErrHeld)
					}
				}
			})
		}
		writers.Wait()
		if got := get(a.Game(t.Context(), start.game.ID))(t).Events; got != 1+int(accepted.Load()) || got == 1 || a.faults() != "" {
			t.Errorf("%d events were accepted after the first, and %d are stored\n%s", accepted.Load(), got, a.faults())
		}
	})
}

func TestARepeatedWriteIsStoredOnce(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		p := open(t, o)
		s := p.sit(p.enrol("ada"), small)
		for s.game.State != gamelog.Finished {
			before := s
			s = before.do(gamelog.Move)
			before.do(gamelog.Move)
			_, err := before.try(gamelog.Hint)
			refused(t, err, rules.ErrBehind)
		}
		if top := get(p.Top(t.Context(), rules.Table{Size: small}, "", 0))(t); len(top) != 1 || top[0].Games != 1 || p.faults() != "" {
			t.Errorf("got %+v\n%s", top, p.faults())
		}

		p.now = p.now.Add(time.Second)
		twin := p.sit(p.enrol("bob"), small)
		twin.game.ID = s.game.ID
		_, err := twin.try(gamelog.Move)
		refused(t, err, rules.ErrIDTaken)
	})
}

func TestADeadProcessHoldsNothing(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		dead, alive := open(t, o), open(t, o)
		ada := dead.enrol("ada")
		s := dead.sit(ada, large).do(gamelog.Move)
		if live := get(alive.LiveGames(t.Context()))(t); len(live) != 1 {
			t.Fatalf("live games: %+v", live)
		}
		dead.end() // with no Leave, as in a crash
		rig.Eventually(t, "its visit to go", func() bool { return len(get(alive.Visits(t.Context()))(t)) == 0 })
		get(alive.node.Claim(alive.visit(ada), s.game.ID, false))(t)

		get(alive.node.Poll(t.Context(), alive.now))(t)
		var rows int
		must(t, database.Connect(t, o).QueryRow(`SELECT count(*) FROM visits`).Scan(&rows))
		if rows != 1 {
			t.Errorf("%d visits are stored after a sweep, want only the living one", rows)
		}
	})
}

func TestWritesShareCommits(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		var commits atomic.Int64
		release := make(chan struct{})
		o.Committed = func(time.Duration) { <-release; commits.Add(1) }
		p := open(t, o)
		for range 100 {
			p.node.Announce(p.visit(rules.Player{ID: rules.NewPlayerID(), Name: "guest"}))
		}
		close(release)
		p.enrol("last")
		// A slow batch is committed in parts, so a busy machine takes more than the two that would do.
		if n, visits := commits.Load(), get(p.Visits(t.Context()))(t); n > 25 || len(visits) != 100 {
			t.Errorf("%d visits took %d commits", len(visits), n)
		}
	})
}
