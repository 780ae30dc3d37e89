package engine

import (
	"errors"
	"fmt"
	"strings"
)

// codeLetters is indexed by Symbol.
const codeLetters = ".abcd"

var symbolLetters = strings.NewReplacer("#", "a", "+", "b", "-", "c", "@", "d")

// ParseBoard reads a board code: the rows from the top joined by "/", with a b
// c d for # + - @ and "." for an empty square, in either case. The symbols
// themselves may stand for the letters. The board may have no legal move.
func ParseBoard(code string) (Board, error) {
	if code == "" {
		return Board{}, errors.New("the board code is empty: write rows of a, b, c and d, such as aab/abb/ccc")
	}
	code = symbolLetters.Replace(code)
	for _, letter := range code {
		if !strings.ContainsRune(codeLetters+"ABCD/", letter) {
			return Board{}, fmt.Errorf("a board code cannot hold %q: use a, b, c, d, . for empty and / between rows", letter)
		}
	}
	rows := strings.Split(strings.ToLower(code), "/")
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return Board{}, fmt.Errorf("the rows are ragged: row %d has %d squares and row 1 has %d", i+1, len(row), len(rows[0]))
		}
	}
	if err := (Size{len(rows), len(rows[0])}).check(); err != nil {
		return Board{}, err
	}
	b := Board{rows: uint8(len(rows)), cols: uint8(len(rows[0]))}
	for row, letters := range rows {
		for col := range len(letters) {
			b.cells[col][row] = Symbol(strings.IndexByte(codeLetters, letters[col]))
		}
	}
	if err := b.checkSettled(); err != nil {
		return Board{}, err
	}
	return b, nil
}

func (b *Board) checkSettled() error {
	bottom := int(b.rows) - 1
	for col := range int(b.cols) {
		for row := range bottom {
			if b.cells[col][row] != Empty && b.cells[col][row+1] == Empty {
				return fmt.Errorf("%s is a floating square: the square below it is empty", Square{row, col})
			}
		}
		if col > 0 && b.cells[col][bottom] != Empty && b.cells[col-1][bottom] == Empty {
			return fmt.Errorf("there is a gap between columns: column %c is empty and column %c is not", 'A'+col-1, 'A'+col)
		}
	}
	return nil
}

// String returns the board code that ParseBoard reads.
func (b Board) String() string {
	code := make([]byte, 0, MaxRows*(MaxCols+1))
	for row := range b.rows {
		if row > 0 {
			code = append(code, '/')
		}
		for col := range b.cols {
			code = append(code, codeLetters[b.cells[col][row]])
		}
	}
	return string(code)
}
