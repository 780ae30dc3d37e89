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

// Backup writes a consistent copy of a SQLite store to a new file. The file
// appears whole or not at all.
func (s *Store) Backup(ctx context.Context, path string) error {
	if s.backend.dialect().remote {
		return fault.Hint(errors.New("backup copies SQLite only, and this store is in PostgreSQL"),
			"use pg_dump --format=custom --file=%s URL", path)
	}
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
	if err := s.patient.exec(ctx, `VACUUM INTO $1`, partial.Name()); err != nil {
		return err
	}
	if err := errors.Join(partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
