package store

import (
	"context"
	"errors"

	"example.org/gridmatch/internal/rules"
)

// A Setting names something that the store remembers about its servers.
type Setting string

// The settings.
const (
	Timezone Setting = "timezone"
	HostKey  Setting = "host_key" // the fingerprint that clients last saw
)

// Setting returns a setting's value, or "".
func (s *Store) Setting(ctx context.Context, name Setting) (value string, err error) {
	err = s.read.row(ctx, `SELECT value FROM settings WHERE name = $1`, name).Scan(&value)
	if errors.Is(err, rules.ErrNotFound) {
		return "", nil
	}
	return value, err
}

// Set changes a setting.
func (s *Store) Set(name Setting, value string) error {
	return s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.exec(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2`, name, value)
	})
}

// SetOnce sets a setting unless it has a value, and returns the value that stands.
func (s *Store) SetOnce(name Setting, offer string) (value string, err error) {
	err = s.writer.do(func(ctx context.Context, tx *runner) error {
		return tx.row(ctx, `INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value`,
			name, offer).Scan(&value)
	})
	return value, err
}
