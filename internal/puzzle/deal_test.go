package puzzle_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
)

var scale = flag.Int("scale", 1, "multiplies the puzzles that are checked, and those that simulated players try")

// truth is what a plain search through the engine finds. It shares nothing with the solver.
type truth struct {
	chance float64
	depth  int // of the shortest clear
	fewest int // squares that any line leaves
}

type search map[engine.Board]truth

func (s search) of(b engine.Board) truth {
	known, ok := s[b]
	if ok {
		return known
	}
	t := truth{depth: math.MaxInt16, fewest: b.Count()}
	if t.fewest == 0 {
		return truth{chance: 1}
	}
	moves := b.Moves()
	for _, at := range moves {
		next := s.of(after(b, at))
		t = truth{t.chance + next.chance/float64(len(moves)), min(t.depth, next.depth+1), min(t.fewest, next.fewest)}
	}
	s[b] = t
	return t
}

func after(b engine.Board, line ...engine.Square) engine.Board {
	for _, at := range line {
		var err error
		if b, err = b.Play(at); err != nil {
			panic(err)
		}
	}
	return b
}

// greedClears tries every way of breaking a tie between largest groups.
func greedClears(b engine.Board) bool {
	largest := 0
	for _, at := range b.Moves() {
		largest = max(largest, b.Group(at).Len())
	}
	return b.Count() == 0 || slices.ContainsFunc(b.Moves(), func(at engine.Square) bool {
		return b.Group(at).Len() == largest && greedClears(after(b, at))
	})
}

// checkPuzzle holds a board to the rules of a puzzle, and the verdict on each of its first moves to the search.
func checkPuzzle(t *testing.T, b engine.Board) truth {
	t.Helper()
	s, moves, working := search{}, b.Moves(), 0
	for _, at := range moves {
		fewest := s.of(after(b, at)).fewest
		if puzzle.Lost(after(b, at)) != (fewest > 0) {
			t.Errorf("%s: after %s the best line leaves %d, and Lost disagrees", b, at, fewest)
		}
		if fewest == 0 {
			working++
			continue
		}
		f := puzzle.Explain(b, []engine.Square{at})
		if *f.Played != at || after(b, f.Solution...).Count() != 0 || len(f.Solution) != s.of(b).depth {
			t.Errorf("%s: %s is explained as %+v", b, at, f)
		}
		checkStranded(t, *f, fewest)
	}
	if working == 0 || len(moves) < 3 || 2*working > len(moves) || greedClears(b) {
		t.Errorf("%s: %d of %d moves work, and greed clears it: %t", b, working, len(moves), greedClears(b))
	}
	return s.of(b)
}

func checkStranded(t *testing.T, f puzzle.Failure, fewest int) {
	t.Helper()
	right := len(f.Stranded) == fewest
	if f.TooFew {
		right = len(f.Stranded) == census(after(f.Board, *f.Played))[f.Board.Symbol(*f.Played)]
	}
	for _, at := range f.Stranded {
		symbol := f.Board.Symbol(at)
		right = right && symbol != engine.Empty && !f.Board.Group(*f.Played).Has(at) && (!f.TooFew || symbol == f.Board.Symbol(*f.Played))
	}
	if !right {
		t.Errorf("%s: %s leaves %d at best, and is said to strand %v", f.Board, f.Played, fewest, f.Stranded)
	}
}

func census(b engine.Board) (squares [engine.At + 1]int) {
	for row := range b.Size().Rows {
		for col := range b.Size().Cols {
			squares[b.Symbol(engine.Square{Row: row, Col: col})]++
		}
	}
	return squares
}

// hasTrap reports whether some first move loses, though it leaves enough of every symbol.
func hasTrap(b engine.Board) bool {
	return slices.ContainsFunc(b.Moves(), func(at engine.Square) bool {
		return !tooFew(after(b, at)) && puzzle.Lost(after(b, at))
	})
}

func tooFew(b engine.Board) bool {
	symbols := census(b)
	return slices.Contains(symbols[engine.Hash:], 1) || slices.Contains(symbols[engine.Hash:], 2)
}

func TestEveryPuzzleMeetsTheRules(t *testing.T) {
	t.Parallel()
	random, seen := rand.New(rand.NewPCG(28, 1)), map[engine.Board]bool{}
	for wanted := rules.EasiestPuzzle; wanted <= rules.HardestPuzzle; wanted += 100 {
		// The plain search is slow on the hardest, so there are fewer of those.
		for range *scale * (2 + (rules.HardestPuzzle-wanted)/50) {
			p := puzzle.Deal(wanted, random)
			found := checkPuzzle(t, p.Board)
			if exact := rules.Difficulty(found.chance, found.depth); p.Difficulty != exact || math.Abs(float64(exact-wanted)) > 50 {
				t.Errorf("%s was dealt for %d as %d, and is %d", p.Board, wanted, p.Difficulty, exact)
			}
			if wanted >= 800 && !hasTrap(p.Board) {
				t.Errorf("%s: counting symbols is enough to choose the first move", p.Board)
			}
			if seen[p.Board] {
				t.Errorf("%s was dealt twice", p.Board)
			}
			seen[p.Board] = true
		}
	}
	t.Log(len(seen), "puzzles")
}

func TestEveryLessonIsAShortPuzzle(t *testing.T) {
	for n := 1; n <= rules.Lessons; n++ {
		if depth := checkPuzzle(t, rules.PuzzleLesson(n).Board).depth; depth > 4 {
			t.Errorf("lesson %d takes %d moves", n, depth)
		}
	}
}

func TestExplain(t *testing.T) {
	board := rules.PuzzleLesson(2).Board // .cbc. / aabcc / aabac
	for _, c := range []struct{ line, want string }{
		{"ac ab ba", "solved"},
		{"", ".cbc./aabcc/aabac played <nil>, stranded [], ac works"},
		{"ba", ".cbc./aabcc/aabac played ba, stranded [cd], ac works"},
		{"ac", ".cc../aacc./aaac. played <nil>, stranded [], ab works"},
	} {
		var line []engine.Square
		for text := range strings.FieldsSeq(c.line) {
			line = append(line, get(engine.ParseSquare(text))(t))
		}
		got := "solved"
		if f := puzzle.Explain(board, line); f != nil {
			got = fmt.Sprintf("%s played %v, stranded %v, %s works", f.Board, f.Played, f.Stranded, f.Works())
		}
		if got != c.want {
			t.Errorf("after %q: %s, want %s", c.line, got, c.want)
		}
	}
}

func get[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func BenchmarkDeal(b *testing.B) {
	for _, difficulty := range []int{rules.EasiestPuzzle, 800, 1000, 1400, 1800, rules.HardestPuzzle} {
		b.Run(fmt.Sprint(difficulty), func(b *testing.B) {
			random := rand.New(rand.NewPCG(28, 2))
			for b.Loop() {
				puzzle.Deal(difficulty, random)
			}
		})
	}
}
