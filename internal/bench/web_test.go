//go:build linux

package bench

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
)

// A website is a server with its pages on, and a game and a match to look at.
type website struct {
	server
	*writer
	url         string
	game, match string
	visitor     *http.Client
}

var (
	pagesAddress = regexp.MustCompile(`serving pages address=(\S+)`)
	newMatchCode = regexp.MustCompile(`"match": ?"(\w+)"`)
)

const floodConnections = 200

func startWebsite(b *testing.B, o store.Options) website {
	site := website{server: gridmatch(b, o, "--web-listen", "127.0.0.1:0"), writer: openWriter(b, o)}
	site.url = "http://" + pagesAddress.FindStringSubmatch(site.Output())[1]
	site.visitor = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: floodConnections, DisableCompression: true}}
	board := engine.Deal(engine.Ladder()[4], rand.New(rand.NewPCG(1, 1)))
	site.game = site.play(site.newcomer(), gamelog.Ladder, board, time.Now(), whole).ID.String()
	made := client.Run(b, site.Addr, "match new --json --size 6x8", client.Key(stores.key))
	site.match = newMatchCode.FindStringSubmatch(made.Stdout)[1]
	return site
}

func (site website) newcomer() rules.Presence { return site.enrol("web-" + gamelog.NewID().String()) }

// visit asks for a page as a browser would, and returns its status. With fresh,
// the address is one that the server cannot have kept an answer for.
func (site website) visit(ctx context.Context, path string, fresh bool) (status int) {
	if fresh {
		path += map[bool]string{false: "?", true: "&"}[strings.Contains(path, "?")] + fmt.Sprint("fresh=", rand.Int64())
	}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, site.url+path, nil) // the address is valid
	request.Header.Set("Accept-Encoding", "gzip")
	response, err := site.visitor.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // only the end of a flood cuts it short
	return response.StatusCode
}

func daysAgo(days int) string { return time.Now().AddDate(0, 0, -days).Format(time.DateOnly) }

func (site website) pages() map[string]string {
	return map[string]string{
		"front": "/", "best": "/top/6x8", "total": "/top/6x8?by=total", "form": "/top/6x8?by=form",
		"week": "/top/6x8?since=week", "daily": "/top/6x8?daily", "since": "/top/6x8?since=" + daysAgo(90),
		"name": "/top/6x8?player=player1", "pattern": "/top/6x8?player=player1*",
		"player": "/player/player1", "replay": "/game/" + site.game, "match": "/match/" + site.match,
	}
}

func (site website) timePages(b *testing.B) map[string]float64 {
	figures := map[string]float64{}
	rival := site.newcomer()
	for name, path := range site.pages() {
		var took time.Duration
		rest := time.Duration(4)
		if name == "since" || name == "pattern" {
			rest = 9
		}
		// A game ends before each request, so that no table is as it was. The
		// rest keeps within the pages' share of time, so that none has to queue.
		prepare := func() {
			site.playWithPar(rival, engine.Deal(engine.Ladder()[0], rules.Unpredictable()), time.Now(), whole)
			time.Sleep(rest * took)
		}
		run := func() {
			start := time.Now()
			status := site.visit(b.Context(), path, true)
			took = time.Since(start)
			if status != http.StatusOK {
				b.Errorf("%s has status %d", path, status)
			}
		}
		// The first two set the server loading its tables.
		figures["first-"+name+"-ms"] = median(1, prepare, run)
		median(1, prepare, run)
		site.settle()
		figures[name+"-ms"] = median(21, prepare, run)
	}
	return figures
}

func BenchmarkPages(b *testing.B) {
	var fewer map[string]float64
	b.Run("100000", func(b *testing.B) {
		fewer = startWebsite(b, manyGames(b, 100_000)).timePages(b)
		report(b, fewer)
	})
	b.Run("1000000", func(b *testing.B) {
		figures := startWebsite(b, manyGames(b, 1_000_000)).timePages(b)
		steady := slices.DeleteFunc(slices.Collect(maps.Keys(figures)), func(unit string) bool { return strings.HasPrefix(unit, "first-") })
		report(b, against(figures, fewer, "tenth", steady...))
	})
}

// longestGame stores a ranked game of nearly as many events as one may have.
func (site website) longestGame(b *testing.B) gamelog.ID {
	random, player, now := rand.New(rand.NewPCG(2, 2)), site.newcomer(), time.Now()
	board := engine.Deal(engine.Ladder()[4], random)
	var events []gamelog.Event
	p := gamelog.Start(board)
	for p.State == gamelog.Playing {
		e := gamelog.Event{Do: gamelog.Move}
		switch moves := p.Board().Moves(); {
		case len(moves) == 0:
			e.Do = gamelog.Finish
		case len(events) < gamelog.MaxEvents-whole && (p.Move() > 12 || p.Move() > 1 && random.IntN(3) == 0):
			e.Do = gamelog.Undo
		default:
			e.At = moves[random.IntN(len(moves))]
		}
		p, _ = p.Do(e.Do, e.At) // it is legal
		e.Cleared = p.Cleared()
		events = append(events, e)
	}
	g := rules.Game{ID: gamelog.NewID(), Player: player.Player, Mode: gamelog.Ladder, Board: board, Started: now, Played: now, Finished: now}
	must(b, site.node.Append(player, g.At(p), events))
	return g.ID
}

// flood asks on every connection as fast as it is answered, while players press keys.
// Each keeps to one kind of page, or all would soon be waiting for the slowest.
func (site website) flood(b *testing.B, players []*player, keys pace, fresh bool, path func(connection int) string) map[string]float64 {
	ctx, stop := context.WithCancel(b.Context())
	var visitors sync.WaitGroup
	var served, refused atomic.Int64
	for connection := range floodConnections {
		visitors.Go(func() {
			for ctx.Err() == nil {
				switch site.visit(ctx, path(connection), fresh) {
				case http.StatusOK:
					served.Add(1)
				case http.StatusServiceUnavailable:
					refused.Add(1)
				}
			}
		})
	}
	cpu, start := site.cpu(), time.Now()
	figures := keys.press(site.server, players)
	took := time.Since(start)
	figures["server-%cpu"] = 100 * float64(site.cpu()-cpu) / float64(took)
	figures["pages/s"], figures["refused/s"] = float64(served.Load())/took.Seconds(), float64(refused.Load())/took.Seconds()
	stop()
	visitors.Wait()
	return figures
}

func BenchmarkWebFlood(b *testing.B) {
	site := startWebsite(b, manyGames(b, 100_000))
	every := slices.Collect(maps.Values(site.pages()))
	longest := "/game/" + site.longestGame(b).String()
	players := gather(site.server, *sessions/2, standard, ownBoard)
	site.settle()
	keys := pace{14, moveAndUndo}
	var quiet map[string]float64
	b.Run("none", func(b *testing.B) {
		quiet = keys.press(site.server, players)
		report(b, quiet)
	})
	for _, flood := range []struct {
		name  string
		fresh bool
		path  func(connection int) string
	}{
		{"one-page", false, func(int) string { return "/" }},
		{"every-page", true, func(i int) string { return every[i%len(every)] }},
		{"costliest", true, func(i int) string { return []string{longest, "/top/6x8?since=" + daysAgo(rand.IntN(365))}[i%2] }},
	} {
		b.Run(flood.name, func(b *testing.B) {
			report(b, against(site.flood(b, players, keys, flood.fresh, flood.path), quiet, "none", "key-p50-ms", keyP99))
		})
	}
}
