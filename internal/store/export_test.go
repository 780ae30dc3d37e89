package store

import "context"

// WriteThatPanics stands for a bug in a write, which nothing outside can cause.
func (s *Store) WriteThatPanics(bare bool) error {
	return s.writer.wait(&job{bare: bare, write: func(context.Context, *runner) error { panic("a bug") }})
}
