//go:build linux

package bench

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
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

// seed plays a year of games, evenly over the five sizes. Each player's last is left open.
func seed(b *testing.B, key ssh.Signer) (path string) {
	o := database.SQLite(b)
	w := openWriter(b, o)
	var players []rules.Presence
	for i := range seedPlayers {
		players = append(players, w.enrol(fmt.Sprint("player", i)))
	}
	must(b, w.Link(players[0].Player, rules.Fingerprint(ssh.FingerprintSHA256(key.PublicKey()))))
	everyone(players, func(v rules.Presence) []time.Duration {
		random := rand.New(rand.NewPCG(uint64(slices.Index(players, v)), 0))
		for i := range gamesEach {
			moves := map[bool]int{false: whole, true: 20}[i == gamesEach-1]
			w.play(v, gamelog.Ladder, engine.Deal(engine.Ladder()[i%5], random), time.Now().Add(-time.Hour-time.Duration(random.Int64N(365*24*3600))*time.Second), moves)
		}
		w.node.Leave(v.ID)
		return nil
	})
	w.close()
	return filepath.Join(o.Dir, store.FileName)
}

// multiply gives every player of the seed so many twins, with twins of all their games.
func multiply(b *testing.B, seedPath string, times int) store.Options {
	o := database.SQLite(b)
	data, err := os.ReadFile(seedPath)
	must(b, err)
	must(b, os.WriteFile(filepath.Join(o.Dir, store.FileName), data, 0o600))
	db := database.Connect(b, o)
	database.Exec(b, db, `PRAGMA journal_mode = OFF`, `PRAGMA synchronous = OFF`, `PRAGMA cache_size = -4000000`, `ATTACH '`+seedPath+`' AS seed`,
		fmt.Sprintf(`CREATE TEMP TABLE twins AS WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < %d) SELECT n FROM t`, times-1))
	for table, changes := range map[string]string{
		"players":     "id + n, name || '-' || n, name_key || '-' || n",
		"player_keys": "fingerprint || '-' || n, player + n",
		"games":       "id + n, player + n",
		"events":      "game + n",
		"standings":   "player + n, size, game + n",
		"pars":        "board + n",
	} {
		var rest string
		must(b, db.QueryRow(`SELECT coalesce(group_concat(', ' || name, ''), '') FROM pragma_table_info($1) WHERE cid > $2`, table, strings.Count(changes, ",")).Scan(&rest))
		database.Exec(b, db, fmt.Sprintf(`INSERT INTO %s SELECT %s%s FROM seed.%[1]s CROSS JOIN twins`, table, changes, rest))
	}
	database.Exec(b, db, fmt.Sprint(`UPDATE tallies SET players = players * `, times), `PRAGMA main.journal_mode = WAL`)
	must(b, db.Close())
	return o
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

func timeReads(b *testing.B, o store.Options, key ssh.Signer) map[string]float64 {
	must(b, os.WriteFile(filepath.Join(o.Dir, "admins"), ssh.MarshalAuthorizedKey(key.PublicKey()), 0o600))
	figures := map[string]float64{"start-ms": median(15, func() {}, func() { gridmatch(b, o).Crash() })}
	conn := client.Dial(b, gridmatch(b, o).Addr, client.Key(key))
	w := openWriter(b, o)
	random := rand.New(rand.NewPCG(1, 2))
	for unit, c := range map[string]struct{ command, want string }{
		"top-ms":       {"top", "14x16"},
		"own-rank-ms":  {"top --player player0", "player0"},
		"week-ms":      {"top --since " + time.Now().AddDate(0, 0, -7).Format(time.DateOnly), "14x16"},
		"by-total-ms":  {"top --by total --player player0", "player0"},
		"games-ms":     {"games", "ranked"},
		"own-games-ms": {"games --player player0", "player0"},
		"browse-ms":    {"replay --size 14x16 --state playing", "playing"},
		"resume-ms":    {"plain", "at move 21"},
	} {
		// A game ends before each command, so that no cached answer will do.
		rival := w.enrol("rival-" + unit)
		finish := func() {
			w.play(rival, gamelog.Ladder, engine.Deal(engine.Ladder()[0], random), time.Now().AddDate(0, 0, -1), whole)
		}
		figures[unit] = median(101, finish, func() {
			if result := conn.Run(c.command); !strings.Contains(result.Stdout, c.want) {
				b.Fatalf("%s: %+v", c.command, result)
			}
		})
	}
	return figures
}

func BenchmarkManyGames(b *testing.B) {
	key := client.NewKey(b)
	path := seed(b, key)
	info, err := os.Stat(path)
	must(b, err)
	var fewer map[string]float64
	b.Run("100000", func(b *testing.B) {
		fewer = timeReads(b, multiply(b, path, 10), key)
		report(b, fewer)
		b.ReportMetric(float64(info.Size())/(seedPlayers*gamesEach), "B/game")
	})
	b.Run("1000000", func(b *testing.B) {
		figures := timeReads(b, multiply(b, path, 100), key)
		report(b, against(figures, fewer, "tenth", slices.Collect(maps.Keys(figures))...))
	})
}
