package plain

import (
	"fmt"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/wording"
)

// position is the exact text that scripts read.
func position(id gamelog.ID, mode gamelog.Mode, p gamelog.Position) string {
	return wording.GameLine(id, mode, p) + "\n\n" + grid(p.Board(), engine.Symbol.String) + "\n"
}

// grid draws a board with its labels, and each square as draw says.
func grid(board engine.Board, draw func(engine.Symbol) string) string {
	size := board.Size()
	labels := "    "
	for col := range size.Cols {
		labels += fmt.Sprintf(" %c", 'A'+col)
	}
	rule := "    " + strings.Repeat("-", 2*size.Cols+1)
	var text strings.Builder
	text.WriteString(labels + "\n" + rule + "\n")
	for row := range size.Rows {
		fmt.Fprintf(&text, " %c | ", 'A'+row)
		for col := range size.Cols {
			text.WriteString(draw(board.Symbol(engine.Square{Row: row, Col: col})) + " ")
		}
		fmt.Fprintf(&text, "| %c\n", 'A'+row)
	}
	return text.String() + rule + "\n" + labels + "\n"
}
