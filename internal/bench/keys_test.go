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

// pressKeys has every session press an arrow key so many times, pausing between them.
func pressKeys(s server, n int, w window, line string, keys int, pause func()) map[string]float64 {
	empty := s.kib()
	players := gather(s, n, w, line)
	s.settle()
	idle, cpu := s.busy(10*time.Second), s.cpu()
	var connects []time.Duration
	var received int64
	for _, p := range players {
		connects, received = append(connects, p.connected), received-p.received.Load()
	}
	delays := everyone(players, func(p *player) (delays []time.Duration) {
		for i := range keys {
			pause()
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
		cpuPerKey: float64(cpu.Microseconds()) / pressed, memory: (s.kib() - empty) / float64(n),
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
	const keys = 16
	line := "board " + engine.Deal(engine.Ladder()[4], rand.New(rand.NewPCG(1, 2))).String()
	var stock, usual map[string]float64
	b.Run("echo", func(b *testing.B) {
		report(b, pressKeys(baseline(b, "echo-floor"), *sessions, standard, "", keys, aboutASecond))
	})
	b.Run("stock", func(b *testing.B) {
		stock = pressKeys(baseline(b, "stock"), *sessions, standard, "", keys, aboutASecond)
		report(b, stock)
	})
	b.Run("gridmatch", func(b *testing.B) {
		usual = pressKeys(gridmatch(b, database.SQLite(b)), *sessions, standard, line, keys, aboutASecond)
		report(b, against(usual, stock, "stock", cpuPerKey, memory, keyP99, firstScreenMs))
	})
	b.Run("200x50", func(b *testing.B) {
		figures := pressKeys(gridmatch(b, database.SQLite(b)), *sessions, window{200, 50}, line, keys, aboutASecond)
		report(b, against(figures, usual, "80x24", memory))
	})
	b.Run("crowd", func(b *testing.B) {
		figures := pressKeys(gridmatch(b, database.SQLite(b)), 10**sessions, standard, line, keys/2, aboutASecond)
		report(b, against(figures, usual, "tenth", cpuPerKey, memory))
	})
}
