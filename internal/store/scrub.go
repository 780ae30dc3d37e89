package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/fault"
)

// scrubDue is set while SQLite's log may hold what was deleted.
const scrubDue Setting = "scrub_due"

// scrubPatience is how long scrubbing waits for another program. Every write
// waits behind it, so it is short.
const scrubPatience = 50 * time.Millisecond

// Scrub removes what the database's files still hold of the rows that have been
// deleted from some small tables. Zeroing a row is not enough: SQLite leaves
// copies behind as it moves rows between pages.
func (s *Store) Scrub(ctx context.Context, tables ...string) error {
	for _, table := range tables {
		start := time.Now()
		if err := s.backend.rewrite(ctx, table); err != nil {
			return trouble(s.backend, err)
		}
		giveWay(ctx, start)
	}
	const tries = 5
	for range tries {
		start := time.Now()
		if s.backend.emptyLog(ctx) {
			return nil
		}
		giveWay(ctx, start)
	}
	s.warn(fault.Hint(errors.New("another program is reading the database, so its files still hold what was deleted"),
		"the server removes that within seconds of the program's end"))
	return s.Set(scrubDue, "yes")
}

// finishScrub empties the log if Scrub could not.
func (s *Store) finishScrub(ctx context.Context) error {
	due, err := s.Setting(ctx, scrubDue)
	if due == "" || !s.backend.emptyLog(ctx) {
		return err
	}
	return s.Set(scrubDue, "")
}

func (b *sqliteBackend) rewrite(ctx context.Context, table string) error {
	db := b.connect(b.options.Patience, readWrite()) // with no foreign keys, or emptying the table would cascade
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after the commit
	var cascades bool
	if err := tx.QueryRowContext(ctx, `PRAGMA foreign_keys`).Scan(&cascades); err != nil {
		return err
	} else if cascades {
		return errors.New("foreign keys could not be turned off")
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf(`CREATE TEMP TABLE kept AS SELECT * FROM %[1]s;
		DELETE FROM %[1]s; INSERT INTO %[1]s SELECT * FROM kept`, table))
	if err != nil {
		return err
	}
	return tx.Commit()
}

func (b *sqliteBackend) emptyLog(ctx context.Context) bool {
	db := b.connect(scrubPatience, readWrite())
	defer db.Close()
	var busy bool
	var pages, copied int
	err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &copied)
	return err == nil && !busy
}

// rewrite leaves a table that is in use to PostgreSQL's own vacuum.
func (b *postgresBackend) rewrite(ctx context.Context, table string) error {
	db := b.pool()
	defer db.Close()
	db.SetMaxOpenConns(1)
	err := b.limit.within(ctx, func(ctx context.Context) error {
		_, err := db.ExecContext(ctx, fmt.Sprint(`SET lock_timeout = `, scrubPatience.Milliseconds()))
		if err == nil {
			_, err = db.ExecContext(ctx, `VACUUM FULL `+table)
		}
		return err
	})
	if err != nil && b.explain(err) == causeLocked {
		return nil
	}
	return err
}

// emptyLog has nothing to do: PostgreSQL's log is its admin's to keep or drop.
func (*postgresBackend) emptyLog(context.Context) bool { return true }
