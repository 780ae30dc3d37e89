package engine

import (
	"fmt"
	"strings"
)

// A Symbol is what a square holds.
type Symbol uint8

// Empty, and the four symbols.
const (
	Empty Symbol = iota
	Hash
	Plus
	Minus
	At
)

// String returns the symbol as players see it. Empty is a space.
func (s Symbol) String() string { return " #+-@"[s : s+1] }

// A Square is a place on a board, counted from zero at the top left.
type Square struct{ Row, Col int }

// ParseSquare reads a row letter and a column letter, in either case.
func ParseSquare(text string) (Square, error) {
	if len(text) == 2 {
		lower := strings.ToLower(text)
		if isLetter(lower[0]) && isLetter(lower[1]) {
			return Square{int(lower[0] - 'a'), int(lower[1] - 'a')}, nil
		}
	}
	return Square{}, fmt.Errorf("%.20q is not a square: write a row letter and a column letter, such as cf", text)
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

// String returns the form that ParseSquare reads, such as "cf".
func (s Square) String() string {
	return string([]rune{rune('a' + s.Row), rune('a' + s.Col)})
}
