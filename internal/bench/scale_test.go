//go:build linux

package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
)

const seedPlayers, gamesEach = 500, 20

// stores are built once, since that takes minutes. They lie beside the
// baselines' programs, in the folder that is removed when the process ends.
var stores struct {
	key    ssh.Signer // player0's, and an admin's
	seed   string
	bySize map[int]store.Options
}

// manyGames returns a store of so many games, in steps of 10,000. It is shared.
// player0 has games at every size, and player1 has form at 6x8.
func manyGames(b *testing.B, games int) store.Options {
	if stores.seed == "" {
		stores.key, stores.bySize = client.NewKey(b), map[int]store.Options{}
		stores.seed = seed(b, lastingStore(b), stores.key)
	}
	if stores.bySize[games].Dir == "" {
		o := lastingStore(b)
		multiply(b, o, stores.seed, games/(seedPlayers*gamesEach))
		must(b, os.WriteFile(filepath.Join(o.Dir, "admins"), ssh.MarshalAuthorizedKey(stores.key.PublicKey()), 0o600))
		stores.bySize[games] = o
	}
	return stores.bySize[games]
}

func lastingStore(b *testing.B) store.Options {
	program, err := exec.LookPath("stock")
	must(b, err)
	dir, err := os.MkdirTemp(filepath.Dir(program), "store-")
	must(b, err)
	return store.Options{Dir: dir, Create: true, Limit: time.Minute}
}

// playWithPar takes the whole board as par, which leaves the solver nothing to do.
func (w *writer) playWithPar(v rules.Presence, board engine.Board, started time.Time, moves int) {
	w.play(v, gamelog.Ladder, board, started, moves)
	must(w.b, w.RaisePar(board, rules.FullClear(board.Count())))
}

// seed plays a year of games, evenly over the five sizes. Every second player
// keeps mostly to one, and so has form. Each player's last game is left open.
func seed(b *testing.B, o store.Options, key ssh.Signer) (path string) {
	w := openWriter(b, o)
	var players []rules.Presence
	for i := range seedPlayers {
		players = append(players, w.enrol(fmt.Sprint("player", i)))
	}
	must(b, w.Link(players[0].Player, rules.Fingerprint(ssh.FingerprintSHA256(key.PublicKey()))))
	everyone(players, func(v rules.Presence) []time.Duration {
		number := slices.Index(players, v)
		random := rand.New(rand.NewPCG(uint64(number), 0))
		for i := range gamesEach {
			size, moves := engine.Ladder()[i%5], whole
			age := time.Hour + time.Duration(random.Int64N(365*24*3600))*time.Second
			switch {
			case i == gamesEach-1:
				moves = 20
			case i >= 5 && number%2 == 1:
				size = engine.Ladder()[number/2%5]
			}
			if number == 1 && i == 0 {
				age = time.Hour
			}
			w.playWithPar(v, engine.Deal(size, random), time.Now().Add(-age), moves)
		}
		w.node.Leave(v.ID)
		return nil
	})
	w.close()
	return filepath.Join(o.Dir, store.FileName)
}

// multiply gives every player of the seed so many twins, with twins of all their games.
func multiply(b *testing.B, o store.Options, seedPath string, times int) {
	data, err := os.ReadFile(seedPath)
	must(b, err)
	must(b, os.WriteFile(filepath.Join(o.Dir, store.FileName), data, 0o600))
	db := database.Connect(b, o)
	database.Exec(b, db, `PRAGMA journal_mode = OFF`, `PRAGMA synchronous = OFF`, `PRAGMA cache_size = -4000000`, `ATTACH '`+seedPath+`' AS seed`,
		fmt.Sprintf(`CREATE TEMP TABLE twins AS WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < %d) SELECT n FROM t`, times-1))
	for table, changes := range map[string]string{
		"players":     "id + n, name || '-' || n, name_key || '-' || n",
		"player_keys": "fingerprint || '-' || n, player + n",
		"name_looks":  "look || '-' || n, player + n",
		"games":       "id + n, player + n",
		"events":      "game + n",
		"standings":   "player + n, size, game + n",
		"forms":       "player + n",
		"pars":        "board + n",
	} {
		var rest string
		must(b, db.QueryRow(`SELECT coalesce(group_concat(', ' || name, ''), '') FROM pragma_table_info($1) WHERE cid > $2`, table, strings.Count(changes, ",")).Scan(&rest))
		database.Exec(b, db, fmt.Sprintf(`INSERT INTO %s SELECT %s%s FROM seed.%[1]s CROSS JOIN twins`, table, changes, rest))
	}
	database.Exec(b, db, `PRAGMA main.journal_mode = WAL`)
	must(b, db.Close())
}

func median(runs int, prepare, run func()) float64 {
	var times []time.Duration
	for range runs {
		prepare()
		start := time.Now()
		run()
		times = append(times, time.Since(start))
	}
	return quantile(times, 0.5)
}

func timeReads(b *testing.B, o store.Options) map[string]float64 {
	figures := map[string]float64{"start-ms": median(15, func() {}, func() { gridmatch(b, o).Crash() })}
	server := gridmatch(b, o)
	conn := client.Dial(b, server.Addr, client.Key(stores.key))
	w := openWriter(b, o)
	for unit, c := range map[string]struct{ command, want string }{
		"top-ms":       {"top", "14x16"},
		"own-rank-ms":  {"top --player player0", "player0"},
		"week-ms":      {"top --since " + time.Now().AddDate(0, 0, -7).Format(time.DateOnly), "14x16"},
		"by-total-ms":  {"top --by total --player player0", "player0"},
		"by-form-ms":   {"top --by form", "14x16"},
		"own-form-ms":  {"top --by form --player player1", "player1"},
		"games-ms":     {"games", "ranked"},
		"own-games-ms": {"games --player player0", "player0"},
		"browse-ms":    {"replay --size 14x16 --state playing", "playing"},
		"resume-ms":    {"plain", "at move 21"},
	} {
		// A game ends before each command, so that no cached answer will do.
		rival := w.enrol("rival-" + gamelog.NewID().String())
		finish := func() {
			w.playWithPar(rival, engine.Deal(engine.Ladder()[0], rules.Unpredictable()), time.Now().AddDate(0, 0, -1), whole)
		}
		run := func() {
			result := conn.Run(c.command)
			if !strings.Contains(result.Stdout, c.want) {
				b.Fatalf("%s: %+v", c.command, result)
			}
		}
		// The first two runs set the server loading its tables.
		figures["first-"+unit] = median(1, finish, run)
		run()
		server.settle()
		figures[unit] = median(101, finish, run)
	}
	figures["server-MiB"] = server.kib() / 1024
	return figures
}

func BenchmarkManyGames(b *testing.B) {
	var fewer map[string]float64
	b.Run("100000", func(b *testing.B) {
		fewer = timeReads(b, manyGames(b, 100_000))
		report(b, fewer)
		info, err := os.Stat(stores.seed)
		must(b, err)
		b.ReportMetric(float64(info.Size())/(seedPlayers*gamesEach), "B/game")
	})
	b.Run("1000000", func(b *testing.B) {
		figures := timeReads(b, manyGames(b, 1_000_000))
		steady := slices.DeleteFunc(slices.Collect(maps.Keys(figures)), func(unit string) bool { return strings.HasPrefix(unit, "first-") })
		report(b, against(figures, fewer, "tenth", steady...))
	})
}
