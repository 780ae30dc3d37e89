//go:build linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// gatherSolvers spreads their ratings over the whole range. They use line mode, so that they can read their boards.
func gatherSolvers(s server, n int) (solvers []*rig.Player) {
	db := database.Connect(s.b, s.store)
	for i := range n {
		p := rig.Join(s.b, s.Addr, client.User(fmt.Sprint("solver", i)), client.Key(client.NewKey(s.b)))
		p.Do("puzzle rated")
		p.Do("r")
		points := rules.EasiestPuzzle + i*(rules.HardestPuzzle+200-rules.EasiestPuzzle)/n
		database.Exec(s.b, db, fmt.Sprintf(`UPDATE ratings SET points = %d, tried = 50 WHERE player = (SELECT id FROM players WHERE name = 'solver%d')`, points, i))
		solvers = append(solvers, p)
	}
	return solvers
}

// solve has each make a move about once a second, and give up one puzzle in three. It returns how long each took to come.
func solve(solvers []*rig.Player, until time.Time) []time.Duration {
	return everyone(solvers, func(p *rig.Player) (delays []time.Duration) {
		for time.Sleep(rand.N(5 * time.Second)); time.Now().Before(until); aboutASecond() {
			began := time.Now()
			p.Do("")
			delays = append(delays, time.Since(began))
			line := strings.Fields(strings.Trim(fmt.Sprint(puzzle.Explain(p.Board, nil).Solution), "[]"))
			if rand.N(3) == 0 {
				line = []string{line[0], "r"}
			}
			for _, move := range line {
				aboutASecond()
				p.Do(move)
			}
		}
		return delays
	})
}

// BenchmarkPuzzles times the next puzzle for 200 solvers. The baseline is the same players' next ladder board.
func BenchmarkPuzzles(b *testing.B) {
	solvers := gatherSolvers(gridmatch(b, database.BareSQLite(b)), *sessions/5)
	delays := solve(solvers, time.Now().Add(time.Minute))
	ladder := everyone(solvers, func(p *rig.Player) []time.Duration {
		time.Sleep(rand.N(5 * time.Second))
		began := time.Now()
		p.Do("ladder")
		return []time.Duration{time.Since(began)}
	})
	report(b, map[string]float64{
		"puzzles": float64(len(delays)), "puzzle-p50-ms": quantile(delays, 0.5), "puzzle-p99-ms": quantile(delays, 0.99),
		"ladder-p50-ms": quantile(ladder, 0.5), "ladder-p99-ms": quantile(ladder, 0.99),
	})
}
