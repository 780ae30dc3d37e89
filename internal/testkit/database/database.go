// Package database gives tests an empty store of each kind.
package database

import (
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/need"
)

// A Kind makes an empty store, or skips the test if it cannot.
type Kind func(testing.TB) store.Options

// Kinds returns every kind by name.
func Kinds() map[string]Kind { return map[string]Kind{"sqlite": SQLite, "postgres": Postgres} }

// Each runs a test once on each kind, in parallel.
func Each(t *testing.T, test func(t *testing.T, o store.Options)) {
	t.Helper()
	t.Parallel()
	for name, kind := range Kinds() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, kind(t))
		})
	}
}

// SQLite returns the options of an empty SQLite store.
func SQLite(t testing.TB) store.Options { return store.Options{Dir: t.TempDir(), Create: true} }

// shared is started by the first test that wants it, since that takes seconds.
var shared struct {
	once      sync.Once
	cluster   *Cluster
	err       error
	databases atomic.Int64
}

// Postgres returns the options of an empty database in a PostgreSQL that the
// package's tests share. Their TestMain must call Main.
func Postgres(t testing.TB) store.Options {
	t.Helper()
	initdb := need.Program(t, "initdb")
	shared.once.Do(func() { shared.cluster, shared.err = newCluster(initdb, "fsync=off") })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	url := shared.cluster.Create(t, fmt.Sprint("test", shared.databases.Add(1)))
	return store.Options{Dir: t.TempDir(), URL: url, Create: true}
}

// Connect goes behind a store's back, until the end of the test.
func Connect(t testing.TB, o store.Options) *sql.DB {
	t.Helper()
	driver, name := "pgx", o.URL
	if o.URL == "" {
		driver, name = "sqlite", filepath.Join(o.Dir, store.FileName)+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, name)
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1) // so that a transaction can span statements
	t.Cleanup(func() { db.Close() })
	return db
}

// Exec runs statements behind a store's back.
func Exec(t testing.TB, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// Main runs a package's tests, and then stops the PostgreSQL that they have shared.
func Main(m *testing.M) int {
	// Such tests mostly wait for answers, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", fmt.Sprint(max(4, runtime.GOMAXPROCS(0)))) // the command line overrides it
	status := m.Run()
	if shared.cluster != nil {
		shared.cluster.remove()
	}
	return status
}
