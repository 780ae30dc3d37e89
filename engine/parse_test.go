package engine_test

import (
	"strings"
	"testing"

	"example.org/gridmatch/engine"
)

var badCodes = map[string]string{
	"":                             "empty",
	"aab/ab":                       "ragged",
	"aab/":                         "ragged",
	"/":                            "cannot be 2x0",
	"aaa/a.a":                      "ab is a floating square",
	"a.a/a.a":                      "gap between columns",
	".aa/.aa":                      "gap between columns",
	"aax":                          "cannot hold 'x'",
	"aa\x1b":                       `cannot hold '\x1b'`,
	strings.Repeat("a", 17):        "largest is 14x16",
	strings.Repeat("a/", 14) + "a": "largest is 14x16",
}

func TestBadBoardCodeNamesTheCause(t *testing.T) {
	for code, want := range badCodes {
		if _, err := engine.ParseBoard(code); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", code, err, want)
		}
	}
}

func FuzzParseBoard(f *testing.F) {
	f.Add("AAB/abb/ccc")
	f.Add("../d.")
	f.Add("#+/-@")
	for code := range badCodes {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		board, err := engine.ParseBoard(code)
		if err != nil {
			return
		}
		if board.String() != strings.NewReplacer("#", "a", "+", "b", "-", "c", "@", "d").Replace(strings.ToLower(code)) {
			t.Errorf("%q came back as %q", code, board)
		}
		if board.HasMove() != (len(board.Moves()) > 0) {
			t.Errorf("%q: HasMove is %t with moves %v", code, board.HasMove(), board.Moves())
		}
	})
}

func TestParseSize(t *testing.T) {
	for _, text := range []string{"6x8", "6X8", "6×8", "6 x 8"} {
		if size, err := engine.ParseSize(text); err != nil || size != (engine.Size{Rows: 6, Cols: 8}) {
			t.Errorf("%q: got %v, %v", text, size, err)
		}
	}
	for _, text := range []string{"", "6", "x", "6x", "-6x8", "0x8", "15x16", "6x8x1"} {
		if size, err := engine.ParseSize(text); err == nil {
			t.Errorf("%q was read as %v", text, size)
		}
	}
}

func TestLadderClimbsAndStaysAtTheTop(t *testing.T) {
	size := engine.Ladder()[0]
	var steps []string
	for range 6 {
		steps, size = append(steps, size.String()), size.Next()
	}
	if got := strings.Join(steps, " "); got != "6x8 8x10 10x12 12x14 14x16 14x16" {
		t.Error(got)
	}
}
