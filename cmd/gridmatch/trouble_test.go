//go:build linux

package main

import (
	"net"
	"os"
	"path/filepath"
	"strings"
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
	server := s.serve()
	limitFiles := func(size uint64) func() {
		return func() {
			must(t, unix.Prlimit(server.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
		}
	}
	rig.Outlast(t, server.Addr, "the server's disk is full", limitFiles(0), limitFiles(unix.RLIM_INFINITY))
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
	contains(t, server.Output(), "without an answer from the database")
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
