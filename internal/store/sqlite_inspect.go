package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	codes "modernc.org/sqlite/lib"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// checkedWhole is the largest database whose every page is checked on opening.
// A larger one is only probed, so that start-up does not slow as games pile up.
const checkedWhole = 8 << 20

// inspect looks at an existing file through a connection that cannot change it,
// and returns the migrations that it has had.
func (b *sqliteBackend) inspect(ctx context.Context) (applied []int64, err error) {
	query := url.Values{"mode": {"ro"}}
	if _, err := os.Stat(b.path + "-wal"); err != nil {
		query.Set("immutable", "1") // nobody has it open, and this leaves no -wal or -shm behind
	}
	db := b.connect(b.options.Patience, query)
	defer db.Close()
	applied, err = b.probe(ctx, newRunner(db, b))
	if rules.IsTrouble(err) {
		err = errors.Unwrap(err) // an admin needs SQLite's words, not a player's
	}
	switch {
	case err == nil || fault.HintOf(err) != "" || ctx.Err() != nil:
		return applied, err
	case slices.Contains([]int{codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY, codes.SQLITE_PERM}, sqliteCode(err)):
		return nil, unwritable(filepath.Dir(b.path), err)
	case sqliteCode(err) == codes.SQLITE_BUSY:
		return nil, fault.Hint(fmt.Errorf("%s is locked by another process", b.path), "close the program that has it open")
	default:
		return nil, fault.Hint(fmt.Errorf("the database %s is damaged: %w", b.path, err),
			"it has not been changed; move it aside and restore a backup")
	}
}

func (b *sqliteBackend) probe(ctx context.Context, q *runner) (applied []int64, err error) {
	tables, err := list(ctx, q, scanOne[string], `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`)
	switch {
	case err != nil:
		return nil, err
	case len(tables) == 0:
		return nil, b.refuseToCreate("is empty")
	case foreign(tables):
		return nil, fault.Hint(fmt.Errorf("%s is another program's database", b.path), "name another folder with --data")
	}
	applied, err = appliedVersions(ctx, q, tables)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(b.path)
	if err == nil && info.Size() <= checkedWhole {
		return applied, checkPages(ctx, q, "quick_check")
	}
	for _, table := range tables {
		if err := q.each(ctx, func(scanner) error { return nil }, fmt.Sprintf(`SELECT * FROM %q LIMIT 100`, table)); err != nil {
			return nil, err
		}
	}
	return applied, nil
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
