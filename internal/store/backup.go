package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.org/gridmatch/internal/fault"
)

// Backup writes a consistent copy of a SQLite store to a new file, which appears
// whole or not at all. The store is not brought up to date first, so a backup
// taken before an upgrade still suits the older version.
func Backup(ctx context.Context, o Options, path string) error {
	if o.URL != "" {
		return fault.Hint(errors.New("backup copies SQLite only, and this store is in PostgreSQL"),
			"use pg_dump --format=custom --file=%s URL", path)
	}
	o.Create = false
	opened, err := newSQLite(o)
	if err != nil {
		return err
	}
	b := opened.(*sqliteBackend)
	if err := b.checkSource(ctx); err != nil {
		return err
	}
	db := b.pool()
	return errors.Join(copyToFile(ctx, newRunner(db, b), path), db.Close())
}

// checkSource refuses a file that is not fit to be a backup.
func (b *sqliteBackend) checkSource(ctx context.Context) error {
	release, err := b.exclude(ctx)
	if err != nil {
		return err
	}
	defer release()
	info, err := os.Stat(b.path)
	if err == nil && info.Size() == 0 { // not inspected, since SQLite would remove a log that may hold games
		return b.refuseToCreate("is empty")
	}
	_, err = b.inspect(ctx)
	return err
}

func copyToFile(ctx context.Context, source *runner, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fault.Hint(fmt.Errorf("%s already exists", path), "choose a new name: a backup never overwrites")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".gridmatch-backup-*")
	failure, unwritable := errors.AsType[*fs.PathError](err)
	if unwritable {
		return fault.Hint(fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), failure.Err), "choose a folder that exists and that you may write to")
	} else if err != nil {
		return err
	}
	defer os.Remove(partial.Name()) // it is gone already if the rename worked
	defer partial.Close()
	// Copying the file itself would miss commits that are still in the write-ahead log.
	if err := source.exec(ctx, `VACUUM INTO $1`, partial.Name()); err != nil {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
