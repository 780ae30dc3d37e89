package main

import (
	"encoding/csv"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

const rosters = "../../internal/roster/testdata"

// A lesson runs the commands of docs/teaching.md, in order, in a shell with the real ssh.
type lesson struct {
	t        *testing.T
	dir, ssh string
	commands []string
	// real holds what stands in this run for the page's examples, such as its match's code.
	real map[string]string
}

func newLesson(t *testing.T, addr string) *lesson {
	l := &lesson{t: t, dir: t.TempDir(), ssh: need.Program(t, "ssh"), real: map[string]string{}}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllSubmatch(read(t, "../../docs/teaching.md"), -1) {
		l.commands = append(l.commands, strings.Split(string(block[1]), "\n")...)
	}
	key, err := ssh.MarshalPrivateKey(privateKey("boss"), "")
	must(t, err)
	write(t, pem.EncodeToMemory(key), l.dir, "key")
	host, port, err := net.SplitHostPort(addr)
	must(t, err)
	write(t, fmt.Appendf(nil, "Host HOST\nHostName %s\nPort %s\nUser boss\nIdentityFile key\nIdentitiesOnly yes\nIdentityAgent none\n"+
		"UserKnownHostsFile known_hosts\nStrictHostKeyChecking accept-new\nLogLevel ERROR\n", host, port), l.dir, "config")
	return l
}

// next takes the page's next command, which must hold a text.
func (l *lesson) next(holding string) *exec.Cmd {
	l.t.Helper()
	command := l.commands[0]
	l.commands = l.commands[1:]
	contains(l.t, command, holding)
	for example, actual := range l.real {
		command = strings.ReplaceAll(command, example, actual)
	}
	cmd := exec.Command("sh", "-c", "exec "+l.ssh+" -F config"+strings.TrimPrefix(command, "ssh"))
	cmd.Dir, cmd.Env = l.dir, os.Environ()
	return cmd
}

// run runs the next command, which must succeed and print every text.
func (l *lesson) run(holding string, texts ...string) string {
	l.t.Helper()
	result := process.Collect(l.t, l.next(holding))
	if result.Status != 0 {
		l.t.Fatalf("%s: %+v", holding, result)
	}
	contains(l.t, result.Stdout+result.Stderr, texts...)
	return result.Stdout
}

func (l *lesson) rows(file string) [][]string {
	l.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(string(read(l.t, l.dir, file)))).ReadAll()
	must(l.t, err)
	return rows[1:]
}

// signIn takes a student with no key through the door of a server for members.
func signIn(t *testing.T, addr, code string) *rig.Player {
	t.Helper()
	p := rig.Join(t, addr)
	p.Try("login "+code, "Signed in as")
	return p
}

func TestTeachingPage(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		server := newSite(t, o).serve("--members-only", "--public-address", "lab.example.org")
		l := newLesson(t, server.Addr)
		roster := read(t, rosters, "canvas.csv")
		for i := range 38 {
			roster = fmt.Appendf(roster, "\"Pupil, No. %d\",%d,,pupil%[1]d,Lab A,,\n", i, 8000+i)
		}
		write(t, roster, l.dir, "roster.csv")
		write(t, append(roster, "\"Late, Lee\",9000,,llate,Lab B,,\n"...), l.dir, "roster-week2.csv")

		l.run("class new")
		l.run("class import", "42 added")
		l.run("class cards")
		codes := l.rows("codes.csv")
		contains(t, string(read(t, l.dir, "slips.html")), "Example, Ada", "ssh lab.example.org", "login "+codes[41][1])

		match := regexp.MustCompile(`join (\w{6})`).FindStringSubmatch(l.run("match new", "join "))[1]
		l.real["7KQ2M9"] = match
		var lab []*rig.Player
		for _, row := range codes[:41] { // the last is absent
			if row[3] == "Lab A" {
				p := signIn(t, server.Addr, row[1])
				p.Want("join " + match)
				p.Send("join " + match + "\n")
				lab = append(lab, p)
			}
		}
		projector := client.Exec(t, l.next("match watch"))
		projector.WaitFor(match)
		l.run("match start")
		for _, p := range lab {
			for !strings.Contains(p.Said, ", match, 8x10") {
				p.Read("--> ")
			}
			p.Move()
		}
		ada, cheat := lab[0], lab[1]
		l.real["swift-otter-42"], l.real["4QH7T2ZX"] = codes[0][0], cheat.Game
		projector.WaitMatch(`\w+-\w+-\d+`)

		l.run("class show", "Núñez-Sample, Zoë", "never")
		newCode := strings.Split(strings.Split(l.run("class code", "aexample2"), "\n")[1], ",")[1]
		l.run("announce", "39 sessions")
		cheat.Expect("Announcement: Five minutes left")
		l.run("match show", "Pupil, No. 37", "absent", cheat.Game)
		l.run("replay", "move ")
		l.run("void", "is void")
		l.run("player rename", "is now ada")
		l.run("player unlock", "again")
		l.run("kick", "Ended 1 session")
		ada.Wait()
		signIn(t, server.Addr, newCode).Want("Signed in as ada", "Resumed game "+ada.Game)
		if strings.Contains(projector.Transcript(), "Pupil") {
			t.Error("the projector showed real names to the room")
		}

		l.run("match close")
		l.run("class marks")
		marks := l.rows("marks.csv")[1:]
		for i, row := range marks {
			want := `^[1-9][\d.]*$`
			if row[4] != "Lab A" || i == 41 {
				want = `^$`
			} else if i == 1 {
				want = `^0$`
			}
			if row[3] != codes[i][4] || !regexp.MustCompile(want).MatchString(row[5]) || len(marks) != len(codes) {
				t.Errorf("row %d of %d is %q", i, len(marks), row)
			}
		}

		l.run("class import", "1 added, 0 updated, 42 unchanged")
		l.run("--all")
		signIn(t, server.Addr, l.rows("codes.csv")[42][1])
		l.run("class remove", "O'Sample, Sam")
		l.run("top --class", "Nobody")
		l.run("class teacher add", "Sign-in code")
		l.run("class delete", "is deleted")
		cheat.Expect("members only")
		if len(l.commands) > 0 {
			t.Errorf("never run: %q", l.commands)
		}
	})
}

func TestSlipsThatSayLocalhostComeWithAWarning(t *testing.T) {
	t.Parallel()
	conn := client.Dial(t, newSite(t, database.SQLite(t)).serve().Addr)
	codes := client.Stdin("code,real_name\n37BD-QF82-DXDX,Ada Example\n")
	contains(t, conn.Run("class cards", codes).Stderr, "The slips say localhost")
	elsewhere := conn.Run("class cards --public-address lab.example.org", codes)
	contains(t, elsewhere.Stdout, "ssh lab.example.org", "type <b>yes</b>")
	if elsewhere.Stderr != "" {
		t.Errorf("slips with an address came with %q", elsewhere.Stderr)
	}
}
