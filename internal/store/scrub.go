package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"example.org/gridmatch/internal/fault"
)

// scrubDue is set while the database's files may hold what was deleted.
const scrubDue Setting = "scrub_due"

// scrubPatience is how long scrubbing waits for another program. Every write
// waits behind it, so it is short.
const scrubPatience = 50 * time.Millisecond

// errInUse means that another program's transaction is in the way of scrubbing.
var errInUse = errors.New("another program is reading the database, so its files still hold what was deleted")

// Scrub removes what the database's files still hold of the rows that have been
// deleted from some of the tables with names. Zeroing a row is not enough: SQLite
// leaves copies behind as it moves rows between pages. If another program is in
// the way, a server finishes the work later.
func (s *Store) Scrub(ctx context.Context, tables ...string) error {
	const tries = 5
	err := s.scrub(ctx, tables, tries)
	if err == nil {
		return nil
	}
	if errors.Is(err, errInUse) {
		s.warn(fault.Hint(err, "the server removes that within seconds of the program's end"))
		err = nil
	}
	return errors.Join(trouble(s.backend, err), s.Set(scrubDue, "yes"))
}

func (s *Store) scrub(ctx context.Context, tables []string, tries int) error {
	try := func(step func() error) error {
		err := errInUse
		for i := 0; i < tries && errors.Is(err, errInUse); i++ {
			start := time.Now()
			err = step()
			giveWay(ctx, start)
		}
		return err
	}
	for _, table := range tables {
		if err := try(func() error { return s.backend.rewrite(ctx, table) }); err != nil {
			return err
		}
	}
	return try(func() error { return s.backend.emptyLog(ctx) })
}

// finishScrub does what Scrub could not, once nothing is in the way.
func (s *Store) finishScrub(ctx context.Context) error {
	due, err := s.Setting(ctx, scrubDue)
	if due == "" {
		return err
	}
	err = s.backend.emptyLog(ctx) // which tells cheaply whether to begin
	if err == nil {
		err = s.scrub(ctx, tablesWithNames, 1)
	}
	if errors.Is(err, errInUse) {
		return nil
	} else if err != nil {
		return trouble(s.backend, err)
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

func (b *sqliteBackend) emptyLog(ctx context.Context) error {
	db := b.connect(scrubPatience, readWrite())
	defer db.Close()
	var busy bool
	var pages, copied int
	err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &copied)
	if busy || b.explain(err) == causeLocked {
		return errInUse
	}
	return err
}

// rewrite uses VACUUM FULL, which keeps a deleted row while any transaction could
// see it. ALTER TABLE would not, but could leave the table empty in a pg_dump
// that has just begun.
func (b *postgresBackend) rewrite(ctx context.Context, table string) error {
	return b.vacuum(ctx, table, func(ctx context.Context, db *sql.DB) error { return resample(ctx, db, table) })
}

func (b *postgresBackend) vacuum(ctx context.Context, table string, then func(context.Context, *sql.DB) error) error {
	db := b.pool()
	defer db.Close()
	db.SetMaxOpenConns(1)
	err := b.limit.within(ctx, func(ctx context.Context) error {
		if err := outlastTransactions(ctx, db); err != nil {
			return err
		}
		if _, err := db.ExecContext(ctx, fmt.Sprint(`SET lock_timeout = `, scrubPatience.Milliseconds())); err != nil {
			return err
		}
		if _, err := db.ExecContext(ctx, `VACUUM FULL `+table); err != nil {
			return err
		}
		return then(ctx, db)
	})
	if err != nil && b.explain(err) == causeLocked {
		return errInUse
	}
	return err
}

// resample replaces the values that the planner's statistics quote. ANALYZE leaves
// those of an empty table as they were, but giving a column its own type drops them.
func resample(ctx context.Context, db *sql.DB, table string) error {
	var forget sql.NullString
	err := db.QueryRowContext(ctx, `SELECT string_agg(format('ALTER %I TYPE text', attname), ', ') FROM pg_attribute
		WHERE attrelid = $1::text::regclass AND atttypid = 'text'::regtype AND NOT EXISTS (SELECT 1 FROM `+table+`)`, table).Scan(&forget)
	if err != nil {
		return err
	}
	statement := `ANALYZE ` + table
	if forget.Valid {
		statement = `ALTER TABLE ` + table + ` ` + forget.String
	}
	_, err = db.ExecContext(ctx, statement)
	return err
}

// outlastTransactions waits a moment for those that began before it to end.
func outlastTransactions(ctx context.Context, db *sql.DB) error {
	var now string
	if err := db.QueryRowContext(ctx, `SELECT pg_current_xact_id()::xid::text`).Scan(&now); err != nil {
		return err
	}
	const looks = 20
	for range looks {
		var older bool
		err := db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM pg_stat_activity WHERE age(backend_xid) > age($1::text::xid)
			OR datname = current_database() AND age(backend_xmin) > age($1::text::xid))`, now).Scan(&older)
		if !older {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return errInUse
}

// emptyLog removes the statistics that were replaced, if we own the database. It
// leaves PostgreSQL's log to its admin, who may be archiving it.
func (b *postgresBackend) emptyLog(ctx context.Context) error {
	return b.vacuum(ctx, `pg_statistic`, func(context.Context, *sql.DB) error { return nil })
}
