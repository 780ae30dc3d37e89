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
	path    string
	options Options
}

func newSQLite(o Options) (backend, error) {
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	b := &sqliteBackend{lockFolder(filepath.Join(dir, "run")), filepath.Join(dir, FileName), o}
	if _, err := os.Stat(b.path); errors.Is(err, fs.ErrNotExist) && !o.Create {
		return nil, b.refuseToCreate("is missing")
	}
	if err := datadir.Make(string(b.lockFolder)); err != nil {
		return nil, unwritable(dir, err)
	}
	return b, nil
}

// refuseToCreate returns the reason, if any, not to start a new database. One
// that takes the place of a lost one would hide the loss until players came back.
func (b *sqliteBackend) refuseToCreate(state string) error {
	switch {
	case b.hasServed() && !b.options.StartAnew:
		return fault.Hint(fmt.Errorf("the database %s %s, though this folder has held one", b.path, state),
			"restore it from a backup (the package keeps them in /var/backups/gridmatch); "+
				"if it is lost for good, start once with `gridmatch serve --new-database`, and every player starts again")
	case !b.options.Create:
		return fault.Hint(fmt.Errorf("%w in %s", ErrNoData, filepath.Dir(b.path)), "run `gridmatch serve` once, or name the folder with --data")
	}
	return nil
}

func unwritable(dir string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fault.Hint(fmt.Errorf("cannot write to the data folder %s: %w", dir, err),
		"run as the folder's owner, or name another with --data")
}

func (b *sqliteBackend) dialect() dialect {
	return dialect{name: goose.DialectSQLite3, begin: `BEGIN IMMEDIATE`, lockPatience: b.options.Patience, readers: 5,
		inList: ` IN (SELECT value FROM json_each(?))`}
}

// connect returns a pool whose connections wait for a lock for so long.
func (b *sqliteBackend) connect(patience time.Duration, query url.Values) *sql.DB {
	query.Add("_pragma", fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds()))
	path := "/" + strings.TrimPrefix(filepath.ToSlash(b.path), "/")
	name := url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}
	db, _ := sql.Open("sqlite", name.String()) // it fails only for an unknown driver
	return db
}

func (b *sqliteBackend) pool() *sql.DB {
	return b.connect(b.options.Patience, readWrite("foreign_keys(ON)"))
}

// readWrite leaves out "create", so that a file removed under a running server is not made again.
func readWrite(pragmas ...string) url.Values {
	pragmas = append(pragmas, "journal_mode(WAL)", "synchronous(FULL)", "secure_delete(ON)", "temp_store(MEMORY)", "journal_size_limit(16777216)")
	return url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": pragmas}
}

func (b *sqliteBackend) open(ctx context.Context) (*sql.DB, error) {
	var applied []int64
	info, err := os.Stat(b.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = b.create()
	case err != nil:
		err = unwritable(filepath.Dir(b.path), err)
	case info.Size() == 0: // not inspected, since SQLite would remove a log that may hold games
		err = b.refuseToCreate("is empty")
	default:
		applied, err = b.inspect(ctx)
	}
	if err != nil {
		return nil, err
	}
	db := b.pool()
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(unwritable(filepath.Dir(b.path), err), db.Close())
	}
	err = b.migrate(ctx, applied)
	if err == nil {
		err = b.markServed()
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// migrate has a large cache, since a migration may go through every game.
func (b *sqliteBackend) migrate(ctx context.Context, applied []int64) error {
	const cacheKiB = 256 << 10
	db := b.connect(b.options.Patience, readWrite("foreign_keys(ON)", fmt.Sprintf("cache_size(-%d)", cacheKiB)))
	return errors.Join(migrate(ctx, db, b, applied), db.Close())
}

func (b *sqliteBackend) create() error {
	if err := b.refuseToCreate("is missing"); err != nil {
		return err
	}
	return createPrivate(b.path) // SQLite would make it readable by all, and it holds password hashes
}

func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return unwritable(filepath.Dir(path), err)
	}
	return errors.Join(file.Close(), datadir.Adopt(path))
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
		codes.SQLITE_BUSY:     causeLocked,
		codes.SQLITE_CANTOPEN: "the database's file cannot be opened",
		codes.SQLITE_CORRUPT:  "the database is damaged",
	}[sqliteCode(err)]
}
