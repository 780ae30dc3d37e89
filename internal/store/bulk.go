package store

import (
	"context"
	"slices"
	"strings"
)

// bulkRows is how many rows go in one statement. A statement for each row would
// hold the writer for thousands of round trips, and SQLite binds a much longer
// list slowly.
const bulkRows = 50

// inBulk runs a statement for many rows at a time. It puts them in place of the
// statement's "...", each in the given form, such as "(?, ?)". The statement
// selects or returns one column, and inBulk gathers its values.
func inBulk[T any](ctx context.Context, q *runner, statement, form string, rows [][]any) ([]T, error) {
	var all []T
	for chunk := range slices.Chunk(rows, bulkRows) {
		var values where
		for _, row := range chunk {
			values.and(form, row...)
		}
		query := strings.Replace(statement, "...", strings.Join(values.parts, ", "), 1)
		some, err := list(ctx, q, scanOne[T], query, values.args...)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}
