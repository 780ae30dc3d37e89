package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"time"
)

// asJSON keeps a value in a column of text. To be scanned into, it holds a pointer.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.value)
	return string(text), err
}

func (j asJSON) Scan(src any) error {
	var text sql.NullString
	if err := text.Scan(src); err != nil || text.String == "null" {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.value)
}

type linesColumn []string

func (l linesColumn) Value() (driver.Value, error) { return strings.Join(l, "\n"), nil }

func (l *linesColumn) Scan(src any) error {
	var text sql.NullString
	err := text.Scan(src)
	if text.String != "" {
		*l = strings.Split(text.String, "\n")
	}
	return err
}

// A durationColumn is in milliseconds.
type durationColumn time.Duration

func (d *durationColumn) Scan(src any) error {
	var ms sql.NullInt64
	err := ms.Scan(src)
	*d = durationColumn(milliseconds(ms.Int64))
	return err
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

func nullIfZero[ID ~int64](id ID) sql.NullInt64 {
	return sql.NullInt64{Int64: int64(id), Valid: id != 0}
}
