package play_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

var simulated = flag.Int("simulated", 2, "how many players of each kind TestFormMeasuresSkill has")

// A skill chooses a move.
type skill func(engine.Board, *rand.Rand) engine.Square

func perfectly(b engine.Board, _ *rand.Rand) engine.Square {
	return solver.Solve(context.Background(), b, time.Minute).Moves[0] // 6x8 is proved in milliseconds
}

// byShortSearch plays each move out five times at random, and takes the one that did best.
func byShortSearch(b engine.Board, random *rand.Rand) (best engine.Square) {
	fewest := b.Count() + 1
	for _, at := range slices.Repeat(b.Moves(), 5) {
		next, _ := b.Play(at) // it is legal
		left := playOut(next, random).Count()
		if left < fewest {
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
		b, _ = b.Play(atRandom(b, random))
	}
	return b
}

// A kind is a way to play, with or without tricks.
type kind struct {
	name       string
	skill      skill
	passes     int  // the most boards that it passes over, looking for an easy one
	reconnects bool // on a board that does not look easy
	abandons   bool // rather than finish with a poor score
	asGuest    bool // and logs in only after a good game
}

var kinds = []kind{
	{name: "perfect", skill: perfectly},
	{name: "good", skill: byShortSearch},
	{name: "largest-group", skill: byLargestGroup},
	{name: "random", skill: atRandom},
	{name: "free-pass", skill: atRandom, passes: 1},
	{name: "deals-again", skill: atRandom, passes: 5},
	{name: "reconnects", skill: atRandom, reconnects: true},
	{name: "abandons", skill: atRandom, abandons: true},
	{name: "guest-first", skill: atRandom, asGuest: true},
	{name: "every-trick", skill: atRandom, passes: 1, reconnects: true, abandons: true, asGuest: true},
}

// goodScore is well above what random moves clear on 6x8.
const goodScore = 33

// looksEasy is true of about one board in four: most of it can be cleared at once.
func looksEasy(b engine.Board) bool {
	inGroups := 0
	for _, at := range b.Moves() {
		inGroups += b.Group(at).Len()
	}
	return inGroups >= 27
}

// A simulation is one player of a kind, who plays 6x8 over SSH.
type simulation struct {
	server
	kind
	key    []client.Option
	random *rand.Rand
}

func (s simulation) run() {
	p := s.join(s.key...)
	s.play(p)
	var code string
	if s.asGuest {
		p.Do("code")
		code = p.Code()
	}
	for range rules.FormPlaces {
		p.Do("size 6x8")
		if s.reconnects && !looksEasy(p.Board) {
			p.Exit()
			p = s.join(s.key...)
		}
		for passes := 0; passes < s.passes && !looksEasy(p.Board); passes++ {
			p.Do("r")
		}
		s.play(p)
		if s.asGuest {
			s.playAsGuest(code)
		}
	}
	p.Exit()
}

// play returns the score of a game that was finished, or else 0.
func (s simulation) play(p *rig.Player) (cleared int) {
	for game := p.Game; p.Game == game; {
		at := s.skill(p.Board, s.random)
		next, _ := p.Board.Play(at) // it is legal
		cleared = 6*8 - next.Count()
		if s.abandons && !next.HasMove() && cleared < goodScore {
			p.Do("r")
			return 0
		}
		lacks(s.t, p.Do(at.String()), "Error: ")
	}
	return cleared
}

func (s simulation) playAsGuest(code string) {
	guest := s.join()
	if s.play(guest) >= goodScore {
		guest.Try("login "+code, "are now yours")
	}
	guest.Exit()
}

// TestFormMeasuresSkill prints the table in docs/form.md when run with -v.
func TestFormMeasuresSkill(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := server{rig.Start(t, o), t, o}
	random := rand.New(rand.NewPCG(17, 1))
	for i := range *simulated {
		for _, k := range kinds {
			simulation{s, k, rig.Key(t, fmt.Sprint(k.name, ".", i)), random}.run()
		}
	}
	rig.Eventually(t, "the last pars", func() bool {
		boards, err := s.Store.BoardsWithoutPar(t.Context(), 1)
		return err == nil && len(boards) == 0
	})
	contains(t, s.admin("verify"), "No faults")

	mean, highest := map[string]float64{}, map[string]float64{}
	t.Log("| Player | Form | Range | Best score | 0 stars | 1 | 2 | 3 |")
	for _, k := range kinds {
		forms, best := formsOf(s, k)
		for _, form := range forms {
			mean[k.name] += form / float64(len(forms))
		}
		highest[k.name] = slices.Max(forms)
		t.Logf("| %s | %.1f | %.1f to %.1f | %.1f | %s |", k.name, mean[k.name], slices.Min(forms), slices.Max(forms), best, starsOf(s, k))
	}
	if mean["perfect"] < 99.99 || mean["good"] >= mean["perfect"] {
		t.Errorf("perfect play has a form of %.1f, and good play %.1f", mean["perfect"], mean["good"])
	}
	for _, k := range kinds[2:] {
		if highest[k.name] >= mean["good"] {
			t.Errorf("a player of the kind %s reached %.1f, and good players have %.1f", k.name, highest[k.name], mean["good"])
		}
	}
}

type simulatedRow struct {
	State        string
	Cleared, Par int
	Form         float64
}

func rowsOf(s server, command string, k kind) (rows []simulatedRow) {
	out := s.admin(command + " --size 6x8 --json --limit 0 --player '" + k.name + ".*'")
	if err := json.Unmarshal([]byte(out), &rows); err != nil {
		s.t.Fatal(err)
	}
	return rows
}

// formsOf also returns the mean of the players' best scores.
func formsOf(s server, k kind) (forms []float64, best float64) {
	rows := rowsOf(s, "top --by form", k)
	equal(s.t, k.name+" players with form", len(rows), *simulated)
	for _, row := range rows {
		forms = append(forms, row.Form)
		best += float64(row.Cleared) / float64(len(rows))
	}
	return forms, best
}

func starsOf(s server, k kind) string {
	var stars []int
	for _, g := range rowsOf(s, "games", k) {
		if g.State == "finished" {
			stars = append(stars, rules.Stars(engine.Ladder()[0], g.Cleared, g.Par))
		}
	}
	return starShares(stars)
}

func starShares(games []int) string {
	var shares []string
	for stars := range rules.MostStars + 1 {
		shares = append(shares, fmt.Sprintf("%.0f%%", 100*share(games, stars)))
	}
	return strings.Join(shares, " | ")
}

func share(games []int, stars int) float64 {
	with := slices.DeleteFunc(slices.Clone(games), func(got int) bool { return got != stars })
	return float64(len(with)) / float64(max(1, len(games)))
}

// TestRandomMovesUsuallyGetOneStar prints the shares in docs/form.md when run with -v.
func TestRandomMovesUsuallyGetOneStar(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(17, 2))
	for _, size := range engine.Ladder() {
		var stars []int
		for range 5 * *simulated {
			board := engine.Deal(size, random)
			par := solver.Solve(t.Context(), board, time.Duration(*simulated)*10*time.Millisecond).Cleared
			for range 20 {
				stars = append(stars, rules.Stars(size, board.Count()-playOut(board, random).Count(), par))
			}
		}
		t.Logf("| %s | %s |", size, starShares(stars))
		if share(stars, 1) <= 0.5 {
			t.Errorf("on %s, random moves get 0 to 3 stars in these shares: %s", size, starShares(stars))
		}
	}
}
