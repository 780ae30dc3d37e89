package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"example.org/gridmatch/internal/fault"
)

// openLock is the advisory lock that serialises migrations. Node IDs, which are
// advisory locks too, are positive.
const openLock = -1

type postgresBackend struct {
	db     *sql.DB
	name   string // for messages, since the URL may hold a password
	create bool
}

func newPostgres(o Options) (backend, error) {
	config, err := pgx.ParseConfig(o.URL)
	if err != nil || !strings.HasPrefix(o.URL, "postgres") {
		// The parser's error may quote the password.
		return nil, fault.Hint(errors.New("the database URL is not valid"),
			"write postgres://USER:PASSWORD@HOST/NAME, with any symbols in the password percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 3 * time.Second
	}
	config.RuntimeParams["application_name"] = "gridmatch"
	config.RuntimeParams["lock_timeout"] = strconv.FormatInt(o.Patience.Milliseconds(), 10)
	// A paused server must not keep its row locks from the others.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "3s"
	db := stdlib.OpenDB(*config)
	const connections = 10
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &postgresBackend{db, fmt.Sprintf("%s on %s:%d", config.Database, config.Host, config.Port), o.Create}, nil
}

func (*postgresBackend) dialect() dialect {
	return dialect{name: goose.DialectPostgres, begin: `BEGIN`, attempts: 2, timeout: 20 * time.Second}
}

// lock returns a connection that holds an advisory lock until it is closed.
func (b *postgresBackend) lock(ctx context.Context, key int64, setup string) (*sql.Conn, error) {
	conn, err := b.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err = conn.ExecContext(ctx, setup); err == nil {
		_, err = conn.ExecContext(ctx, `SELECT pg_advisory_lock($1)`, key)
	}
	if err != nil {
		discard(conn)
		return nil, err
	}
	return conn, nil
}

func (b *postgresBackend) exclude(ctx context.Context) (func(), error) {
	conn, err := b.lock(ctx, openLock, `SET lock_timeout = 0`)
	if err != nil {
		b.db.Close()
		return nil, fault.Hint(fmt.Errorf("cannot connect to the database %s: %w", b.name, err),
			"check that PostgreSQL is running, and the URL in --database")
	}
	return func() { discard(conn) }, nil
}

func (b *postgresBackend) open(ctx context.Context) (*sql.DB, error) {
	var exists bool
	err := b.db.QueryRowContext(ctx, `SELECT to_regclass($1) IS NOT NULL`, versionTable).Scan(&exists)
	switch {
	case err == nil && exists:
		err = refuseNewer(ctx, b.db, b.dialect().name)
	case err == nil && !b.create:
		err = fault.Hint(fmt.Errorf("%w in the database %s", ErrNoData, b.name), "run `gridmatch serve` on it once")
	}
	if err != nil {
		return nil, errors.Join(err, b.db.Close())
	}
	return b.db, nil
}

func (b *postgresBackend) hold(ctx context.Context, id nodeID) (lifeline, error) {
	// A server that is paused or cut off stops polling, and so loses the lock.
	conn, err := b.lock(ctx, int64(id), `SET idle_session_timeout = '10s'`)
	if err != nil {
		return nil, trouble(b, err)
	}
	return connLifeline{conn}, nil
}

// alive keeps a dead node from coming back until the asking transaction ends.
func (*postgresBackend) alive(ctx context.Context, q *runner, id nodeID) (alive bool, err error) {
	err = q.row(ctx, `SELECT NOT pg_try_advisory_xact_lock_shared($1)`, id).Scan(&alive)
	return alive, err
}

func (*postgresBackend) explain(err error) string {
	failure, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case !answered || strings.HasPrefix(failure.Code, "57") || strings.HasPrefix(failure.Code, "08"):
		return "the database cannot be reached"
	case failure.Code == "53100":
		return "the database's disk is full"
	case failure.Code == "25006":
		return "the database is read-only"
	case failure.Code == "55P03":
		return "the database is locked by another process"
	}
	return ""
}

type connLifeline struct{ conn *sql.Conn }

func (l connLifeline) check(ctx context.Context) error { return l.conn.PingContext(ctx) }

func (l connLifeline) Close() error {
	discard(l.conn)
	return nil
}
