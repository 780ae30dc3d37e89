package store_test

import (
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/rig"
)

// found searches a data folder from another process, since closing a database's
// file in this one would drop SQLite's locks on it.
func found(t *testing.T, o store.Options, text string) string {
	out, _ := exec.Command(need.Program(t, "grep"), "-rl", text, o.Dir).Output() // status 1 means none
	return string(out)
}

func TestDeletedNamesAreGoneFromTheFolder(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	p := open(t, o)
	// So many that SQLite moves rows between pages, which is what leaves copies.
	doomed := make([]rules.PlayerID, 150)
	var enrolling sync.WaitGroup
	for i := range 1500 {
		enrolling.Go(func() {
			if i < len(doomed) {
				doomed[i] = p.enrol(fmt.Sprint("forget-", i)).ID
			} else {
				p.enrol(fmt.Sprint("keep-", i))
			}
		})
		if i%100 == 0 {
			enrolling.Wait()
		}
	}
	enrolling.Wait()
	keeper := p.sit(get(p.PlayerNamed(t.Context(), "keep-200"))(t), small).finish()
	p.sit(get(p.Player(t.Context(), doomed[0]))(t), small).finish() // and stays connected
	must(t, p.PostAdminAction(store.AdminAction{At: p.now, Admin: "host:root", Action: "player delete", Subject: "forget-0"}))
	if found(t, o, "forget-") == "" {
		t.Fatal("the search finds nothing even before")
	}

	must(t, p.Delete(doomed...))
	if files := found(t, o, "forget-"); files != "" {
		t.Errorf("the names are still in %s", files)
	}
	get(p.Game(t.Context(), keeper.ID))(t)
	var logged string
	must(t, p.LogAdminActions(t.Context(), func(a store.AdminAction) { logged += a.Action + " " + a.Subject }))
	if logged != "player delete (a deleted player)" || p.faults() != "" {
		t.Errorf("logged %q\n%s", logged, p.faults())
	}
}

func TestDeleteDoesNotWaitForAnotherProgramsRead(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		server := open(t, o)
		var warning error
		o.Patience, o.Warn = time.Hour, func(err error) { warning = err }
		admin, reader := open(t, o), database.Connect(t, o)
		doomed := server.enrol("forget-me")
		database.Exec(t, reader, `BEGIN; SELECT count(*) FROM players`)
		must(t, admin.Delete(doomed.ID))
		server.sit(server.enrol("ada"), large).do(gamelog.Move)
		database.Exec(t, reader, `COMMIT`)
		failsWith(t, warning, "another program is reading", "the server removes")
		rig.Eventually(t, "the server to finish scrubbing", func() bool {
			server.now = server.now.Add(time.Minute)
			get(server.node.Poll(t.Context(), server.now))(t)
			return get(server.Setting(t.Context(), "scrub_due"))(t) == ""
		})
		if o.URL == "" {
			if files := found(t, o, "forget-me"); files != "" {
				t.Errorf("the name is still in %s", files)
			}
			return
		}
		var remains bool
		database.Exec(t, reader, `CHECKPOINT`)
		must(t, reader.QueryRow(`SELECT position('forget-me' IN pg_read_binary_file(pg_relation_filepath('players'))) > 0`).Scan(&remains))
		if remains {
			t.Error("the name is still in the table's file")
		}
	})
}

func TestALongHistoryIsDeletedInSlicesThatEachLeaveOrder(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		server := open(t, o)
		doomed := server.enrol("eve")
		board := get(engine.ParseBoard(strings.Repeat("aaaaaaaa/", 5) + "aaaaaaaa"))(t) // one move long
		for range 60 {
			server.now = server.now.Add(time.Second)
			s := server.sit(doomed, small)
			s.game.Board, s.position = board, gamelog.Start(board)
			s.finish()
		}

		s := server.sit(server.enrol("ada"), large)
		var slices atomic.Int64
		var faults strings.Builder
		o.Committed = func(time.Duration) {
			slices.Add(1)
			s = s.do(gamelog.Move)
			faults.WriteString(server.faults())
		}
		must(t, open(t, o).Delete(doomed.ID))
		_, err := server.Player(t.Context(), doomed.ID)
		refused(t, err, rules.ErrNotFound)
		if slices.Load() != 2 || faults.Len() > 0 {
			t.Errorf("60 games went in %d commits\n%s", slices.Load(), &faults)
		}
	})
}

// Delete erases players, for a test that does not follow the progress.
func (p *process) Delete(ids ...rules.PlayerID) error {
	return p.DeletePlayers(ids, func(int, int) {})
}
