package engine

import (
	"fmt"
	"strconv"
	"strings"
)

// The largest board.
const (
	MaxRows = 14
	MaxCols = 16
)

// A Size is the height and width of a board.
type Size struct{ Rows, Cols int }

// Ladder returns the sizes of the normal game, smallest first.
func Ladder() []Size {
	return []Size{{6, 8}, {8, 10}, {10, 12}, {12, 14}, {14, 16}}
}

// ParseSize reads "6x8", "6X8" or "6×8": rows, then columns.
func ParseSize(text string) (Size, error) {
	r, c, found := strings.Cut(strings.ReplaceAll(strings.ToLower(text), "×", "x"), "x")
	rows, rowErr := strconv.ParseUint(strings.TrimSpace(r), 10, 16)
	cols, colErr := strconv.ParseUint(strings.TrimSpace(c), 10, 16)
	if !found || rowErr != nil || colErr != nil {
		return Size{}, fmt.Errorf("%.20q is not a size: write rows x columns, such as 6x8", text)
	}
	size := Size{int(rows), int(cols)}
	return size, size.check()
}

func (s Size) check() error {
	if s.Rows < 1 || s.Cols < 1 || s.Rows > MaxRows || s.Cols > MaxCols {
		return fmt.Errorf("a board cannot be %s: the smallest is 1x1 and the largest is %dx%d", s, MaxRows, MaxCols)
	}
	return nil
}

// Next returns the ladder size that follows s. The largest follows itself.
func (s Size) Next() Size {
	for _, step := range Ladder() {
		if step.Rows > s.Rows {
			return step
		}
	}
	return Size{MaxRows, MaxCols}
}

// Contains reports whether at lies on a board of this size.
func (s Size) Contains(at Square) bool {
	return at.Row >= 0 && at.Row < s.Rows && at.Col >= 0 && at.Col < s.Cols
}

// String returns the form that ParseSize reads, such as "6x8".
func (s Size) String() string {
	return strconv.Itoa(s.Rows) + "x" + strconv.Itoa(s.Cols)
}
