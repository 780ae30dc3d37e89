package engine_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
)

// drawn reads a board as players see it, with "." for an empty square.
func drawn(t *testing.T, picture string) engine.Board {
	t.Helper()
	letters := strings.NewReplacer("#", "a", "+", "b", "-", "c", "@", "d", "\n", "/", " ", "", "\t", "")
	return parsed(t, letters.Replace(strings.TrimSpace(picture)))
}

func parsed(t *testing.T, code string) engine.Board {
	t.Helper()
	board, err := engine.ParseBoard(code)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func square(t *testing.T, name string) engine.Square {
	t.Helper()
	at, err := engine.ParseSquare(name)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestPlay(t *testing.T) {
	for _, c := range []struct{ name, move, before, after string }{
		{name: "squares above slide down", move: "bb",
			before: `
				+ - @
				# # #
				@ + -`,
			after: `
				. . .
				+ - @
				@ + -`},
		{name: "an emptied column closes up", move: "ab",
			before: `
				# + -
				@ + -
				@ + #`,
			after: `
				# - .
				@ - .
				@ # .`},
		{name: "a group turns corners but not diagonals", move: "aa",
			before: `
				# # -
				+ # -
				# @ #`,
			after: `
				. . -
				+ . -
				# @ #`},
		{name: "several columns close at once", move: "ba",
			before: `
				@ + @ -
				@ @ @ #`,
			after: `
				. - . .
				+ # . .`},
		{name: "the last group leaves an empty board", move: "ac", before: `- - -`, after: `. . .`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := drawn(t, c.before).Play(square(t, c.move))
			if want := drawn(t, c.after); err != nil || got != want {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		})
	}
}

func TestIllegalMoveNamesTheCause(t *testing.T) {
	board := drawn(t, `
		. + + -
		# # # @`)
	for move, want := range map[string]string{
		"aa": "aa is an empty square",
		"ab": "ab is a group of only 2: a move needs 3 or more",
		"ad": "ad is a group of only 1: a move needs 3 or more",
		"ca": "ca is off the board: rows are A to B and columns are A to D",
		"az": "az is off the board: rows are A to B and columns are A to D",
	} {
		got, err := board.Play(square(t, move))
		if err == nil || err.Error() != want || got != board {
			t.Errorf("%s: got %s, %v; want the same board and %q", move, got, err, want)
		}
	}
}

func TestGamesPlayedByAnotherImplementation(t *testing.T) {
	text, err := os.ReadFile("testdata/games.txt")
	if err != nil {
		t.Fatal(err)
	}
	games := strings.Split(string(text), "board ")[1:]
	if len(games) != 20 {
		t.Fatalf("read %d games, want 20", len(games))
	}
	for _, record := range games {
		lines := strings.Split(strings.TrimSpace(record), "\n")
		game := engine.NewGame(parsed(t, lines[0]))
		for _, line := range lines[1:] {
			fields, before := strings.Fields(line), game.Cleared()
			if game, err = game.Play(square(t, fields[0])); err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			if gain := strconv.Itoa(game.Cleared() - before); gain != fields[1] || game.Board().String() != fields[2] {
				t.Fatalf("got %s %s, want %s", gain, game.Board(), line)
			}
		}
		if !game.Finished() {
			t.Errorf("%s: moves are left", lines[0])
		}
	}
}
