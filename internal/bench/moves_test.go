//go:build linux

package bench

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
)

// A meter counts the moves that servers have stored since it started.
type meter struct {
	servers        []server
	start          time.Time
	moves, commits float64
	cpu            time.Duration
}

func read(servers ...server) (m meter) {
	m.servers, m.start = servers, time.Now()
	for _, s := range servers {
		m.moves, m.commits, m.cpu = m.moves+s.metric("gridmatch_moves_total"), m.commits+s.metric("gridmatch_commit_seconds_count"), m.cpu+s.cpu()
	}
	return m
}

const movesPerSecond = "moves/s"

func (m meter) figures() map[string]float64 {
	now := read(m.servers...)
	moves, took := now.moves-m.moves, now.start.Sub(m.start)
	return map[string]float64{
		movesPerSecond: moves / took.Seconds(), "moves/commit": moves / (now.commits - m.commits),
		"server-cores": float64(now.cpu-m.cpu) / float64(took),
	}
}

var moveNumber = regexp.MustCompile(`Game \w+, .* cleared \d+`)

// timeMoves plays on an emulated terminal, so that it can tell a move's own
// frame from a leaderboard's or an animation's.
func timeMoves(s *client.Session, until time.Time) (delays []time.Duration) {
	for aboutASecond(); time.Now().Before(until); aboutASecond() {
		if !moveNumber.MatchString(s.Screen()) { // the end of a game is showing
			s.Send(client.Tab)
		}
		s.Send(client.Tab)
		s.WaitFor("is a group of")
		before := moveNumber.FindString(s.Screen())
		time.Sleep(100 * time.Millisecond)
		start := time.Now()
		s.Send(client.Enter)
		s.Until("the move", func() bool { return !strings.Contains(s.Screen(), before+" of") })
		delays = append(delays, time.Since(start))
	}
	return delays
}

// BenchmarkPlay has everyone climb the ladder on the full screen, which keeps the
// leaderboards changing and the solver finding pars. Tab and Enter make a move, or
// go on from the end of a game. A tenth as many more solve puzzles.
func BenchmarkPlay(b *testing.B) {
	for _, db := range databases {
		b.Run(db.name, func(b *testing.B) { report(b, climb(gridmatch(b, db.make(b)))) })
	}
}

const moveP99 = "move-p99-ms"

func climb(s server) map[string]float64 {
	const probes, length = 40, 60 * time.Second
	b := s.b
	var timed []*client.Session
	for range probes {
		timed = append(timed, client.Dial(b, s.Addr, client.Key(client.NewKey(b))).Shell())
	}
	players := gather(s, *sessions, standard, nil)
	solvers := gatherSolvers(s, *sessions/10)
	meter, until := read(s), time.Now().Add(length)
	var crowd sync.WaitGroup
	crowd.Go(func() { solve(solvers, until) })
	crowd.Go(func() {
		everyone(players, func(p *player) []time.Duration {
			for aboutASecond(); time.Now().Before(until); aboutASecond() {
				p.press("\t\r")
			}
			return nil
		})
	})
	var queues []float64 // at the end of each second
	crowd.Go(func() {
		for time.Now().Before(until) {
			time.Sleep(time.Second)
			queues = append(queues, s.metric("gridmatch_solver_queue"))
		}
	})
	delays := everyone(timed, func(s *client.Session) []time.Duration { return timeMoves(s, until) })
	figures := meter.figures()
	crowd.Wait()
	figures["move-p50-ms"], figures[moveP99] = quantile(delays, 0.5), quantile(delays, 0.99)
	figures["queue-most-early"] = slices.Max(queues[:len(queues)/2])
	figures["queue-most-late"] = slices.Max(queues[len(queues)/2:])
	figures["queue-at-end"] = queues[len(queues)-1]
	var pars, proved float64
	must(b, database.Connect(b, s.store).QueryRow(`SELECT count(*), count(*) FILTER (WHERE proven) FROM pars WHERE solved`).Scan(&pars, &proved))
	figures["pars"], figures["pars-proved-%"] = pars, 100*proved/pars
	return figures
}

// stripes is a 14x16 board on which the bottom left square is legal to the end.
var stripes = strings.Repeat("/"+strings.Repeat("ab", engine.MaxCols/2), engine.MaxRows)[1:]

const flatOut = 15 * time.Second

// hurry has every player move again as soon as they are answered.
func hurry(w window, servers ...server) map[string]float64 {
	var players []*player
	for _, s := range servers {
		players = append(players, gather(s, *sessions/len(servers), w, nil)...)
	}
	meter, until := read(servers...), time.Now().Add(flatOut)
	everyone(players, func(p *player) []time.Duration {
		for i := 0; time.Now().Before(until); i++ {
			switch {
			case w == standard:
				p.press("\t\r")
			case i%(engine.MaxCols+1) == 0:
				p.send("board "+stripes+"\n", p.prompted)
			default:
				p.send("na\n", p.prompted)
			}
		}
		return nil
	})
	return meter.figures()
}

// oneAtATime stores the same games with a commit for each move, and no SSH or screen at all.
func oneAtATime(b *testing.B, o store.Options) map[string]float64 {
	w := openWriter(b, o)
	board, _ := engine.ParseBoard(stripes) // a constant
	player, start, moves := w.enrol("alone"), time.Now(), 0
	for time.Since(start) < flatOut/3 {
		moves += w.play(player, gamelog.Practice, board, time.Now(), whole).Moves
	}
	return map[string]float64{movesPerSecond: float64(moves) / time.Since(start).Seconds()}
}

// BenchmarkThroughput finds the most durable moves a second.
func BenchmarkThroughput(b *testing.B) {
	for _, db := range databases {
		var single map[string]float64
		run := func(name string, measure func(*testing.B, store.Options) map[string]float64) {
			b.Run(db.name+"/"+name, func(b *testing.B) { report(b, against(measure(b, db.make(b)), single, "single", movesPerSecond)) })
		}
		b.Run(db.name+"/commit-per-move", func(b *testing.B) {
			single = oneAtATime(b, db.make(b))
			report(b, single)
		})
		run("full-screen", func(b *testing.B, o store.Options) map[string]float64 { return hurry(standard, gridmatch(b, o)) })
		run("line-mode", func(b *testing.B, o store.Options) map[string]float64 { return hurry(window{}, gridmatch(b, o)) })
		if db.name == "postgres" {
			run("two-servers", func(b *testing.B, o store.Options) map[string]float64 {
				first := gridmatch(b, o)
				return hurry(window{}, first, gridmatch(b, store.Options{Dir: b.TempDir(), URL: o.URL}, "--host-keys", filepath.Join(o.Dir, "hostkeys")))
			})
		}
	}
}
