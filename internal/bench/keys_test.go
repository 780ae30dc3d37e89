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
	pace     pace
	rush     pace // a second round, if any
}

// A pace is so many keys for each player, about so many seconds apart.
type pace struct{ keys, seconds int }

func (at pace) press(s server, players []*player) map[string]float64 {
	var received int64
	for _, p := range players {
		received -= p.received.Load()
	}
	cpu, start := s.cpu(), time.Now()
	delays := everyone(players, func(p *player) (delays []time.Duration) {
		for i := range at.keys {
			time.Sleep(time.Duration(at.seconds) * pause())
			delays = append(delays, p.press([]string{"\x1b[C", "\x1b[D"}[i%2]))
		}
		return delays
	})
	cpu, took := s.cpu()-cpu, time.Since(start)
	for _, p := range players {
		received += p.received.Load()
	}
	pressed := float64(len(delays))
	over := func(limit time.Duration) float64 {
		return float64(len(slices.DeleteFunc(slices.Clone(delays), func(d time.Duration) bool { return d < limit })))
	}
	return map[string]float64{
		cpuPerKey: float64(cpu.Microseconds()) / pressed, "B/key": float64(received) / pressed, "keys/s": pressed / took.Seconds(),
		"key-p50-ms": quantile(delays, 0.5), keyP99: quantile(delays, 0.99), "late": over(late), "unanswered": over(lost),
	}
}

func (l load) on(s server) map[string]float64 {
	empty := s.kib()
	players := gather(s, l.sessions, l.window, l.line)
	s.settle()
	idle := s.busy(l.rest)
	figures := l.pace.press(s, players)
	var connects []time.Duration
	for _, p := range players {
		connects = append(connects, p.connected)
	}
	figures[memory], figures[firstScreenMs], figures["idle-%cpu"] = (s.kib()-empty)/float64(l.sessions), quantile(connects, 0.5), 100*idle
	if l.rush != (pace{}) {
		for unit, n := range l.rush.press(s, players) {
			figures["rush-"+unit] = n
		}
	}
	return figures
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
	bare := load{sessions: *sessions, window: standard, rest: 3 * time.Second, pace: pace{keys: 30, seconds: 1}}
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
		// The rest takes in three rounds of keepalives, and the two minutes after which Go would force a collection.
		crowd := game
		crowd.sessions, crowd.rest = 10**sessions, 135*time.Second
		// A key a second from all of them is more than two cores can draw.
		crowd.pace, crowd.rush = pace{keys: 12, seconds: 5}, pace{keys: 20, seconds: 1}
		report(b, against(crowd.on(gridmatch(b, database.SQLite(b))), usual, "tenth", cpuPerKey, memory))
	})
}
