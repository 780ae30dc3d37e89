package play_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestMain(m *testing.M) { database.Main(m) }

// roomy is a 6x8 board of eight stripes, so "fa" is legal eight times running.
const roomy = "abababab/abababab/abababab/abababab/abababab/abababab"

// A server is a rig with shorter ways to reach it.
type server struct {
	*rig.Server
	t       *testing.T
	options store.Options
}

// onEach runs a test against a server on each kind of database.
func onEach(t *testing.T, test func(*testing.T, server)) {
	t.Helper()
	database.Each(t, func(t *testing.T, o store.Options) { test(t, server{rig.Start(t, o), t, o}) })
}

// withPars is onEach for a test that reads pars.
func withPars(t *testing.T, test func(*testing.T, server)) {
	t.Helper()
	database.Each(t, func(t *testing.T, o store.Options) { test(t, server{rig.StartWithPars(t, o), t, o}) })
}

// another starts a second server on the same store.
func (s server) another() server {
	other := rig.Start(s.t, s.options)
	return server{other, s.t, s.options}
}

func (s server) join(as ...client.Option) *rig.Player {
	s.t.Helper()
	return rig.Join(s.t, s.Addr, as...)
}

// run runs a command that must succeed, and returns its output.
func (s server) run(command string, as ...client.Option) string {
	s.t.Helper()
	result := client.Run(s.t, s.Addr, command, as...)
	if result.Status != 0 {
		s.t.Fatalf("%s: %+v", command, result)
	}
	return result.Stdout
}

func (s server) admin(command string) string {
	s.t.Helper()
	return s.run(command, s.Admin...)
}

// A row has the fields of `games` and `top`.
type row struct {
	Game, Player, Mode, Size, State string
	Rank, Cleared, Moves, Undos     int
	Ranked                          bool
}

// rows runs a command as an admin, with --json.
func (s server) rows(command string) (rows []row) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.admin(command+" --json --limit 0")), &rows); err != nil {
		s.t.Fatal(err)
	}
	return rows
}

// score has a player finish a ladder game at 6x8 with that many squares cleared.
func (s server) score(p *rig.Player, cleared int) (game string) {
	s.t.Helper()
	s.Deal(rig.Scoring(cleared))
	p.Do("size 6x8")
	return p.Finish()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("wanted %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("did not want %q in:\n%s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// undoAndRedo has an SQLite game of one move undo and redo it many times. Typing
// that would take minutes, at the rate that a client is allowed.
func (s server) undoAndRedo(game string, times int) {
	s.t.Helper()
	id, err := gamelog.ParseID(game)
	if err != nil {
		s.t.Fatal(err)
	}
	database.Exec(s.t, database.Connect(s.t, s.options),
		fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO events SELECT id, i, 0, iif(i %% 2, 'undo', 'redo'), '', iif(i %% 2, 0, cleared) FROM n, games WHERE id = %d`, 2*times, id),
		fmt.Sprintf(`UPDATE games SET events = %d, undos = %d WHERE id = %d`, 2*times+1, times, id))
}
