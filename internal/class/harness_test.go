package class_test

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestMain(m *testing.M) { database.Main(m) }

const canvas = `Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (5501)
    Points Possible,,,,,10.00
"Lovelace, Augusta",7001,00123,alovelace2,Lab A,8.125
"Núñez-Sample, Zoë",7002,00124,znunez,Lab A,8.125
"O'Sample, Samwise",7003,00125,sosample,Lab B,8.125
"O'Sample, Samwise",7004,00126,sosample7,Lab B,8.125
`

// secrets matches the real names and ids in canvas.
var secrets = regexp.MustCompile(`(?i)lovelace|augusta|ñez|nunez|sample|samwise|\b0012[3-6]\b`)

// A school is a server with the class cs102, which grace teaches, and cs101, which alan does.
type school struct {
	*rig.Server
	t                 *testing.T
	boss, grace, alan user
	// students are those of cs102, by id.
	students map[string]student
	boards   int
}

type student struct{ player, code string }

func newSchool(t *testing.T, o store.Options) *school {
	t.Helper()
	s := &school{Server: rig.Start(t, o), t: t}
	s.boss = s.user(s.Admin...)
	s.grace, s.alan = s.teacher("cs102", "grace"), s.teacher("cs101", "alan")
	s.students = codes(t, s.grace.feed("class import cs102 -", canvas).Stdout)
	return s
}

// teacher makes a class, and takes its teacher through signing in and linking a key.
func (s *school) teacher(class, name string) user {
	s.t.Helper()
	s.boss.run("class new " + class)
	return s.withKey(codeIn(s.t, s.boss.run("class teacher add "+class+" "+name)))
}

// withKey links a new key to the player with a sign-in code.
func (s *school) withKey(code string) user {
	s.t.Helper()
	key := rig.Key(s.t, "laptop")
	s.link(code, key)
	return s.user(key...)
}

func (s *school) link(code string, key []client.Option) {
	s.t.Helper()
	p := rig.Join(s.t, s.Addr, key...)
	p.Try("login "+code, "Signed in as")
	p.Do("link")
	p.Try("yes", "This key now signs in as")
	p.Exit()
}

// seat signs a keyless student in, in line mode.
func (s *school) seat(id string) *rig.Player {
	s.t.Helper()
	p := rig.Join(s.t, s.Addr)
	p.Try("login "+s.students[id].code, "Signed in as")
	return p
}

func (s *school) awaitSessions(n int) {
	s.t.Helper()
	rig.Eventually(s.t, "the sessions to be listed", func() bool { return len(table(s.t, s.boss.run("who --csv"))) == n })
}

func codeIn(t *testing.T, text string) string {
	t.Helper()
	found := regexp.MustCompile(`Sign-in code: (\S+)`).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no code in:\n%s", text)
	}
	return found[1]
}

// A user runs commands over one SSH connection.
type user struct {
	t    *testing.T
	conn *client.Conn
	// dial makes another connection, since one may have only a few sessions open.
	dial func() *client.Conn
}

func (s *school) user(opts ...client.Option) user {
	dial := func() *client.Conn { return client.Dial(s.t, s.Addr, opts...) }
	return user{s.t, dial(), dial}
}

// feed runs a command that must succeed, with standard input.
func (u user) feed(command, input string) client.Result {
	u.t.Helper()
	result := u.conn.Run(command, client.Stdin(input))
	if result.Status != 0 {
		u.t.Fatalf("%s: %+v", command, result)
	}
	return result
}

// run returns the output of a command that must succeed, and have every text.
func (u user) run(command string, texts ...string) string {
	u.t.Helper()
	output := u.feed(command, "").Stdout
	contains(u.t, output, texts...)
	return output
}

// refused runs a command that must fail, and say every text.
func (u user) refused(command string, texts ...string) {
	u.t.Helper()
	u.refusedWith(command, canvas, texts...)
}

func (u user) refusedWith(command, input string, texts ...string) {
	u.t.Helper()
	result := u.conn.Run(command, client.Stdin(input))
	if result.Status == 0 {
		u.t.Fatalf("%s was allowed: %+v", command, result)
	}
	contains(u.t, result.Stdout+result.Stderr, texts...)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("wanted %q in:\n%s", part, text)
		}
	}
}

// table reads CSV into a map for each row.
func table(t *testing.T, text string) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) == 0 {
		t.Fatalf("%v in:\n%s", err, text)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

// column returns one column of CSV, joined by spaces.
func column(t *testing.T, text, heading string) string {
	t.Helper()
	var cells []string
	for _, row := range table(t, text) {
		cells = append(cells, row[heading])
	}
	return strings.Join(cells, " ")
}

func codes(t *testing.T, text string) map[string]student {
	t.Helper()
	contains(t, text, "player,code,real_name,section,id\n")
	students := map[string]student{}
	for _, row := range table(t, text) {
		students[row["id"]] = student{row["player"], row["code"]}
	}
	return students
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}
