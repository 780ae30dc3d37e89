package play_test

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestPlayOutlastsALock(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		o.Patience = 50 * time.Millisecond
		s, db := server{rig.Start(t, o), t, o}, database.Connect(t, o)
		lock := map[bool]string{true: `BEGIN IMMEDIATE`, false: `BEGIN; LOCK games, players IN EXCLUSIVE MODE`}[o.URL == ""]
		s.Deal(roomy)
		rig.Outlast(t, s.Addr, "the database is locked by another process",
			func() { database.Exec(t, db, lock) }, func() { database.Exec(t, db, `ROLLBACK`) })
		contains(t, s.admin("verify"), "No faults")
		contains(t, s.Log(), "level=error")
	})
}

func TestPlayOutlastsPostgres(t *testing.T) {
	t.Parallel()
	cluster := database.NewCluster(t, "fsync=off")
	o := store.Options{URL: cluster.Create(t, "games"), Create: true}
	s := server{rig.Start(t, o), t, o}

	rig.Outlast(t, s.Addr, "the database cannot be reached", func() {
		cluster.Stop()
		refused := client.Run(t, s.Addr, "top")
		equal(t, "top", refused, client.Result{Stderr: "gridmatch: the database cannot be reached\nhint: try again in a moment\n", Status: 1})
	}, func() { cluster.Start(t) })

	db := database.Connect(t, o)
	readOnly := func(setting string) func() {
		return func() {
			database.Exec(t, db, `ALTER SYSTEM SET default_transaction_read_only = `+setting, `SELECT pg_reload_conf()`)
			rig.Eventually(t, "the setting to spread", func() bool { return (s.Store.Set(store.Timezone, "UTC") != nil) == (setting == "on") })
		}
	}
	rig.Outlast(t, s.Addr, "the database is read-only", readOnly("on"), readOnly("off"))
	contains(t, s.admin("verify"), "No faults")
	lacks(t, s.Log(), database.Password)
}

// A lossyLink carries connections to PostgreSQL, and can lose the answer to a commit.
type lossyLink struct {
	lose atomic.Bool // the answer to the next commit of a move
	fall atomic.Bool // and go down with it
	down atomic.Bool
}

// A moveSpotter notes when "move" is sent as a statement's argument.
type moveSpotter struct{ atomic.Bool }

func (s *moveSpotter) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("\x00\x04move")) {
		s.Store(true)
	}
	return len(p), nil
}

func (l *lossyLink) start(t *testing.T, to string) string {
	address, _ := url.Parse(to)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func(server string) {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go l.carry(near, server)
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return address.String()
}

func (l *lossyLink) carry(near net.Conn, server string) {
	defer near.Close()
	far, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	defer far.Close()
	var moved moveSpotter
	go func() { _, _ = io.Copy(far, io.TeeReader(near, &moved)); far.Close() }()
	for buffer := make([]byte, 1<<16); ; {
		n, err := far.Read(buffer)
		answer := buffer[:n]
		if bytes.Contains(answer, []byte("COMMIT\x00")) && moved.Swap(false) && l.lose.Swap(false) {
			l.down.Store(l.fall.Load())
			return
		}
		if err != nil || l.down.Load() {
			return
		}
		_, _ = near.Write(answer)
	}
}

func TestACommitWhoseAnswerIsLostCountsOnce(t *testing.T) {
	t.Parallel()
	var link lossyLink
	o := database.Postgres(t)
	o.URL = link.start(t, o.URL)
	s := server{rig.Start(t, o), t, o}
	s.Deal(roomy)
	p := s.join(rig.Key(t, "ada")...)
	game := p.Game
	p.Do("fa")

	link.lose.Store(true)
	p.Try("fa", "cleared 12 of 48")
	equal(t, "the answer was lost", link.lose.Load(), false)

	// This time the server cannot ask again, so it does not know.
	link.fall.Store(true)
	link.lose.Store(true)
	p.Try("fa", "Error: that was not saved", "\n3. Enter")
	link.down.Store(false)
	contains(t, p.Read("\n4. Enter"), "Your last input was saved after all.", "cleared 18 of 48")
	p.Read("--> ")

	link.fall.Store(false)
	for range 4 {
		p.Do("fa")
	}
	link.lose.Store(true)
	p.Try("fa", "all 48 squares cleared in 8 moves", "Rank 1")
	equal(t, "moves", strings.Count(s.admin("log "+game), `"move"`), 8)
	contains(t, s.admin("top --json"), `"games":1,"total_cleared":48`)
	contains(t, s.admin("verify"), "No faults")
}

func TestTheFirstRefusalDropsTheMovesBehindIt(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		o.Patience = 50 * time.Millisecond
		s, db := server{rig.Start(t, o), t, o}, database.Connect(t, o)
		s.Deal(roomy, roomy)
		line, screen := s.join(), client.Dial(t, s.Addr, rig.Key(t, "ada")...).Shell()
		line.Move()
		screen.Line("fa")
		screen.WaitFor("2. Enter")
		database.Exec(t, db, map[bool]string{true: `BEGIN IMMEDIATE`, false: `BEGIN; LOCK games, players IN EXCLUSIVE MODE`}[o.URL == ""])
		defer database.Exec(t, db, `ROLLBACK`)

		line.Send(strings.Repeat("fa\n", 10) + "x\n")
		equal(t, "status", line.Wait(), 0)
		equal(t, "refusals", strings.Count(line.Transcript(), "was not saved"), 1)
		contains(t, line.Transcript(), "Dropped 9 inputs that you had typed after it.")
		screen.Send(strings.Repeat("fa\r", 10))
		screen.WaitFor("Dropped 9 inputs")
	})
}

func TestATakeoverIsNoticedAlthoughTheFirstLookFails(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada, db := s.join(rig.Key(t, "ada")...), database.Connect(t, s.options)
		ada.Move()
		database.Exec(t, db, `ALTER TABLE games RENAME COLUMN holder TO held_by`, `UPDATE games SET held_by = 1`)
		for range 2 { // by the second nudge, the look that the first caused has failed
			database.Exec(t, db, `UPDATE visits SET nudged = TRUE`)
			rig.Eventually(t, "the nudge to be taken", func() bool {
				var waiting int
				return db.QueryRow(`SELECT count(*) FROM visits WHERE nudged`).Scan(&waiting) == nil && waiting == 0
			})
		}
		database.Exec(t, db, `ALTER TABLE games RENAME COLUMN held_by TO holder`)
		ada.Expect("was taken over by another connection")
	})
}
