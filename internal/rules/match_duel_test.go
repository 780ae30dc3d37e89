package rules_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
)

var duels = flag.Int("duels", 30, "how many boards, up to 200, TestTheComputersLevels plays")

// A solvedBoard is a deal with a line that clears it. They are kept in a file,
// since which deals the solver clears in time depends on the machine.
type solvedBoard struct {
	board    engine.Board
	solution []engine.Square
}

func solvedBoards(t *testing.T, n int) (boards []solvedBoard) {
	t.Helper()
	text, err := os.ReadFile("testdata/clearable_8x10.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(string(text), "\n")[:n] {
		var b solvedBoard
		fields := strings.Fields(line)
		b.board, _ = engine.ParseBoard(fields[0])
		for _, field := range fields[1:] {
			at, _ := engine.ParseSquare(field)
			b.solution = append(b.solution, at)
		}
		boards = append(boards, b)
	}
	return boards
}

type duellist func(b solvedBoard, now engine.Board, move int, random *rand.Rand) engine.Square

func randomDuellist(_ solvedBoard, now engine.Board, _ int, random *rand.Rand) engine.Square {
	moves := now.Moves()
	return moves[random.IntN(len(moves))]
}

// goodDuellist plays each move out five times at random, and takes the one that did best.
func goodDuellist(b solvedBoard, now engine.Board, _ int, random *rand.Rand) (best engine.Square) {
	fewest := now.Count() + 1
	for _, at := range slices.Repeat(now.Moves(), 5) {
		end, _ := now.Play(at)
		for end.HasMove() {
			end, _ = end.Play(randomDuellist(b, end, 0, random))
		}
		if end.Count() < fewest {
			best, fewest = at, end.Count()
		}
	}
	return best
}

func perfectDuellist(b solvedBoard, _ engine.Board, move int, _ *rand.Rand) engine.Square {
	return b.solution[move]
}

func (d duellist) score(b solvedBoard, random *rand.Rand) rules.Score {
	const pace = 4 * time.Second
	now, moves := b.board, 0
	for ; now.HasMove(); moves++ {
		now, _ = now.Play(d(b, now, moves, random))
	}
	return rules.Score{Cleared: b.board.Count() - now.Count(), Took: time.Duration(moves) * pace}
}

func TestTheComputersLevels(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	players := []duellist{randomDuellist, goodDuellist, perfectDuellist}
	var cleared [rules.TopLevel + 1]int
	var took [rules.TopLevel + 1]time.Duration
	var wins [rules.TopLevel + 1][3]int
	for _, b := range solvedBoards(t, *duels) {
		var scores []rules.Score
		for _, player := range players {
			scores = append(scores, player.score(b, random))
		}
		for level := rules.Level(1); level <= rules.TopLevel; level++ {
			line, err := level.Play(b.board, b.solution, random)
			last, fault := gamelog.Log{Header: gamelog.Header{Board: b.board}, Events: line}.Last()
			computer := rules.Score{}.After(line)
			if err != nil || fault != nil || last.State != gamelog.Finished || computer.Took >= rules.RaceLimit(rules.DuelSize) {
				t.Fatalf("level %d on %s ends %s after %s: %v", level, b.board, last.State, computer.Took, errors.Join(err, fault))
			}
			cleared[level] += computer.Cleared
			took[level] += computer.Took
			for i, score := range scores {
				if score.Compare(computer) < 0 {
					wins[level][i]++
				}
			}
		}
	}
	n := *duels
	for level := rules.Level(1); level <= rules.TopLevel; level++ {
		w := wins[level]
		t.Logf("level %d clears %.1f in %.0f s; wins against it: random %.1f%%, good %.1f%%, perfect %.1f%%", level, float64(cleared[level])/float64(n),
			took[level].Seconds()/float64(n), 100*float64(w[0])/float64(n), 100*float64(w[1])/float64(n), 100*float64(w[2])/float64(n))
		if cleared[level] <= cleared[level-1] || w[0] > w[1] || w[1] > w[2] {
			t.Errorf("level %d, or the players against it, are out of order", level)
		}
	}
	if wins[1][0] < n*3/4 || cleared[rules.TopLevel] != 80*n {
		t.Error("random moves must mostly beat the first level, and the top level must clear every board")
	}
}

func seekingDuel(t *testing.T) rules.Match {
	t.Helper()
	return scheduled(t, rules.Match{Kind: rules.Race, Size: rules.DuelSize, Duel: true, Public: true, Computer: 2, Only: []rules.PlayerID{1}}, rules.Schedule{})
}

func TestADuelTakesAPersonForFiveSeconds(t *testing.T) {
	t.Parallel()
	m, lastMoment := seekingDuel(t), ten.Add(rules.DuelSearch-time.Millisecond)
	paired, err := m.JoinedBy(2, 1, lastMoment)
	if err != nil || paired.Computer != 0 || paired.Opens != lastMoment.Add(rules.DuelCountdown) || paired.Lasts() != 5*time.Minute {
		t.Errorf("a second person makes %+v: %v", paired, err)
	}
	for name, try := range map[string]func() (rules.Match, error){
		"too late":       func() (rules.Match, error) { return m.JoinedBy(2, 1, ten.Add(rules.DuelSearch)) },
		"the first left": func() (rules.Match, error) { return m.JoinedBy(2, 0, ten) },
		"a third":        func() (rules.Match, error) { return paired.JoinedBy(3, 2, lastMoment) },
	} {
		if _, err := try(); !errors.Is(err, rules.ErrDuelTaken) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if again, err := paired.JoinedBy(1, 1, lastMoment.Add(time.Second)); err != nil || again.Opens != paired.Opens {
		t.Errorf("coming back moves the start to %v: %v", again.Opens, err)
	}
	if m.CountingDown(lastMoment) || !m.CountingDown(ten.Add(rules.DuelSearch)) {
		t.Error("the countdown must begin when the search ends")
	}
}

func TestTheComputersScoreRisesByTheClockAndItsLevelFollowsThePlayer(t *testing.T) {
	t.Parallel()
	m := seekingDuel(t)
	line := rules.ComputerLine{{Elapsed: time.Second, Cleared: 3}, {Elapsed: time.Minute, Cleared: 9}}
	closed := m.ClosedAt(m.Opens.Add(2 * time.Second))
	var got string
	for _, e := range []rules.Entry{line.Entry(m, m.Opens), line.Entry(m, closed.Closes), line.Entry(m, m.Opens.Add(time.Minute)), line.Entry(closed, closed.Closes)} {
		got += fmt.Sprint(e.Status, " ", e.Cleared, "; ")
	}
	if got != "playing 0; playing 3; finished 9; finished 9; " {
		t.Errorf("its rows are %s", got)
	}
	for _, c := range []struct {
		level rules.Level
		own   rules.Score
		want  rules.Level
	}{
		{2, rules.Score{Cleared: 12, Took: time.Hour}, 3}, {2, rules.Score{Cleared: 9, Took: time.Second}, 3},
		{2, rules.Score{Cleared: 9, Took: time.Minute}, 2}, {2, rules.Score{}, 1}, {1, rules.Score{}, 1}, {5, rules.Score{Cleared: 12}, 5},
	} {
		closed.Computer = c.level
		r := rules.NewResults(closed, closed.Closes, []rules.Entry{{Player: 1, Score: c.own}, line.Entry(closed, closed.Closes)}, nil)
		if got := rules.NextLevel(r, 1); got != c.want {
			t.Errorf("%v against level %d leads to level %d", c.own, c.level, got)
		}
	}
}
