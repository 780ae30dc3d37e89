package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"example.org/gridmatch/internal/fault"
)

// A copier moves every table from one snapshot into one transaction.
type copier struct {
	from        *sql.Tx
	to          pgx.Tx
	done, total int
	progress    func(done, total int)
}

// CopyTo copies a SQLite store into a PostgreSQL one that has no players, all
// or nothing, and returns the number of rows. It reads each row back to check it.
func (s *Store) CopyTo(ctx context.Context, to *Store, progress func(done, total int)) (rows int, err error) {
	source, local := s.backend.(*sqliteBackend)
	if !local || !to.backend.dialect().remote {
		return 0, errors.New("a store can only be copied from SQLite to PostgreSQL")
	}
	inUse, err := source.inUse(ctx)
	if err != nil {
		return 0, err
	}
	if inUse {
		return 0, fault.Hint(errors.New("the SQLite database is in use, and moves made from now on would be left behind"),
			"stop the server first")
	}
	c := &copier{progress: progress}
	c.from, err = s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return 0, err
	}
	defer c.from.Rollback() //nolint:errcheck // it has only read
	conn, err := to.db.Conn(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	err = conn.Raw(func(driver any) error {
		return pgx.BeginFunc(ctx, driver.(*stdlib.Conn).Conn(), func(tx pgx.Tx) error {
			c.to = tx
			return c.run(ctx, newRunner(c.from, s.backend))
		})
	})
	return c.done, err
}

func (c *copier) run(ctx context.Context, from *runner) error {
	tables, err := tablesInOrder(ctx, from)
	if err != nil {
		return err
	}
	if _, err := c.to.Exec(ctx, `LOCK players`); err != nil {
		return err
	}
	var occupied bool
	if err := c.to.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM players)`).Scan(&occupied); err != nil {
		return err
	} else if occupied {
		return fault.Hint(errors.New("that PostgreSQL database has players already"), "create an empty one: nothing is ever merged or replaced")
	}
	for _, table := range tables {
		var rows int
		if err := from.row(ctx, `SELECT count(*) FROM `+table).Scan(&rows); err != nil {
			return err
		}
		c.total += rows
	}
	for _, table := range tables {
		if err := c.table(ctx, table); err != nil {
			return fmt.Errorf("copying %s: %w", table, err)
		}
	}
	return nil
}

// tablesInOrder puts each table after those that it refers to. A migration may
// give an old table a reference to a new one, so their age is no guide.
func tablesInOrder(ctx context.Context, q *runner) ([]string, error) {
	return list(ctx, q, scanOne[string], `WITH RECURSIVE copied (name) AS (
			SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ($1, 'visits')
		), refers (name, target) AS MATERIALIZED (
			SELECT name, k."table" FROM copied, pragma_foreign_key_list(name) k WHERE k."table" <> name
		), depths (name, depth) AS (
			SELECT name, 0 FROM copied
			UNION
			SELECT r.name, depth + 1 FROM depths d JOIN refers r ON r.target = d.name WHERE depth < 20
		) SELECT name FROM depths GROUP BY name ORDER BY max(depth), name`, versionTable)
}

func (c *copier) table(ctx context.Context, name string) error {
	rows, err := c.from.QueryContext(ctx, `SELECT * FROM `+name)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, namesErr := rows.Columns()
	types, typesErr := rows.ColumnTypes()
	_, clearErr := c.to.Exec(ctx, `DELETE FROM `+name) // what a migration or a first start has put there
	if err := errors.Join(namesErr, typesErr, clearErr); err != nil {
		return err
	}
	var sent digest
	_, err = c.to.CopyFrom(ctx, pgx.Identifier{name}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		c.done++
		if c.done%5000 == 0 || c.done == c.total {
			c.progress(c.done, c.total)
		}
		row, err := scanForPostgres(rows, types)
		sent.add(row)
		return row, err
	}))
	if err != nil {
		return err
	}
	if _, err := c.to.Exec(ctx, `ANALYZE `+name); err != nil {
		return err
	}
	return c.check(ctx, name, sent)
}

func scanForPostgres(rows *sql.Rows, types []*sql.ColumnType) ([]any, error) {
	row, into := make([]any, len(types)), make([]any, len(types))
	for i := range row {
		into[i] = &row[i]
	}
	err := rows.Scan(into...)
	for i, column := range types {
		n, isNumber := row[i].(int64)
		if isNumber && column.DatabaseTypeName() == "BOOLEAN" {
			row[i] = n != 0
		}
	}
	return row, err
}

func (c *copier) check(ctx context.Context, table string, sent digest) error {
	rows, err := c.to.Query(ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	var stored digest
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return err
		}
		stored.add(row)
	}
	if rows.Err() == nil && stored != sent {
		return fmt.Errorf("%d rows were sent, and %d different ones came back", sent.rows, stored.rows)
	}
	return rows.Err()
}

// A digest sums up rows, whatever their order.
type digest struct {
	rows int
	sum  uint64
}

func (d *digest) add(row []any) {
	hash := fnv.New64a()
	for _, value := range row {
		fmt.Fprint(hash, value, "\x00")
	}
	d.rows, d.sum = d.rows+1, d.sum+hash.Sum64()
}
