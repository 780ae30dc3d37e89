// Package store holds all of the SQL. It is also where processes meet, so
// everything that two of them must agree on is here. SQLite and PostgreSQL run
// the same statements; what differs is behind the backend interface.
//
// Reads take a context. Writes do not: once asked for, a write outlives the
// connection that wanted it, and returns when it is on disk or has failed. Both
// have a time limit, so a database in trouble keeps nobody waiting for long.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/pressly/goose/v3"
)

// Options say which database to open.
type Options struct {
	Dir    string // the data folder, for SQLite
	URL    string // a PostgreSQL URL, to use instead
	Create bool   // make the database if there has never been one
	// StartAnew lets Create make one in a data folder that has lost its own.
	StartAnew bool

	// Patience is how long a write waits for another process's lock. The
	// default suits a player, who would rather be told than kept waiting.
	Patience time.Duration
	// Limit is how long any one read or write may take. The default is 4 s, or
	// 2 s more than a longer Patience.
	Limit time.Duration
	// Committed, if set, hears how long each batch of writes took.
	Committed func(time.Duration)
	// Warn, if set, hears of what an admin should know, and is not a failure.
	Warn func(error)
}

// A backend is what SQLite and PostgreSQL do differently.
type backend interface {
	dialect() dialect
	// exclude keeps other processes from opening the store until release is called.
	exclude(ctx context.Context) (release func(), err error)
	// open returns an up-to-date database, and refuses one that this build must
	// not write to.
	open(ctx context.Context) (*sql.DB, error)
	// pool returns connections of their own to the database that open accepted.
	pool() *sql.DB
	// hold takes a lock that shows this process to be alive, and dies with it.
	hold(ctx context.Context, id nodeID) (lifeline, error)
	alive(ctx context.Context, q *runner, id nodeID) (bool, error)
	// inUse reports whether any process holds such a lock.
	inUse(ctx context.Context) (bool, error)
	// rewrite makes a table anew from its rows, which leaves nothing of deleted ones.
	rewrite(ctx context.Context, table string) error
	// emptyLog removes the older copies of pages. Both may return errInUse.
	emptyLog(ctx context.Context) error
	// explain puts a failure in words for a player, or returns "".
	explain(err error) string
}

type dialect struct {
	name    goose.Dialect
	begin   string
	inList  string // follows a column, and takes an idList
	remote  bool   // across a network, so any statement may go unanswered
	readers int    // connections enough that a long read blocks nobody
	// lockPatience is for how long the writer tries to begin, where the database does not wait for it.
	lockPatience time.Duration
}

type lifeline interface {
	check(ctx context.Context) error
	Close() error
}

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	backend backend
	db      *sql.DB
	limit   *timeLimit
	read    *runner
	// patient has no time limit. It is for an admin's jobs that read the whole
	// database in one statement.
	patient *runner
	writer  *writer
	tables  *tableCache
	warn    func(error)
}

// Open opens a database and brings its schema up to date.
func Open(ctx context.Context, o Options) (*Store, error) {
	const defaultPatience = 2 * time.Second
	o.Patience = cmp.Or(o.Patience, defaultPatience)
	o.Limit = cmp.Or(o.Limit, max(o.Patience, defaultPatience)+2*time.Second)
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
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
	s := &Store{backend: b, db: db, warn: o.Warn, patient: newRunner(db, b), tables: newTableCache()}
	s.limit = &timeLimit{full: o.Limit, onSilence: s.dropIdleConnections}
	s.read = &runner{on: db, backend: b, limit: s.limit}
	db.SetMaxOpenConns(b.dialect().readers)
	db.SetMaxIdleConns(b.dialect().readers)
	s.writer = startWriter(b.pool(), b, s.limit, o.Committed)
	return s, nil
}

// dropIdleConnections spares the next reads from finding out, one at a time,
// that each of them is dead.
func (s *Store) dropIdleConnections() {
	if s.backend.dialect().remote {
		s.db.SetMaxIdleConns(0)
		s.db.SetMaxIdleConns(s.backend.dialect().readers)
	}
}

// Close finishes the writes in progress and closes the database.
func (s *Store) Close() error {
	s.tables.close()
	s.writer.stop()
	return errors.Join(s.writer.link.db.Close(), s.db.Close())
}

// Health reports whether the database can be read and written now.
func (s *Store) Health(ctx context.Context) error {
	if _, err := s.Revision(ctx); err != nil {
		return err
	}
	// A new value each time, since SQLite skips a write that changes nothing.
	return s.Set(lastChecked, time.Now().UTC().Format(time.RFC3339Nano))
}

const lastChecked Setting = "health_checked"

// Check fails only for what a restart could cure: a writer that has hung. A full
// disk or an absent database is no reason to end every session.
func (s *Store) Check(context.Context) error {
	if s.writer.hung() {
		return errors.New("the store's writer has hung")
	}
	return nil
}
