//go:build linux

package bench

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/database"
)

const (
	cpuPerKey     = "cpu-µs/key"
	memory        = "KiB/session"
	keyP99        = "key-p99-ms"
	firstScreenMs = "connect-ms"
)

// A load is so many sessions, which each get their board, rest, and then press arrow keys.
type load struct {
	sessions int
	window   window
	line     func(i int) string // to type, if the server needs one
	rest     time.Duration
	keys     int
}

func (l load) on(s server) map[string]float64 {
	empty := s.kib()
	players := gather(s, l.sessions, l.window, l.line)
	s.settle()
	idle, cpu := s.busy(l.rest), s.cpu()
	var connects []time.Duration
	var received int64
	for _, p := range players {
		connects, received = append(connects, p.connected), received-p.received.Load()
	}
	delays := everyone(players, func(p *player) (delays []time.Duration) {
		for i := range l.keys {
			aboutASecond()
			delays = append(delays, p.press([]string{"\x1b[C", "\x1b[D"}[i%2]))
		}
		return delays
	})
	cpu = s.cpu() - cpu
	for _, p := range players {
		received += p.received.Load()
	}
	pressed := float64(len(delays))
	return map[string]float64{
		cpuPerKey: float64(cpu.Microseconds()) / pressed, memory: (s.kib() - empty) / float64(l.sessions),
		"key-p50-ms": quantile(delays, 0.5), keyP99: quantile(delays, 0.99), firstScreenMs: quantile(connects, 0.5),
		"idle-%cpu": 100 * idle, "B/key": float64(received) / pressed,
		"unanswered": float64(len(slices.DeleteFunc(delays, func(d time.Duration) bool { return d < unanswered }))),
	}
}

// against adds the ratios of some figures to a baseline's, if that has been run.
func against(figures, base map[string]float64, name string, units ...string) map[string]float64 {
	figures = maps.Clone(figures)
	for _, unit := range units {
		if base != nil {
			figures[unit+"÷"+name] = figures[unit] / base[unit]
		}
	}
	return figures
}

func BenchmarkKeys(b *testing.B) {
	bare := load{sessions: *sessions, window: standard, rest: 3 * time.Second, keys: 30}
	game := bare
	// A board each, since a key costs more the taller the group that it lights.
	game.line = func(i int) string {
		return "board " + engine.Deal(engine.Ladder()[4], rand.New(rand.NewPCG(uint64(i), 0))).String()
	}
	var stock, usual map[string]float64
	b.Run("echo", func(b *testing.B) { report(b, bare.on(baseline(b, "echo-floor"))) })
	b.Run("stock", func(b *testing.B) {
		stock = bare.on(baseline(b, "stock"))
		report(b, stock)
	})
	b.Run("gridmatch", func(b *testing.B) {
		usual = game.on(gridmatch(b, database.SQLite(b)))
		report(b, against(usual, stock, "stock", cpuPerKey, memory, keyP99, firstScreenMs))
	})
	b.Run("200x50", func(b *testing.B) {
		large := game
		large.window = window{200, 50}
		report(b, against(large.on(gridmatch(b, database.SQLite(b))), usual, "80x24", memory))
	})
	b.Run("crowd", func(b *testing.B) {
		// The rest takes in three rounds of keepalives, and the collection that Go forces every two minutes.
		crowd := game
		crowd.sessions, crowd.rest = 10**sessions, 135*time.Second
		report(b, against(crowd.on(gridmatch(b, database.SQLite(b))), usual, "tenth", cpuPerKey, memory))
	})
}
