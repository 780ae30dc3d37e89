package store

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"sync"

	"example.org/gridmatch/internal/rules"
)

// A session is a pool, a connection or a transaction.
type session interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// A runner runs statements on the pool or in the writer's transaction. Every
// error that it returns is a Refusal or a Trouble.
type runner struct {
	on      session
	backend backend
	limit   *timeLimit // on each statement, or nil
	// prepared maps a query's text to its *sql.Stmt, since parsing is most of
	// SQLite's cost for a move. PostgreSQL's driver keeps its own.
	prepared sync.Map
	// revised is whose rows PostgreSQL's transaction has changed, for its commit to number.
	revised []rules.PlayerID
}

func newRunner(on session, b backend) *runner { return &runner{on: on, backend: b} }

func (r *runner) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	known, ok := r.prepared.Load(query)
	if ok {
		return known.(*sql.Stmt), nil
	}
	stmt, err := r.on.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	first, raced := r.prepared.LoadOrStore(query, stmt)
	if raced {
		return first.(*sql.Stmt), stmt.Close()
	}
	return stmt, nil
}

func (r *runner) close() {
	for _, stmt := range r.prepared.Range {
		stmt.(*sql.Stmt).Close()
	}
}

func (r *runner) result(ctx context.Context, query string, args []any) (sql.Result, error) {
	if r.backend.dialect().remote {
		return r.on.ExecContext(ctx, query, args...)
	}
	stmt, err := r.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args...)
}

func (r *runner) rows(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	if r.backend.dialect().remote {
		return r.on.QueryContext(ctx, query, args...)
	}
	stmt, err := r.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args...)
}

func (r *runner) exec(ctx context.Context, query string, args ...any) error {
	if err := r.change(ctx, query, args...); !errors.Is(err, rules.ErrNotFound) {
		return err
	}
	return nil
}

// change is exec for a statement that must affect a row.
func (r *runner) change(ctx context.Context, query string, args ...any) error {
	return r.limit.within(ctx, func(ctx context.Context) error {
		result, err := r.result(ctx, query, args)
		if err != nil {
			return trouble(r.backend, err)
		}
		changed, _ := result.RowsAffected() // both drivers always know the count
		if changed == 0 {
			return rules.ErrNotFound
		}
		return nil
	})
}

type scanner interface{ Scan(into ...any) error }

type scanFunc func(into ...any) error

func (f scanFunc) Scan(into ...any) error { return f(into...) }

// row is for a query that has one row at most. Its Scan returns ErrNotFound if
// there is none.
func (r *runner) row(ctx context.Context, query string, args ...any) scanner {
	return scanFunc(func(into ...any) error {
		found := false
		err := r.each(ctx, func(row scanner) error {
			if found {
				return nil
			}
			found = true
			return row.Scan(into...)
		}, query, args...)
		if err == nil && !found {
			return rules.ErrNotFound
		}
		return err
	})
}

// each holds a connection while it runs, so visit must neither query nor wait.
func (r *runner) each(ctx context.Context, visit func(scanner) error, query string, args ...any) error {
	return r.limit.within(ctx, func(ctx context.Context) error {
		rows, err := r.rows(ctx, query, args)
		if err != nil {
			return trouble(r.backend, err)
		}
		defer rows.Close()
		for rows.Next() {
			if err := visit(rows); err != nil {
				return trouble(r.backend, err)
			}
		}
		return trouble(r.backend, rows.Err())
	})
}

func list[T any](ctx context.Context, r *runner, scan func(scanner) (T, error), query string, args ...any) ([]T, error) {
	var all []T
	err := r.each(ctx, func(row scanner) error {
		one, err := scan(row)
		all = append(all, one)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	return all, nil
}

func scanOne[T any](row scanner) (one T, err error) {
	err = row.Scan(&one)
	return one, err
}

// A where builds a condition from optional parts. Values only ever travel as
// arguments.
type where struct {
	parts []string
	args  []any
}

// and adds a condition in which each ? stands for the next argument.
func (w *where) and(condition string, args ...any) {
	for _, arg := range args {
		condition = strings.Replace(condition, "?", w.arg(arg), 1)
	}
	w.parts = append(w.parts, condition)
}

func (w *where) arg(value any) string {
	w.args = append(w.args, value)
	return "$" + strconv.Itoa(len(w.args))
}

func (w *where) String() string {
	if len(w.parts) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(w.parts, " AND ")
}
