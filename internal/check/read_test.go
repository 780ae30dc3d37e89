package check

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
)

func readOutput(output string) answer {
	return reader{}.read(screenLines(output))
}

func code(g grid) string {
	var rows []string
	for _, cells := range g.cells[:g.size.Rows] {
		row := ""
		for _, symbol := range cells[:g.size.Cols] {
			row += symbol.String()
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, "/")
}

var outputs = []struct{ name, output, board, badLine string }{
	{name: "the assignment's", board: "#+-@/###+",
		output: "    A B C D\r\n  -----------\r\nA | # + - @ | A\r\nB | # # # + | B\r\n  -----------\r\n1. Enter -->"},
	{name: "floating squares and a gap", output: "  1 2 3\nA #   -\nB     @", board: "# -/  @"},
	{name: "one column left", output: "  A\nA\nB -", board: " /-"},
	{name: "an empty row", output: "  A B C\nA\nB - -", board: "   /-- "},
	{name: "zeros for empty squares", output: "  A B C\nA \x00 \x00 #\nB + - @", board: "  #/+-@"},
	{name: "boxes", output: " │A│B│C│\n─┼─┼─┼─┤\nA│#│ │-│\n─┼─┼─┼─┤\nB│+│@│-│", board: "# -/+@-"},
	{name: "notes at the side", output: "  A B C   Data\nA # + -   Score - 3\nB + - @", board: "#+-/+-@"},
	{name: "labels that run together", output: "  0 1 2 3 4 5 6 7 8 910\nA # # # # # # # # # # +\nB - - - - - - - - - - @", board: "##########+/----------@"},
	{name: "labels that start again", output: "  0123456789012\nA ##########+-@\nB -------------", board: "##########+-@/-------------"},
	{name: "a sentence after the lower labels", output: "  A B C\nA # + -\nB + - @\n  A B C\nA group needs 3.", board: "#+-/+-@"},
	{name: "an example in the banner", output: "  A B C\nA * * *\nB * * *\nPlay:\n  A B C\nA # + -\nB + - @", board: "#+-/+-@"},
	{name: "an overwritten line", output: "Dealing...\r  A B C   \nA # + ?\b-\nB + - @", board: "#+-/+-@"},
	{name: "another symbol", output: "  A B C\nA # + -\nB + * @", badLine: "B + * @"},
	{name: "a letter", output: "  A B C\nA # + -\nB + x @", badLine: "B + x @"},
	{name: "a square out of line", output: "  A B C\nA # + -\nB +-  @", badLine: "B +-  @"},
	{name: "too few labels", output: "  A B C\nA # + - @\nB + - @ #", badLine: "A # + - @"},
	{name: "labels only below", output: "A | # | + | - | @ | # |\nB | + | - | @ | # | # |\n    A   B   C   D   E", badLine: "A | # | + | - | @ | # |"},
	{name: "no labels", output: "A | # + - @ # | A\nB | + - @ # # | B", badLine: "A | # + - @ # | A"},
}

func TestReadingBoards(t *testing.T) {
	for _, c := range outputs {
		a := readOutput(c.output)
		var board, bad string
		if a.unreadable != nil {
			bad = a.unreadable.line
		} else if a.boards != nil {
			board = code(a.boards[len(a.boards)-1])
		}
		if board != c.board || bad != c.badLine {
			t.Errorf("%s: got the board %q and the bad line %q", c.name, board, bad)
		}
	}
}

func TestAGridPlaysAsTheEngineDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range engine.Ladder() {
		for board := engine.Deal(size, random); board.HasMove(); {
			g, moves := new(grid).showing(board), movesOn(board)
			next := moves[random.IntN(len(moves))]
			holed := g.without(g.group(next.at, sides))
			if len(slices.DeleteFunc(g.groups(), func(group []engine.Square) bool { return !clearable(group) })) != len(moves) || holed.settled() != next.after {
				t.Fatalf("%s on %s gave %s", next.at, board, holed.settled())
			}
			board = next.after
		}
	}
}

// FuzzRead holds that any board which is read can be played, drawn and read again,
// and that nothing a program prints reaches a terminal as anything but text.
func FuzzRead(f *testing.F) {
	for _, c := range outputs {
		f.Add(c.output)
	}
	f.Add("\x1b]0;title\a\x1b[31m\u009b2J\xff\u202e  A B C\n\tA # + \x1b[1m-\nB + - @")
	f.Fuzz(func(t *testing.T, output string) {
		a := readOutput(output)
		a.numbers()
		for _, g := range a.boards {
			if settled := g.settled(); settled.Size() != g.size || settled.Count() != g.count() {
				t.Fatalf("%q settled as %s", code(g), settled)
			}
			g.first = 'A'
			again := readOutput(strings.Join(draw("", g), "\n"))
			if len(again.boards) != 1 || again.boards[0] != g {
				t.Fatalf("%q was read back as %+v", code(g), again)
			}
		}
		r := Result{Program: output}
		r.findings[Moves] = unreadable(&turn{answer: a})
		for _, line := range append(r.Report(), r.Problem()) {
			if line != fault.Printable(line) {
				t.Fatalf("%q is not only text", line)
			}
		}
	})
}
