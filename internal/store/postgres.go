package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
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

// applicationName marks the connections of every version of GridMatch.
const applicationName = "gridmatch"

// idleLife is how soon a connection that is not in use is given back, since a
// pooler has only so many for all the servers.
const idleLife = 2 * time.Second

type postgresBackend struct {
	options Options
	config  *pgx.ConnConfig
	name    string // for messages, since the URL may hold a password
	db      *sql.DB
	limit   *timeLimit // on opening, and on the locks
}

func newPostgres(o Options) (backend, error) {
	config, err := pgx.ParseConfig(o.URL)
	if err != nil || !strings.HasPrefix(o.URL, "postgres") {
		return nil, badURL(err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 3 * time.Second
	}
	config.RuntimeParams["application_name"] = applicationName
	b := &postgresBackend{options: o, config: config, limit: &timeLimit{full: o.Limit, onSilence: func() {}},
		name: fmt.Sprintf("%s on %s:%d", config.Database, config.Host, config.Port)}
	b.db = b.connect(0) // its only transactions are upgrades and copies, which may be slow
	return b, nil
}

// badURL never repeats the parser's own error, which may quote the password.
func badURL(err error) error {
	const tlsHint = "check sslrootcert, sslcert and sslkey in the URL: each names a PEM file that the server's user can read"
	file, unreadable := errors.AsType[*fs.PathError](err)
	switch {
	case unreadable:
		return fault.Hint(fmt.Errorf("cannot read %s, which the database URL needs: %w", file.Path, file.Err), tlsHint)
	case err != nil && strings.Contains(err.Error(), "failed to configure TLS"):
		return fault.Hint(fmt.Errorf("the database URL's TLS settings are not valid: %w", errors.Unwrap(err)), tlsHint)
	}
	return fault.Hint(errors.New("the database URL is not valid"),
		"write postgres://USER:PASSWORD@HOST/NAME, with any symbols in the password percent-encoded")
}

func (*postgresBackend) dialect() dialect {
	return dialect{name: goose.DialectPostgres, begin: `BEGIN`, remote: true, readers: 9,
		inList: ` = ANY (ARRAY(SELECT json_array_elements_text(?::text::json)::bigint))`}
}

// pool is for writers. A paused server loses their row locks before the others' patience ends.
func (b *postgresBackend) pool() *sql.DB { return b.connect(1500 * time.Millisecond) }

// connect returns a pool whose transactions may pause for so long, or for ever if that is zero.
func (b *postgresBackend) connect(pause time.Duration) *sql.DB {
	// These are not start-up parameters, which PgBouncer refuses.
	settings := fmt.Sprintf(`SET lock_timeout = %d; SET idle_in_transaction_session_timeout = %d`, b.options.Patience.Milliseconds(), pause.Milliseconds())
	db := stdlib.OpenDB(*b.config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, settings)
		if err != nil {
			conn.Close(ctx)
		}
		return err
	}))
	db.SetConnMaxIdleTime(idleLife)
	return db
}

// lock returns a connection that holds an advisory lock until it is closed. It
// waits for as long as another holds the lock and PostgreSQL keeps answering.
func (b *postgresBackend) lock(ctx context.Context, key int64, idleTimeout string) (conn *sql.Conn, err error) {
	err = b.limit.within(ctx, func(ctx context.Context) (err error) {
		conn, err = b.db.Conn(ctx)
		if err == nil {
			_, err = conn.ExecContext(ctx, `SET idle_session_timeout = `+idleTimeout)
		}
		return err
	})
	for held := false; err == nil; time.Sleep(20 * time.Millisecond) {
		err = b.limit.within(ctx, func(ctx context.Context) error {
			return conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock($1)`, key).Scan(&held)
		})
		if err == nil && held {
			return conn, nil
		}
	}
	if conn != nil {
		discard(conn)
	}
	return nil, err
}

func (b *postgresBackend) exclude(ctx context.Context) (func(), error) {
	conn, err := b.lock(ctx, openLock, `0`)
	if err != nil {
		b.db.Close()
		return nil, fault.Hint(fmt.Errorf("cannot connect to the database %s: %w", b.name, err),
			"check that PostgreSQL is running, and the URL in --database; if that names a pooler, check that its pool is not full")
	}
	return func() { discard(conn) }, nil
}

func (b *postgresBackend) open(ctx context.Context) (*sql.DB, error) {
	applied, err := b.inspect(ctx, &runner{on: b.db, backend: b, limit: b.limit})
	if err == nil {
		err = migrate(ctx, b.db, b, applied)
	}
	if err != nil {
		return nil, errors.Join(err, b.db.Close())
	}
	return b.db, nil
}

func (b *postgresBackend) inspect(ctx context.Context, q *runner) (applied []int64, err error) {
	// The tables that an unqualified name can mean, less those of extensions.
	tables, err := list(ctx, q, scanOne[string], `SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'p') AND nspname = ANY (current_schemas(FALSE))
		AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = c.oid AND deptype = 'e') ORDER BY relname`)
	switch {
	case err != nil:
		return nil, err
	case foreign(tables):
		return nil, fault.Hint(fmt.Errorf("%s is another program's database: it has a table named %s", b.name, tables[0]),
			"create an empty database for GridMatch, and name it in --database")
	case len(tables) == 0 && !b.options.Create:
		return nil, fault.Hint(fmt.Errorf("%w in the database %s", ErrNoData, b.name), "run `gridmatch serve` on it once")
	}
	if err := b.checkEncoding(ctx, q, len(tables) == 0); err != nil {
		return nil, err
	}
	return appliedVersions(ctx, q, tables)
}

// checkEncoding only warns of a database that has games already, which must open.
func (b *postgresBackend) checkEncoding(ctx context.Context, q *runner, empty bool) error {
	var encoding string
	if err := q.row(ctx, `SHOW server_encoding`).Scan(&encoding); err != nil || encoding == "UTF8" {
		return err
	}
	const create = "`createdb --encoding=UTF8 --template=template0 NAME`"
	wrong := fmt.Errorf("the database %s has the encoding %s, not UTF8, so ? in a pattern fails on names that are not ASCII", b.name, encoding)
	if empty {
		return fault.Hint(wrong, "make it with "+create)
	}
	b.options.Warn(fault.Hint(wrong, "restore a pg_dump of it into one made with "+create))
	return nil
}

func (b *postgresBackend) hold(ctx context.Context, id nodeID) (lifeline, error) {
	// A server that is paused or cut off stops polling, and so loses the lock.
	conn, err := b.lock(ctx, int64(id), `'10s'`)
	if err != nil {
		return nil, trouble(b, err)
	}
	return connLifeline{conn, b.limit}, nil
}

// alive keeps a dead node from coming back until the asking transaction ends.
func (*postgresBackend) alive(ctx context.Context, q *runner, id nodeID) (alive bool, err error) {
	err = q.row(ctx, `SELECT NOT pg_try_advisory_xact_lock_shared($1)`, id).Scan(&alive)
	return alive, err
}

// inUse looks for a node's lock. PostgreSQL shows the upper half of a lock's key
// as classid, in which the top bit is set only for openLock.
func (b *postgresBackend) inUse(ctx context.Context) (held bool, err error) {
	err = b.limit.within(ctx, func(ctx context.Context) error {
		return b.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE locktype = 'advisory' AND granted AND classid::bigint >> 31 = 0
			AND datname = current_database() AND application_name = $1)`, applicationName).Scan(&held)
	})
	return held, err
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
		return causeLocked
	}
	return ""
}

type connLifeline struct {
	conn  *sql.Conn
	limit *timeLimit
}

func (l connLifeline) check(ctx context.Context) error {
	return l.limit.within(ctx, l.conn.PingContext)
}

func (l connLifeline) Close() error {
	discard(l.conn)
	return nil
}
