package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/gridmatch/engine"
)

func TestUndoAndRedoStopAtTheEnds(t *testing.T) {
	game := engine.NewGame(parsed(t, "aaa/bbb/ccc"))
	if _, err := game.Undo(); err == nil || err.Error() != "cannot undo past the beginning of the game" {
		t.Errorf("undo at move 1: %v", err)
	}
	game, _ = game.Play(square(t, "aa"))
	game, _ = game.Undo()
	game, _ = game.Play(square(t, "ba"))
	if _, err := game.Redo(); err == nil {
		t.Error("redo worked after a new move")
	}
}

// The model is a slice of every board so far, with an index into it.
func TestRandomPlayAgreesWithASliceOfBoards(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		size := engine.Ladder()[seed%5]
		game := engine.NewGame(engine.Deal(size, random))
		boards, scores, line, now := []engine.Board{game.Board()}, []int{0}, []engine.Square{}, 0
		for range 300 {
			var err error
			var legal bool
			switch at := (engine.Square{Row: random.IntN(16) - 1, Col: random.IntN(18) - 1}); random.IntN(10) {
			case 0:
				if game, err = game.Undo(); now > 0 {
					now, legal = now-1, true
				}
			case 1:
				if game, err = game.Redo(); now < len(boards)-1 {
					now, legal = now+1, true
				}
			default:
				gain := game.Board().Group(at).Len()
				if game, err = game.Play(at); gain >= engine.MinGroup {
					boards, scores = append(boards[:now+1], game.Board()), append(scores[:now+1], scores[now]+gain)
					line, now, legal = append(line[:now], at), now+1, true
				}
			}
			switch {
			case legal != (err == nil):
				t.Fatalf("seed %d: legal is %t, error is %v", seed, legal, err)
			case game.Board() != boards[now] || game.Move() != now+1 || !slices.Equal(game.Line(), line[:now]):
				t.Fatalf("seed %d: at move %d on %s, want move %d on %s", seed, game.Move(), game.Board(), now+1, boards[now])
			case game.Cleared() != scores[now] || game.Cleared()+game.Board().Count() != size.Rows*size.Cols:
				t.Fatalf("seed %d: squares were not conserved", seed)
			case parsed(t, game.Board().String()) != game.Board():
				t.Fatalf("seed %d: %s has not settled", seed, game.Board())
			}
		}
	}
}

func TestDealIsPlayableAndEven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	counts := map[engine.Symbol]int{}
	for range 4000 {
		// On so small a board, most first deals have no move.
		board := engine.Deal(engine.Size{Rows: 2, Cols: 2}, random)
		if len(board.Moves()) == 0 {
			t.Fatalf("%s has no move", board)
		}
		counts[board.Symbol(engine.Square{})]++
	}
	for symbol := engine.Hash; symbol <= engine.At; symbol++ {
		if n := counts[symbol]; n < 900 || n > 1100 {
			t.Errorf("%s came up %d times in 4000", symbol, n)
		}
	}
}

func playedTo(depth int) engine.Game {
	game := engine.NewGame(engine.Deal(engine.Size{Rows: 14, Cols: 16}, rand.New(rand.NewPCG(1, 2))))
	for range depth {
		game, _ = game.Play(game.Board().Moves()[0])
	}
	return game
}

func BenchmarkMove(b *testing.B) {
	game := playedTo(0)
	at := game.Board().Moves()[0]
	b.ReportAllocs()
	for b.Loop() {
		_, _ = game.Play(at)
	}
}

func BenchmarkUndo(b *testing.B) {
	for _, depth := range []int{1, 30} {
		b.Run(fmt.Sprint("depth=", depth), func(b *testing.B) {
			game := playedTo(depth)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = game.Undo()
			}
		})
	}
}
