package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"example.org/gridmatch/internal/datadir"
	"example.org/gridmatch/internal/fault"
)

// FileName is the SQLite database's name in the data folder.
const FileName = "gridmatch.db"

// ErrNoData is the error for a store that does not exist and may not be created.
var ErrNoData = errors.New("no game data")

type sqliteBackend struct {
	lockFolder
	path     string
	patience time.Duration
}

func newSQLite(o Options) (backend, error) {
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	b := &sqliteBackend{lockFolder(filepath.Join(dir, "run")), filepath.Join(dir, FileName), o.Patience}
	if _, err := os.Stat(b.path); errors.Is(err, fs.ErrNotExist) && !o.Create {
		return nil, fault.Hint(fmt.Errorf("%w in %s", ErrNoData, dir), "run `gridmatch serve` once, or name the folder with --data")
	}
	if err := datadir.Make(string(b.lockFolder)); err != nil {
		return nil, unwritable(dir, err)
	}
	return b, nil
}

func unwritable(dir string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fault.Hint(fmt.Errorf("cannot write to the data folder %s: %w", dir, err),
		"run as the folder's owner, or name another with --data")
}

func (*sqliteBackend) dialect() dialect {
	return dialect{name: goose.DialectSQLite3, begin: `BEGIN IMMEDIATE`, scrub: `PRAGMA wal_checkpoint(TRUNCATE)`, attempts: 1}
}

func (b *sqliteBackend) dsn(query url.Values) string {
	query.Add("_pragma", fmt.Sprintf("busy_timeout(%d)", b.patience.Milliseconds()))
	path := "/" + strings.TrimPrefix(filepath.ToSlash(b.path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String()
}

func (b *sqliteBackend) open(ctx context.Context) (*sql.DB, error) {
	// SQLite would make the file readable by all, and it holds password hashes.
	switch file, err := os.OpenFile(b.path, os.O_CREATE|os.O_EXCL, 0o600); {
	case err == nil:
		if err := errors.Join(file.Close(), datadir.Adopt(b.path)); err != nil {
			return nil, err
		}
	case !errors.Is(err, fs.ErrExist):
		return nil, unwritable(filepath.Dir(b.path), err)
	default:
		if err := b.inspect(ctx); err != nil {
			return nil, err
		}
	}
	db, err := sql.Open("sqlite", b.dsn(url.Values{"_txlock": {"immediate"}, "_pragma": {
		"journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)",
		"secure_delete(ON)", "temp_store(MEMORY)", "journal_size_limit(16777216)",
	}}))
	if err != nil {
		return nil, err
	}
	const connections = 6 // the writer, and readers enough that a long one blocks nobody
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(unwritable(filepath.Dir(b.path), err), db.Close())
	}
	return db, nil
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff // without the extended part
	}
	return codes.SQLITE_OK
}

func (*sqliteBackend) explain(err error) string {
	return map[int]string{
		codes.SQLITE_FULL:     "the server's disk is full",
		codes.SQLITE_IOERR:    "the server's disk is full, read-only or failing",
		codes.SQLITE_READONLY: "the database is read-only",
		codes.SQLITE_BUSY:     "the database is locked by another process",
		codes.SQLITE_CORRUPT:  "the database is damaged",
	}[sqliteCode(err)]
}
