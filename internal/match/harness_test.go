package match_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
	"example.org/gridmatch/sshapp"
)

func TestMain(m *testing.M) { database.Main(m) }

// On this board, da clears 3 each time, and the fourth finishes the game.
const fourRows = "aaa/bbb/ccc/ddd"

// An arena is a server whose matches' clock stands still until the test moves it.
type arena struct {
	*rig.Server
	*database.Clock
	t *testing.T
}

func openArena(t *testing.T, o store.Options, tweaks ...func(*sshapp.Config)) arena {
	t.Helper()
	s := rig.Start(t, o, tweaks...)
	return arena{s, database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC)), t}
}

func sqliteArena(t *testing.T, tweaks ...func(*sshapp.Config)) arena {
	t.Helper()
	t.Parallel()
	return openArena(t, database.SQLite(t), tweaks...)
}

func has(t *testing.T, text string, parts ...string) {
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

// run returns the output of a command that must succeed.
func (a arena) run(as []client.Option, command string) string {
	a.t.Helper()
	result := client.Run(a.t, a.Addr, command, as...)
	if result.Status != 0 {
		a.t.Fatalf("%s: %+v", command, result)
	}
	return result.Stdout
}

func (a arena) fails(as []client.Option, command string, status int, cause string) {
	a.t.Helper()
	result := client.Run(a.t, a.Addr, command, as...)
	if result.Status != status || !strings.Contains(result.Stderr, cause) {
		a.t.Errorf("%s: got %+v, want status %d and %q", command, result, status, cause)
	}
}

func (a arena) newMatch(as []client.Option, flags string) (code string) {
	a.t.Helper()
	var made struct{ Match string }
	if err := json.Unmarshal([]byte(a.run(as, "match new --json "+flags)), &made); err != nil {
		a.t.Fatal(err)
	}
	return made.Match
}

// standings returns some fields of `match show`, with a semicolon between rows.
func (a arena) standings(as []client.Option, code string, fields ...string) string {
	a.t.Helper()
	var rows []map[string]any
	if err := json.Unmarshal([]byte(a.run(as, "match show --json "+code)), &rows); err != nil {
		a.t.Fatal(err)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		for _, field := range fields {
			lines[i] = strings.TrimSpace(lines[i] + " " + fmt.Sprint(row[field]))
		}
	}
	return strings.Join(lines, "; ")
}

func (a arena) wantStandings(code, want string) {
	a.t.Helper()
	if got := a.standings(a.Admin, code, "rank", "player", "status", "cleared"); got != want {
		a.t.Errorf("the standings are\n%s, want\n%s", got, want)
	}
}

// A person plays in line mode, where news may come between a line and its answer.
type person struct {
	*rig.Player
	key []client.Option
	t   *testing.T
}

func (a arena) connect(key ...client.Option) person {
	a.t.Helper()
	return person{rig.Join(a.t, a.Addr, key...), key, a.t}
}

// player connects with a new key, and has it stored.
func (a arena) player(name string) person {
	a.t.Helper()
	p := a.connect(rig.Key(a.t, name)...)
	p.say("code", "Sign-in code")
	return p
}

// hear reads on to a text and the prompt after it, and returns all that it read.
func (p person) hear(text string) string {
	p.t.Helper()
	p.Said = p.Expect(text) + p.Expect("--> ")
	game, board, shown := rig.LastBoard(p.Said)
	if shown {
		p.Game, p.Board = game, board
	}
	return p.Said
}

// told waits for news that may have come before the last prompt.
func (p person) told(text string) {
	p.t.Helper()
	p.Until("the news "+text, func() bool { return strings.Contains(p.Transcript(), text) })
}

func (p person) say(line, answer string) string {
	p.t.Helper()
	p.Send(line + "\n")
	return p.hear(answer)
}

func (p person) move() {
	p.t.Helper()
	p.say(p.Board.Moves()[0].String(), ", cleared ")
}

// finish plays an entry to its end, and returns its ID.
func (p person) finish() (game string) {
	p.t.Helper()
	for game = p.Game; p.Game == game; {
		p.move()
	}
	has(p.t, p.Said, "Game is finished")
	return game
}

var joinCommand = regexp.MustCompile(`ssh -t play\.example\.org join (\w{6})`)

func codeIn(t *testing.T, text string) string {
	t.Helper()
	found := joinCommand.FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no command to join in:\n%s", text)
	}
	return found[1]
}

// class makes a class with a teacher, and returns the teacher and the students' sign-in codes.
func (a arena) class(name, teacherName, roster string) (teacher person, codes map[string]string) {
	a.t.Helper()
	teacher = a.player(teacherName)
	a.run(a.Admin, "class new "+name)
	a.run(a.Admin, "class teacher add "+name+" "+teacherName)
	rows, err := csv.NewReader(strings.NewReader(a.run(append([]client.Option{client.Stdin(roster)}, teacher.key...), "class import "+name+" -"))).ReadAll()
	if err != nil {
		a.t.Fatal(err)
	}
	codes = map[string]string{}
	for _, row := range rows[1:] {
		codes[row[len(row)-1]] = row[1]
	}
	return teacher, codes
}
