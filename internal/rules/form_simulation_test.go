package rules_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
)

var simulated = flag.Int("simulated", 10, "how many players of each kind TestFormMeasuresSkill has")

// A trial is one simulated ladder game at 6x8.
type trial struct {
	gamelog.Position
	random *rand.Rand
}

func (g *trial) do(action gamelog.Action, at engine.Square) {
	var err error
	if g.Position, err = g.Do(action, at); err != nil {
		panic(err)
	}
}

// playBy makes a chooser's moves to the end.
func (g *trial) playBy(choose func(engine.Board, *rand.Rand) engine.Square) {
	for !g.Finished() {
		g.do(gamelog.Move, choose(g.Board(), g.random))
	}
}

// probe tries so many random lines from here, and undoes each before the move that
// would end the game. Then it plays the best, with no undo for what the last shares with it.
func (g *trial) probe(lines int) {
	from, best, fewest := len(g.Line()), []engine.Square(nil), g.Board().Count()
	for range lines {
		g.backTo(from)
		at := atRandom(g.Board(), g.random)
		for ; after(g.Board(), at).HasMove(); at = atRandom(g.Board(), g.random) {
			g.do(gamelog.Move, at)
		}
		if left := after(g.Board(), at).Count(); left <= fewest {
			best, fewest = append(g.Line(), at), left
		}
		if fewest == 0 {
			break
		}
	}
	for len(g.Line()) >= len(best) || !slices.Equal(g.Line(), best[:len(g.Line())]) {
		g.do(gamelog.Undo, engine.Square{})
	}
	for _, at := range best[len(g.Line()):] {
		g.do(gamelog.Move, at)
	}
}

func (g *trial) backTo(moves int) {
	for len(g.Line()) > moves {
		g.do(gamelog.Undo, engine.Square{})
	}
}

// probeEnding plays at random until the end is in sight, takes back so many moves, and probes from there.
func (g *trial) probeEnding(back, lines int) {
	for at := atRandom(g.Board(), g.random); after(g.Board(), at).HasMove(); at = atRandom(g.Board(), g.random) {
		g.do(gamelog.Move, at)
	}
	g.backTo(max(0, len(g.Line())-back))
	g.probe(lines)
}

// peek tries each move and undoes it, and then takes the one that left most squares in groups.
func (g *trial) peek() {
	for !g.Finished() {
		b := g.Board()
		best := slices.MaxFunc(b.Moves(), func(x, y engine.Square) int {
			return b.Group(x).Len() + inGroups(after(b, x)) - b.Group(y).Len() - inGroups(after(b, y))
		})
		for _, at := range b.Moves() {
			if at != best && after(b, at).HasMove() {
				g.do(gamelog.Move, at)
				g.do(gamelog.Undo, engine.Square{})
			}
		}
		g.do(gamelog.Move, best)
	}
}

func after(b engine.Board, at engine.Square) engine.Board {
	b, _ = b.Play(at) // it is legal
	return b
}

func inGroups(b engine.Board) (squares int) {
	for _, at := range b.Moves() {
		squares += b.Group(at).Len()
	}
	return squares
}

// bestLine is proved within milliseconds at 6x8.
func bestLine(b engine.Board) solver.Result {
	return solver.Solve(context.Background(), b, time.Minute)
}

func perfectly(b engine.Board, _ *rand.Rand) engine.Square { return bestLine(b).Moves[0] }

// byShortSearch plays each move out five times in its head, and takes the one that did best.
func byShortSearch(b engine.Board, random *rand.Rand) (best engine.Square) {
	fewest := b.Count() + 1
	for _, at := range slices.Repeat(b.Moves(), 5) {
		if left := playOut(after(b, at), random).Count(); left < fewest {
			best, fewest = at, left
		}
	}
	return best
}

func byLargestGroup(b engine.Board, _ *rand.Rand) engine.Square {
	return slices.MaxFunc(b.Moves(), func(x, y engine.Square) int { return b.Group(x).Len() - b.Group(y).Len() })
}

func atRandom(b engine.Board, random *rand.Rand) engine.Square {
	moves := b.Moves()
	return moves[random.IntN(len(moves))]
}

func playOut(b engine.Board, random *rand.Rand) engine.Board {
	for b.HasMove() {
		b = after(b, atRandom(b, random))
	}
	return b
}

// A style is a way to play.
type style struct {
	name   string
	play   func(*trial)
	passes int // the most boards that it passes over, looking for an easy one
}

func by(choose func(engine.Board, *rand.Rand) engine.Square) func(*trial) {
	return func(g *trial) { g.playBy(choose) }
}

var styles = []style{
	{"perfect", by(perfectly), 0},
	{"good", by(byShortSearch), 0},
	{"largest group", by(byLargestGroup), 0},
	{"random", by(atRandom), 0},
	{"free pass", by(atRandom), 1},
	{"five passes", by(atRandom), 5},
	{"peeks at each move", (*trial).peek, 0},
	{"last move again", func(g *trial) { g.probeEnding(1, 3) }, 0},
	{"last 3 moves again", func(g *trial) { g.probeEnding(3, 4) }, 0},
	{"2 lines", func(g *trial) { g.probe(2) }, 0},
	{"10 lines", func(g *trial) { g.probe(10) }, 0},
}

// form returns a player's form after ten games, and what it would be if undo were free.
func (s style) form(random *rand.Rand) (priced, free float64) {
	const looksEasy = 27 // squares in groups, as on one board in four
	var attempts []rules.Attempt
	for range rules.FormPlaces {
		board := solver.DealLadder(engine.Ladder()[0], random)
		for passes := 1; passes <= s.passes && inGroups(board) < looksEasy; passes++ {
			if board = solver.DealLadder(board.Size(), random); passes > rules.FreePasses {
				attempts = append(attempts, rules.Attempt{Pass: true})
			}
		}
		played := trial{gamelog.Start(board), random}
		s.play(&played)
		g := rules.Game{Mode: gamelog.Ladder, Board: board}.At(played.Position)
		attempts = append(attempts, rules.Attempt{Cleared: g.Cleared, Par: bestLine(board).Cleared, Undos: g.PricedUndos()})
	}
	slices.Reverse(attempts)
	priced = rules.FormOf(attempts).Percent()
	for i := range attempts {
		attempts[i].Undos = 0
	}
	return priced, rules.FormOf(attempts).Percent()
}

// TestFormMeasuresSkill prints the table in docs/form.md when run with -v.
func TestFormMeasuresSkill(t *testing.T) {
	t.Parallel()
	random, good := rand.New(rand.NewPCG(17, 1)), 0.0
	t.Log("| Player | Form | Range | If undo were free |")
	for _, s := range styles {
		var forms []float64
		var mean, meanIfFree float64
		for range *simulated {
			priced, free := s.form(random)
			forms = append(forms, priced)
			mean, meanIfFree = mean+priced/float64(*simulated), meanIfFree+free/float64(*simulated)
		}
		t.Logf("| %s | %.1f | %.1f to %.1f | %.1f |", s.name, mean, slices.Min(forms), slices.Max(forms), meanIfFree)
		switch s.name {
		case "perfect":
			if slices.Min(forms) != 100 {
				t.Errorf("perfect play has a form of %.1f", slices.Min(forms))
			}
		case "good":
			good = mean
		default:
			if slices.Max(forms) >= good {
				t.Errorf("a player of the kind %q reached %.1f, and good players have %.1f", s.name, slices.Max(forms), good)
			}
		}
	}
}

// TestRandomMovesUsuallyGetOneStar prints the shares in docs/form.md when run with -v.
func TestRandomMovesUsuallyGetOneStar(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(17, 2))
	for _, size := range engine.Ladder() {
		var games [rules.MostStars + 1]int
		const each = 20
		for range *simulated {
			board := solver.DealLadder(size, random)
			par := solver.Solve(t.Context(), board, time.Duration(*simulated)*2*time.Millisecond).Cleared
			for range each {
				games[rules.Stars(size, board.Count()-playOut(board, random).Count(), par)]++
			}
		}
		var shares []string
		for _, n := range games {
			shares = append(shares, fmt.Sprintf("%.0f%%", 100*float64(n)/float64(each**simulated)))
		}
		t.Logf("| %s | %s |", size, strings.Join(shares, " | "))
		if 2*games[1] <= each**simulated {
			t.Errorf("on %s, random moves get 0 to 3 stars in these shares: %s", size, shares)
		}
	}
}
