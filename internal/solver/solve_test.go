package solver

import (
	"context"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/baseline"
)

// ample is a budget that no test should reach.
const ample = time.Hour

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func parse(t testing.TB, code string) engine.Board {
	t.Helper()
	b, err := engine.ParseBoard(code)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func play(t testing.TB, b engine.Board, line ...engine.Square) engine.Board {
	t.Helper()
	for _, at := range line {
		next, err := b.Play(at)
		if err != nil {
			t.Fatalf("on %s: %v", b, err)
		}
		b = next
	}
	return b
}

// randomLine plays at random, for so many moves or to the end of the game.
func randomLine(t testing.TB, b engine.Board, moves int, random *rand.Rand) (line []engine.Square) {
	t.Helper()
	for len(line) < moves && b.HasMove() {
		choices := b.Moves()
		at := choices[random.IntN(len(choices))]
		b, line = play(t, b, at), append(line, at)
	}
	return line
}

// checkLine has the engine confirm that a result is legal, complete and scored right.
func checkLine(t testing.TB, b engine.Board, r Result) {
	t.Helper()
	end := play(t, b, r.Moves...)
	if cleared := b.Count() - end.Count(); end.HasMove() || cleared != r.Cleared {
		t.Fatalf("on %s, %+v clears %d and ends at %s", b, r, cleared, end)
	}
}

func checkOptimum(t *testing.T, b engine.Board, want int) {
	t.Helper()
	r := Solve(t.Context(), b, ample)
	checkLine(t, b, r)
	if r.Cleared != want || !r.Proven {
		t.Errorf("on %s got %+v, want %d, proved", b, r, want)
	}
}

func TestKnownOptima(t *testing.T) {
	data, err := os.ReadFile("testdata/optimum.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		want, err := strconv.Atoi(fields[1])
		if err != nil {
			t.Fatal(err)
		}
		checkOptimum(t, parse(t, fields[0]), want)
	}
}

func TestAgreesWithExhaustiveSearch(t *testing.T) {
	random := seeded(1)
	for range 400 {
		// Every width and every height, at up to 48 squares.
		cols := 1 + random.IntN(engine.MaxCols)
		size := engine.Size{Rows: min(engine.MaxRows, 48/cols), Cols: cols}
		b := engine.Deal(size, random)
		b = play(t, b, randomLine(t, b, random.IntN(3), random)...)
		checkOptimum(t, b, baseline.Exhaustive(b))
	}
}

func TestLineIsCompleteHoweverSoonTheSearchEnds(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	random := seeded(2)
	for range 100 {
		size := engine.Size{Rows: 2 + random.IntN(engine.MaxRows-1), Cols: 2 + random.IntN(engine.MaxCols-1)}
		b := engine.Deal(size, random)
		b = play(t, b, randomLine(t, b, random.IntN(10), random)...)
		for _, budget := range []time.Duration{-1, 0, 1, time.Millisecond} {
			checkLine(t, b, Solve(t.Context(), b, budget))
		}
		checkLine(t, b, Solve(cancelled, b, ample))
	}
}

func TestALargeBoardWithOneMoveIsProved(t *testing.T) {
	checkOptimum(t, parse(t, strings.Repeat("aaaaaaaaaaaaaa/", 9)+"bcdbcdbcdbcdbc/cdbcdbcdbcdbcd/dbcdbcdbcdbcdb"), 126)
}
