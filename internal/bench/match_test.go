//go:build linux

package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

const (
	cpuPerMove = "cpu-us/move"
	// The leader makes so many moves, two seconds apart, while the crowd plays.
	leaderMoves = 10
	matchLength = leaderMoves * 2 * time.Second
	onlookers   = 8
)

// BenchmarkMatch has a full match move once a second each, on the full screen.
// The baseline is as many players who practise the same board alone, which
// needs no solver. A quarter of the crowd shows how the work grows.
func BenchmarkMatch(b *testing.B) {
	pool := solver.NewPool(1)
	defer pool.Close()
	board, err := pool.Clearable(b.Context(), 0, engine.Size{Rows: 14, Cols: 16}, rand.New(rand.NewPCG(1, 2)))
	must(b, err)
	line := solver.Solve(b.Context(), board, 5*time.Second).Moves
	crowd := min(*sessions, rules.MostEntrants) - onlookers - 1

	var solo map[string]float64
	b.Run("solo", func(b *testing.B) {
		s := gridmatch(b, database.BareSQLite(b))
		players := gather(s, crowd, standard, func(int) string { return "board " + board.String() })
		time.Sleep(time.Second) // for the last boards to be drawn
		solo = playAtRandom(s, players, board)
		report(b, solo)
	})
	for _, entrants := range []int{crowd, crowd / 4} {
		b.Run(fmt.Sprintf("match-of-%d", entrants+onlookers+1), func(b *testing.B) {
			report(b, against(contest(b, board, line, entrants), solo, "solo", cpuPerMove))
		})
	}
}

// playAtRandom has everyone type a move a second, and undo where the game would end.
func playAtRandom(s server, players []*player, board engine.Board) map[string]float64 {
	meter, until := read(s), time.Now().Add(matchLength)
	everyone(players, func(p *player) []time.Duration {
		game := engine.NewGame(board)
		for aboutASecond(); time.Now().Before(until); aboutASecond() {
			moves := game.Board().Moves()
			at := moves[rand.N(len(moves))]
			next, _ := game.Play(at) // which is legal
			keys := at.String()
			if next.Finished() {
				next, _ = game.Undo() // no first move ends this board
				keys = "u"
			}
			_, _ = io.WriteString(p.keys, keys+"\r") // a failure shows in the count of moves
			game = next
		}
		return nil
	})
	figures := meter.figures()
	figures[cpuPerMove] = 1e6 * figures["server-cores"] / figures[movesPerSecond]
	return figures
}

func contest(b *testing.B, board engine.Board, line []engine.Square, entrants int) map[string]float64 {
	o := database.BareSQLite(b)
	s := gridmatch(b, o)
	var made struct{ Match string }
	result := process.Run(b, "match", "new", "--data", o.Dir, "--board", board.String(), "--wait", "--for", "20m", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &made); err != nil {
		b.Fatal(result)
	}
	sit := func(name string) *client.Session {
		session := client.Dial(b, s.Addr, client.User(name), client.Key(client.NewKey(b))).Start("join " + made.Match)
		session.WaitFor(" here")
		return session
	}
	players := gather(s, entrants, standard, func(int) string { return "join " + made.Match })
	leader, watching := sit("leader"), make([]*client.Session, onlookers)
	for i := range watching {
		watching[i] = sit(fmt.Sprint("onlooker", i))
	}
	process.Run(b, "match", "start", made.Match, "--data", o.Dir)
	leader.WaitFor("Go!")

	// A head start keeps the leader's row on every screen.
	game := engine.NewGame(board)
	for _, at := range line[:len(line)-leaderMoves-1] {
		game, _ = game.Play(at) // the solver's moves are legal
		leader.Line(at.String())
	}
	leader.WaitFor(fmt.Sprintf("cleared %d of", game.Cleared()))
	rig.Eventually(b, "the room to enter", func() bool { return strings.Contains(leader.Screen(), fmt.Sprint(entrants+onlookers+1, " players")) })
	var figures map[string]float64
	var crowd sync.WaitGroup
	crowd.Go(func() { figures = playAtRandom(s, players, board) })
	var delays []time.Duration
	for _, at := range line[len(line)-leaderMoves-1 : len(line)-1] {
		time.Sleep(matchLength/leaderMoves - 500*time.Millisecond + rand.N(300*time.Millisecond))
		game, _ = game.Play(at)
		row, sent := regexp.MustCompile(fmt.Sprintf(`leader .* %d\b`, game.Cleared())), time.Now()
		leader.Line(at.String())
		delays = append(delays, everyone(watching, func(s *client.Session) []time.Duration {
			s.Until("the leader's score", func() bool { return row.MatchString(s.Screen()) })
			return []time.Duration{time.Since(sent)}
		})...)
	}
	crowd.Wait()
	figures["rival-p50-ms"], figures["rival-most-ms"] = quantile(delays, 0.5), quantile(delays, 1)
	figures["last-entry-ms"] = lastEntry(b, o, made.Match, entrants+onlookers+1).Seconds() * 1000
	return figures
}

// lastEntry returns how long after the match opened the last of its lobby had entered.
func lastEntry(b *testing.B, o store.Options, text string, entrants int) (latest time.Duration) {
	code, err := rules.ParseMatchCode(text)
	must(b, err)
	s, err := store.Open(b.Context(), o)
	must(b, err)
	defer s.Close()
	r, err := s.Results(b.Context(), code)
	must(b, err)
	if len(r.Entries) != entrants {
		b.Fatalf("%d of %d entered", len(r.Entries), entrants)
	}
	for _, e := range r.Entries {
		latest = max(latest, e.Started.Sub(r.Match.Opens))
	}
	return latest
}
