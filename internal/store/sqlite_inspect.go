package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	codes "modernc.org/sqlite/lib"

	"example.org/gridmatch/internal/fault"
)

// checkedWhole is the largest database whose every page is checked on opening.
// A larger one is only probed, so that start-up does not slow as games pile up.
const checkedWhole = 8 << 20

// inspect looks at an existing file through a connection that cannot change it.
func (b *sqliteBackend) inspect(ctx context.Context) error {
	query := url.Values{"mode": {"ro"}}
	if _, err := os.Stat(b.path + "-wal"); err != nil {
		query.Set("immutable", "1") // nobody has it open, and this leaves no -wal or -shm behind
	}
	db, err := sql.Open("sqlite", b.dsn(query))
	if err != nil {
		return err
	}
	defer db.Close()
	switch err := b.probe(ctx, db); {
	case err == nil || fault.HintOf(err) != "" || ctx.Err() != nil:
		return err
	case slices.Contains([]int{codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY, codes.SQLITE_PERM}, sqliteCode(err)):
		return unwritable(filepath.Dir(b.path), err)
	case sqliteCode(err) == codes.SQLITE_BUSY:
		return fault.Hint(fmt.Errorf("%s is locked by another process", b.path), "close the program that has it open")
	default:
		return fault.Hint(fmt.Errorf("the database %s is damaged: %w", b.path, err),
			"it has not been changed; move it aside and restore a backup")
	}
}

func (b *sqliteBackend) probe(ctx context.Context, db *sql.DB) error {
	q := newRunner(db, b)
	tables, err := list(ctx, q, scanOne[string], `SELECT name FROM sqlite_schema WHERE type = 'table'`)
	if err != nil || len(tables) == 0 {
		return errors.Unwrap(err)
	}
	if !slices.Contains(tables, versionTable) {
		return fault.Hint(fmt.Errorf("%s is another program's database", b.path), "name another folder with --data")
	}
	if err := refuseNewer(ctx, db, b.dialect().name); err != nil {
		return err
	}
	if info, err := os.Stat(b.path); err == nil && info.Size() <= checkedWhole {
		return checkPages(ctx, q, "quick_check")
	}
	for _, table := range tables {
		if err := q.each(ctx, func(scanner) error { return nil }, fmt.Sprintf(`SELECT * FROM %q LIMIT 100`, table)); err != nil {
			return errors.Unwrap(err)
		}
	}
	return nil
}

func checkPages(ctx context.Context, q *runner, pragma string) error {
	var verdict string
	if err := q.row(ctx, `PRAGMA `+pragma+`(1)`).Scan(&verdict); err != nil {
		return errors.Unwrap(err)
	}
	if verdict != "ok" {
		return errors.New(verdict)
	}
	return nil
}
