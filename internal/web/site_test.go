package web_test

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"charm.land/log/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/solver"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/internal/web"
)

func TestMain(m *testing.M) {
	status := database.Main(m)
	browser.Stop()
	os.Exit(status)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const fingerprint = "SHA256:mVq0xTn5o3h8Jd1cYk7uWfR2sLb9eAzP4gKiN6tEyXU"

// A site is the game over SSH, and its pages.
type site struct {
	*rig.Server
	t       *testing.T
	address string // of the pages, as HOST:PORT
	url     string // of the front page, with no slash at its end
	node    *store.Node
}

func startSite(t *testing.T, o store.Options, tweaks ...func(*web.Config)) *site {
	t.Helper()
	s := &site{Server: rig.Start(t, o), t: t}
	config := web.Config{
		Queries: s.Hub.Queries, Matches: s.Hub.Matches, Clock: s.Hub.Clock, SSH: s.Hub.Address,
		Fingerprint: func() string { return fingerprint }, Log: slog.New(log.New(t.Output())),
	}
	for _, tweak := range tweaks {
		tweak(&config)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s.address, s.url = listener.Addr().String(), "http://"+listener.Addr().String()
	s.node, err = s.Store.Join(t.Context())
	must(t, err)
	pages := web.New(config)
	served := make(chan error, 1)
	go func() { served <- pages.Serve(listener) }()
	t.Cleanup(func() {
		must(t, pages.Close())
		must(t, <-served)
		must(t, s.node.Close())
	})
	return s
}

func (s *site) enrol(name string) rules.Presence {
	first := engine.Ladder()[0]
	player := rules.Player{ID: rules.NewPlayerID(), Name: name, Size: first, Reached: first}
	player, err := s.Store.Enrol(player, rules.Fingerprint("SHA256:"+name), "", s.Hub.Clock.Now())
	must(s.t, err)
	return rules.Presence{ID: rules.NewVisitID(), Player: player.ID, Name: name, Method: rules.ByKey, Since: s.Hub.Clock.Now()}
}

// save stores a finished ladder game and its par, far faster than it could be typed.
func (s *site) save(player rules.Presence, log gamelog.Log) {
	s.t.Helper()
	positions, err := log.Positions()
	must(s.t, err)
	last := positions[len(positions)-1]
	ended := log.Started.Add(log.Events[len(log.Events)-1].Elapsed)
	game := rules.Game{ID: log.Game, Player: player.Player, Mode: log.Mode, Board: log.Board, Started: log.Started, Played: ended}
	// A long game is stored in parts, since the store limits the time of one write.
	for events := range slices.Chunk(log.Events, 500) {
		game = game.At(positions[game.Events+len(events)])
		if game.State == gamelog.Finished {
			game.Finished = ended
		}
		must(s.t, s.node.Append(player, game, events))
	}
	best := solver.Solve(s.t.Context(), log.Board, 5*time.Millisecond)
	must(s.t, s.Store.RaisePar(log.Board, rules.Par{Best: max(best.Cleared, last.Cleared()), Solved: true, Proven: best.Proven}))
}

// admin runs a command over SSH, and returns what it printed.
func (s *site) admin(command string) string {
	s.t.Helper()
	result := client.Run(s.t, s.Addr, command, s.Admin...)
	if result.Status != 0 {
		s.t.Fatalf("%s: %+v", command, result)
	}
	return result.Stdout
}

var matchCode = regexp.MustCompile(`"match": ?"(\w{6})"`)

func (s *site) newMatch(flags string) (code string) {
	s.t.Helper()
	return matchCode.FindStringSubmatch(s.admin("match new --json " + flags))[1]
}

type answer struct {
	*http.Response
	body string
}

func (s *site) get(path string) answer {
	s.t.Helper()
	response, err := http.Get(s.url + path)
	must(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(s.t, err)
	return answer{response, string(body)}
}

// want fails the test unless a page has a status, and every text.
func (s *site) want(path string, status int, texts ...string) string {
	s.t.Helper()
	got := s.get(path)
	if got.StatusCode != status {
		s.t.Fatalf("%s has status %d, not %d:\n%s", path, got.StatusCode, status, got.body)
	}
	for _, text := range texts {
		if !strings.Contains(got.body, text) {
			s.t.Fatalf("%s lacks %q:\n%s", path, text, got.body)
		}
	}
	return got.body
}

// becomes waits for a page's status, since a page is kept for a second.
func (s *site) becomes(path string, status int) {
	s.t.Helper()
	rig.Eventually(s.t, path+" to be "+http.StatusText(status), func() bool { return s.get(path).StatusCode == status })
}

// populate gives each of some players a game a day for twelve days on 6x8, and one on 8x10.
func (s *site) populate(names ...string) {
	for i, name := range names {
		player := s.enrol(name)
		for day := range 13 {
			log := newRecorder(s.t, engine.Ladder()[day/12], uint64(100*i+day)).finish()
			log.Started = log.Started.AddDate(0, 0, min(day-11, 0)).Add(-time.Duration(60+i-day) * time.Minute)
			s.save(player, log)
		}
	}
}
