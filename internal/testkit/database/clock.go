package database

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
)

// A Clock is the database's own, which matches keep. It is a view, so a test can
// replace it for every process at once, and none of them has to allow for that.
type Clock struct {
	t        testing.TB
	db       *sql.DB
	postgres bool
	now      time.Time
}

// StopClock stops the clock of a store that has been opened, at the time given.
func StopClock(t testing.TB, o store.Options, at time.Time) *Clock {
	t.Helper()
	c := &Clock{t: t, db: Connect(t, o), postgres: o.URL != "", now: at}
	c.Pass(0)
	return c
}

// Now returns the time that the clock shows.
func (c *Clock) Now() time.Time { return c.now }

// Pass moves the clock on.
func (c *Clock) Pass(d time.Duration) {
	c.t.Helper()
	c.now = c.now.Add(d)
	view := fmt.Sprintf(`VIEW clock AS SELECT CAST(%d AS BIGINT) AS now`, c.now.UnixMilli())
	if c.postgres {
		Exec(c.t, c.db, `CREATE OR REPLACE `+view)
	} else {
		Exec(c.t, c.db, `BEGIN IMMEDIATE`, `DROP VIEW clock`, `CREATE `+view, `COMMIT`)
	}
}
