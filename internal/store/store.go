// Package store holds all of the SQL. It is also where processes meet, so
// everything that two of them must agree on is here. SQLite and PostgreSQL run
// the same statements; what differs is behind the backend interface.
//
// Reads take a context. Writes do not: once asked for, a write outlives the
// connection that wanted it, and returns when it is on disk or has failed.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pressly/goose/v3"

	"example.org/gridmatch/internal/rules"
)

// Options say which database to open.
type Options struct {
	Dir    string // the data folder, for SQLite
	URL    string // a PostgreSQL URL, to use instead
	Create bool   // make the database if there is none

	// Patience is how long a write waits for another process's lock. The
	// default suits a player, who would rather be told than kept waiting.
	Patience time.Duration
	// Committed, if set, hears how long each batch of writes took.
	Committed func(time.Duration)
}

// A backend is what SQLite and PostgreSQL do differently.
type backend interface {
	dialect() dialect
	// exclude keeps other processes from opening the store until release is called.
	exclude(ctx context.Context) (release func(), err error)
	// open refuses a database that this build must not write to.
	open(ctx context.Context) (*sql.DB, error)
	// hold takes a lock that shows this process to be alive, and dies with it.
	hold(ctx context.Context, id nodeID) (lifeline, error)
	alive(ctx context.Context, q *runner, id nodeID) (bool, error)
	// explain puts a failure in words for a player, or returns "".
	explain(err error) string
}

type dialect struct {
	name     goose.Dialect
	begin    string
	scrub    string        // removes what is left of deleted rows, if anything can
	attempts int           // per write: a network can lose a commit's answer
	timeout  time.Duration // per batch, or 0
}

type lifeline interface {
	check(ctx context.Context) error
	Close() error
}

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	backend backend
	db      *sql.DB
	read    *runner
	writer  *writer
	tables  tableCache
}

// Open opens a database and brings its schema up to date.
func Open(ctx context.Context, o Options) (*Store, error) {
	o.Patience = cmp.Or(o.Patience, 2*time.Second)
	newBackend := newSQLite
	if o.URL != "" {
		newBackend = newPostgres
	}
	b, err := newBackend(o)
	if err != nil {
		return nil, err
	}
	release, err := b.exclude(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	db, err := b.open(ctx)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, db, b.dialect().name); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{backend: b, db: db, read: newRunner(db, b), writer: startWriter(db, b, o.Committed),
		tables: tableCache{tables: map[rules.Table]*cachedTable{}}}, nil
}

// Close finishes the writes in progress and closes the database.
func (s *Store) Close() error {
	s.writer.stop()
	return s.db.Close()
}

// Check reports whether reads and the writer are both answering.
func (s *Store) Check(ctx context.Context) error {
	if _, err := s.Revision(ctx); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- s.writer.do(func(context.Context, *runner) error { return nil }) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
