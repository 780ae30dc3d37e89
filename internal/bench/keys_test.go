//go:build linux

package bench

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/database"
)

const (
	cpuPerKey     = "cpu-µs/key"
	memory        = "KiB/session"
	keyP50        = "key-p50-ms"
	keyP99        = "key-p99-ms"
	restingCPU    = "rest-%cpu"
	firstScreenMs = "connect-ms"
)

// A load is so many sessions, which each get their board and then press keys.
type load struct {
	sessions int
	window   window
	line     func(i int) string // to type, if the server needs one
	rest     time.Duration      // before the keys, if at all
	pace     pace
	arrive   func(s server, i int) *player // if not by SSH
}

// A pace is so many presses for each player, about a second apart.
type pace struct {
	presses int
	keys    [2]string // which take turns
}

var (
	arrows      = [2]string{"\x1b[C", "\x1b[D"}
	moveAndUndo = [2]string{"\t\r", "\x1a"}
)

func (at pace) press(s server, players []*player) map[string]float64 {
	var received int64
	for _, p := range players {
		received -= p.received.Load()
	}
	cpu, start := s.cpu(), time.Now()
	delays := everyone(players, func(p *player) (delays []time.Duration) {
		for i := range at.presses {
			aboutASecond()
			delays = append(delays, p.press(at.keys[i%2]))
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
		keyP50: quantile(delays, 0.5), keyP99: quantile(delays, 0.99), "key-max-ms": quantile(delays, 1),
		"late": over(late), "unanswered": over(lost),
	}
}

func (l load) on(s server) map[string]float64 {
	empty := s.kib()
	var players []*player
	if l.arrive == nil {
		players = gather(s, l.sessions, l.window, l.line)
	}
	for i := len(players); i < l.sessions; i++ {
		players = append(players, l.arrive(s, i))
	}
	s.settle()
	resting := s.busy(l.rest)
	figures := l.pace.press(s, players)
	if l.rest > 0 {
		figures[restingCPU] = 100 * resting
	}
	var connects []time.Duration
	for _, p := range players {
		connects = append(connects, p.connected)
	}
	figures[memory] = (s.kib() - empty) / float64(l.sessions)
	figures[firstScreenMs] = quantile(connects, 0.5)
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

// ownBoard gives each player a 14x16 board of their own, since a key costs more
// the taller the group that it lights.
func ownBoard(i int) string {
	return "board " + engine.Deal(engine.Ladder()[4], rand.New(rand.NewPCG(uint64(i), 0))).String()
}

func BenchmarkKeys(b *testing.B) {
	bare := load{sessions: *sessions, window: standard, pace: pace{30, arrows}}
	game := bare
	game.line = ownBoard
	var floor, usual map[string]float64
	besideEcho := func(figures map[string]float64) map[string]float64 {
		return against(figures, floor, "echo", cpuPerKey, memory, keyP99, firstScreenMs)
	}
	b.Run("echo", func(b *testing.B) {
		floor = bare.on(baseline(b, "echo-floor"))
		report(b, floor)
	})
	b.Run("gridmatch", func(b *testing.B) {
		usual = game.on(gridmatch(b, database.BareSQLite(b)))
		report(b, besideEcho(usual))
	})
	b.Run("stock", func(b *testing.B) { report(b, besideEcho(bare.on(baseline(b, "stock")))) })
	b.Run("200x50", func(b *testing.B) {
		large := game
		large.window = window{200, 50}
		report(b, against(large.on(gridmatch(b, database.BareSQLite(b))), usual, "80x24", cpuPerKey, memory))
	})
}

// BenchmarkStoredMoves has each player make a move and undo it, in turn.
func BenchmarkStoredMoves(b *testing.B) {
	moves := load{sessions: *sessions, window: standard, line: ownBoard, pace: pace{16, moveAndUndo}}
	var floor map[string]float64
	b.Run("echo", func(b *testing.B) {
		floor = load{sessions: *sessions, window: standard, pace: pace{16, arrows}}.on(baseline(b, "echo-floor"))
		report(b, floor)
	})
	b.Run("disk", func(b *testing.B) { report(b, map[string]float64{"sync-p50-ms": quantile(syncs(b), 0.5)}) })
	for _, db := range databases {
		b.Run(db.name, func(b *testing.B) {
			report(b, against(moves.on(gridmatch(b, db.make(b))), floor, "echo", keyP50, keyP99))
		})
	}
}

// syncs times what a commit cannot do without: a page written over a file, and put on the disk.
func syncs(b *testing.B) (times []time.Duration) {
	file, err := os.Create(filepath.Join(b.TempDir(), "pages"))
	must(b, err)
	defer file.Close()
	for range 1000 {
		began := time.Now()
		_, err := file.WriteAt(make([]byte, 4096), 0)
		must(b, errors.Join(err, file.Sync()))
		times = append(times, time.Since(began))
	}
	return times
}

// BenchmarkCrowd has ten times as many sessions rest, and then press a key a second.
func BenchmarkCrowd(b *testing.B) {
	// This takes in three rounds of keepalives, and the collection that Go forces every two minutes.
	const rest = 3 * keepaliveEvery
	bare := load{sessions: 10 * *sessions, window: standard, rest: rest, pace: pace{20, arrows}}
	game := bare
	game.line = ownBoard
	var floor map[string]float64
	b.Run("echo", func(b *testing.B) {
		floor = bare.on(baseline(b, "echo-keepalive"))
		report(b, floor)
	})
	b.Run("gridmatch", func(b *testing.B) {
		report(b, against(game.on(gridmatch(b, database.BareSQLite(b))), floor, "echo", restingCPU, cpuPerKey, memory, keyP99))
	})
}
