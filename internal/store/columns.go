package store

import (
	"database/sql"
	"database/sql/driver"
	"time"

	"example.org/gridmatch/engine"
)

// These types convert between Go values and their columns.

type sizeColumn engine.Size

func (s sizeColumn) Value() (driver.Value, error) { return int64(s.Rows*100 + s.Cols), nil }

func (s *sizeColumn) Scan(src any) error {
	var n sql.NullInt64
	err := n.Scan(src)
	s.Rows, s.Cols = int(n.Int64/100), int(n.Int64%100)
	return err
}

// A timeColumn is NULL for the zero time.
type timeColumn time.Time

func (t timeColumn) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: time.Time(t).UnixMilli(), Valid: !time.Time(t).IsZero()}.Value()
}

func (t *timeColumn) Scan(src any) error {
	var ms sql.NullInt64
	err := ms.Scan(src)
	*t = timeColumn{}
	if ms.Valid {
		*t = timeColumn(time.UnixMilli(ms.Int64).UTC())
	}
	return err
}

type boardColumn engine.Board

func (b boardColumn) Value() (driver.Value, error) { return engine.Board(b).String(), nil }

// Scan leaves a damaged code as the zero board, so that one bad row does not
// hide a whole list. Log and Verify report it.
func (b *boardColumn) Scan(src any) error {
	var code sql.NullString
	err := code.Scan(src)
	board, _ := engine.ParseBoard(code.String)
	*b = boardColumn(board)
	return err
}
