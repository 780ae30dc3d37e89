package database

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/need"
)

// Migrating costs more than most tests do, so a package migrates one store of
// each kind, and its tests get copies.

func migrate(o store.Options) error {
	o.Create, o.Limit = true, time.Minute
	s, err := store.Open(context.Background(), o)
	if err != nil {
		return err
	}
	return s.Close()
}

var sqliteTemplate = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "gridmatch-template-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := migrate(store.Options{Dir: dir}); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, store.FileName))
})

const (
	bareTemplate     = "template1" // PostgreSQL's own
	postgresTemplate = "migrated"
)

// shared is started by the first test that wants it, since that takes seconds.
var shared struct {
	once      sync.Once
	cluster   *Cluster
	err       error
	databases atomic.Int64
}

func startShared(initdb string) (err error) {
	// Each copy makes two checkpoints, which these settings keep cheap.
	shared.cluster, err = newCluster(initdb, "fsync=off", "full_page_writes=off", "shared_buffers=32MB", "autovacuum=off")
	if err == nil {
		err = shared.cluster.copy(bareTemplate, postgresTemplate)
	}
	if err != nil {
		return err
	}
	return migrate(store.Options{URL: shared.cluster.url(postgresTemplate)})
}

func copyOf(t testing.TB, template string) store.Options {
	t.Helper()
	initdb := need.Program(t, "initdb")
	shared.once.Do(func() { shared.err = startShared(initdb) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	name := fmt.Sprint("test", shared.databases.Add(1))
	if err := shared.cluster.copy(template, name); err != nil {
		t.Fatal(err)
	}
	return store.Options{Dir: t.TempDir(), URL: shared.cluster.url(name), Create: true}
}
