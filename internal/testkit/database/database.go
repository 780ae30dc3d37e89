// Package database gives tests an empty store of each kind.
package database

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"example.org/gridmatch/internal/store"
)

// A Kind makes an empty store, or skips the test if it cannot.
type Kind func(testing.TB) store.Options

// Kinds returns every kind by name.
func Kinds() map[string]Kind { return map[string]Kind{"sqlite": SQLite, "postgres": Postgres} }

// BareKinds is Kinds for stores that have no tables yet.
func BareKinds() map[string]Kind {
	return map[string]Kind{"sqlite": BareSQLite, "postgres": BarePostgres}
}

// Each runs a test once on each kind, in parallel.
func Each(t *testing.T, test func(t *testing.T, o store.Options)) {
	t.Helper()
	each(t, Kinds(), test)
}

// EachBare is Each for tests of a first start, an upgrade or a restore.
func EachBare(t *testing.T, test func(t *testing.T, o store.Options)) {
	t.Helper()
	each(t, BareKinds(), test)
}

func each(t *testing.T, kinds map[string]Kind, test func(t *testing.T, o store.Options)) {
	t.Helper()
	t.Parallel()
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, kind(t))
		})
	}
}

// BareSQLite returns the options of an SQLite store that has yet to be made.
func BareSQLite(t testing.TB) store.Options { return store.Options{Dir: t.TempDir(), Create: true} }

// SQLite returns the options of an SQLite store that has its tables and no records.
func SQLite(t testing.TB) store.Options {
	t.Helper()
	o := BareSQLite(t)
	file, err := sqliteTemplate()
	if err == nil {
		err = os.WriteFile(filepath.Join(o.Dir, store.FileName), file, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// BarePostgres returns the options of a database with no tables, in a PostgreSQL
// that the package's tests share. Their TestMain must call Main.
func BarePostgres(t testing.TB) store.Options {
	t.Helper()
	return copyOf(t, bareTemplate)
}

// Postgres is BarePostgres with the tables made.
func Postgres(t testing.TB) store.Options {
	t.Helper()
	return copyOf(t, postgresTemplate)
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
