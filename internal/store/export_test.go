package store

import (
	"context"

	"example.org/gridmatch/internal/rules"
)

// WriteThatPanics stands for a bug in a write, which nothing outside can cause.
func (s *Store) WriteThatPanics(bare bool) error {
	return s.writer.wait(&job{bare: bare, write: func(context.Context, *runner) error { panic("a bug") }})
}

// CountedRow is Around as a process answers before it has loaded the table.
func (s *Store) CountedRow(ctx context.Context, t rules.Table, player rules.PlayerID) ([]rules.Standing, error) {
	if !isKept(t) {
		return s.Around(ctx, t, player, 0)
	}
	return s.countedRow(ctx, t, player)
}
