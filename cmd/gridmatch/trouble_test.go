//go:build linux

package main

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestPlayOutlastsAFullDisk(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.SQLite(t))
	server := s.serve("--metrics-listen", "127.0.0.1:0")
	limitFiles := func(size uint64) {
		must(t, unix.Prlimit(server.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	rig.Outlast(t, server.Addr, "the server's disk is full", func() {
		limitFiles(0)
		wantHealth(t, server, http.StatusServiceUnavailable)
	}, func() { limitFiles(unix.RLIM_INFINITY) })
	wantHealth(t, server, http.StatusOK)
	contains(t, s.host("verify"), "No faults")
}

func TestPlayOutlastsReadOnlyFiles(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.SQLite(t))
	server := s.serve()
	log, err := os.Open(filepath.Join(s.Dir, store.FileName+"-wal"))
	must(t, err)
	defer log.Close()
	flags, err := unix.IoctlGetInt(int(log.Fd()), unix.FS_IOC_GETFLAGS)
	const immutable = 0x10 // unlike a mode, it also stops a file that is open
	set := func(flags int) error { return unix.IoctlSetPointerInt(int(log.Fd()), unix.FS_IOC_SETFLAGS, flags) }
	if err != nil || set(flags|immutable) != nil {
		t.Skip("needs root, and a file system with immutable files")
	}
	defer set(flags) //nolint:errcheck // for a test that has failed already
	_, err = os.OpenFile(log.Name(), os.O_WRONLY, 0)
	if must(t, set(flags)); err == nil {
		t.Skip("this file system ignores the immutable flag")
	}
	// A connection that was open blames the disk, and a new one the database.
	rig.Outlast(t, server.Addr, "the server's disk is full, read-only|the database is read-only",
		func() { must(t, set(flags|immutable)) }, func() { must(t, set(flags)) })
	contains(t, s.host("verify"), "No faults")
}

// terminate gives a server the 5 seconds that it promises to end in.
func terminate(t *testing.T, server *process.Server) {
	t.Helper()
	must(t, server.Signal(syscall.SIGTERM))
	defer time.AfterFunc(5*time.Second, func() { _ = server.Kill() }).Stop()
	if status := server.Wait(); status != 0 {
		t.Fatalf("status %d after:\n%s", status, server.Output())
	}
}

func TestSIGTERMDoesNotWaitForAStuckDatabase(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.Postgres(t))
	server := s.serve()
	for range 5 { // each of whom would wait out the lock on leaving
		rig.Join(t, server.Addr).Move()
	}
	database.Exec(t, database.Connect(t, s.Options), `BEGIN; LOCK visits IN EXCLUSIVE MODE`)
	terminate(t, server)
}

func TestASilentDatabaseKeepsNoPlayerWaiting(t *testing.T) {
	t.Parallel()
	o, proxy := database.Behind(t, database.Postgres(t))
	server := newSite(t, o).serve("--metrics-listen", "127.0.0.1:0")
	ada, bob := rig.Join(t, server.Addr, as("ada")...), rig.Join(t, server.Addr, as("bob")...)
	ada.Move()
	bob.Move()
	proxy.Silence()
	var waiting sync.WaitGroup
	waiting.Go(func() {
		result := client.Run(t, server.Addr, "top")
		if result.Status != 1 || !strings.Contains(result.Stderr, "the database is not answering") {
			t.Errorf("top gave %+v", result)
		}
	})
	waiting.Go(func() { wantHealth(t, server, http.StatusServiceUnavailable) })
	bob.Exit()
	ada.Move()
	ada.Want("that was not saved, because the database")
	waiting.Wait()

	proxy.Restore()
	rig.Eventually(t, "moves to work", func() bool { return !strings.Contains(ada.Move(), "Error: ") })
	wantHealth(t, server, http.StatusOK)
}

var metricsAt = regexp.MustCompile(`serving metrics address=(\S+)`)

func wantHealth(t *testing.T, server *process.Server, status int) {
	t.Helper()
	response, err := http.Get("http://" + metricsAt.FindStringSubmatch(server.Output())[1] + "/healthz")
	if err != nil {
		t.Error(err)
		return
	}
	defer response.Body.Close()
	if response.StatusCode != status {
		t.Errorf("/healthz gave %s, want %d", response.Status, status)
	}
}

func TestALostDatabaseStopsTheStart(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.SQLite(t))
	terminate(t, s.serve())
	must(t, os.Truncate(filepath.Join(s.Dir, store.FileName), 0))
	result := process.Run(t, s.flags("serve", "--listen", "127.0.0.1:0")...)
	contains(t, result.Stderr, "is empty", "backup", "serve --new-database")
	rig.Join(t, s.serve("--new-database").Addr).Move()
}

func TestADeletedNameLeavesTheFolderButNotTheLog(t *testing.T) {
	t.Parallel()
	s := newSite(t, database.SQLite(t))
	server := s.serve()
	player := rig.Join(t, server.Addr, as("forget-me")...)
	player.Finish()
	s.host("player", "delete", "forget-me", "--yes")
	player.Wait()
	rig.Eventually(t, "the deletion to be logged", func() bool { return strings.Contains(server.Output(), "player delete") })
	files, err := filepath.Glob(filepath.Join(s.Dir, store.FileName+"*"))
	must(t, err)
	for _, file := range files {
		if bytes.Contains(read(t, file), []byte("forget-me")) {
			t.Errorf("the name is still in %s", file)
		}
	}
}

type freezingConn struct {
	net.Conn
	frozen atomic.Bool
	thaw   <-chan struct{}
}

func (c *freezingConn) Read(p []byte) (int, error) {
	if c.frozen.Load() {
		<-c.thaw
	}
	return c.Conn.Read(p)
}

func TestSIGTERMTellsEveryoneAndSavesEverything(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		server := s.serve()
		ada := rig.Join(t, server.Addr, as("ada")...)
		ada.Move()
		screen := client.Dial(t, server.Addr).Shell()
		screen.Line("board aaab/bbba")
		screen.Line("aa")
		screen.WaitFor("Sign-in code")

		// This client asks for more than any buffer holds, and then freezes.
		link := &freezingConn{thaw: t.Context().Done()}
		deaf := rig.Join(t, server.Addr, client.Via(func(addr string) (_ net.Conn, err error) {
			link.Conn, err = net.Dial("tcp", addr)
			return link, err
		}))
		link.frozen.Store(true)
		deaf.Send("name deaf\n" + strings.Repeat("?\n", 1900))
		rig.Eventually(t, "its output to pile up", func() bool { return strings.Contains(server.Output(), "player=deaf") })

		terminate(t, server)
		for _, session := range []*client.Session{ada.Session, screen} {
			session.Wait()
			contains(t, session.Screen(), "The server is restarting.", "is saved")
		}
		if modes := screen.Modes(); len(modes) > 0 {
			t.Errorf("the terminal was left with %v", modes)
		}
		rig.Join(t, s.serve().Addr, as("ada")...).Want("Resumed game " + ada.Game + " at move 2")
	})
}

func TestTheHostBansAndWatchesBesideTheServer(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		ada := rig.Join(t, s.serve().Addr, as("ada")...)
		ada.Do("board aaab/bbba")
		ada.Do("aa")
		contains(t, s.host("who"), "ada", "playing "+ada.Game)

		watched := make(chan string, 1)
		go func() { defer close(watched); watched <- s.host("watch", "ada") }()
		contains(t, ada.Read("--> "), "1 watching")
		ada.Do("u")
		s.host("player", "ban", "ada")
		if status := ada.Wait(); status != 1 {
			t.Errorf("status %d after:\n%s", status, ada.Transcript())
		}
		contains(t, <-watched, "2. undo", "ada has left.")
	})
}
