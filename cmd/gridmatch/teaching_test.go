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
	return l.shell(command)
}

func (l *lesson) shell(command string) *exec.Cmd {
	for example, actual := range l.real {
		command = strings.ReplaceAll(command, example, actual)
	}
	cmd := exec.Command("sh", "-c", "exec "+strings.ReplaceAll(command, "ssh ", l.ssh+" -F config "))
	cmd.Dir, cmd.Env = l.dir, os.Environ()
	return cmd
}

// run runs the next command, which must succeed and print every text.
func (l *lesson) run(holding string, texts ...string) string {
	l.t.Helper()
	return l.succeed(l.next(holding), texts...)
}

// again runs a command like one that the page has given.
func (l *lesson) again(command string) string {
	l.t.Helper()
	return l.succeed(l.shell("ssh HOST " + command))
}

func (l *lesson) succeed(cmd *exec.Cmd, texts ...string) string {
	l.t.Helper()
	result := process.Collect(l.t, cmd)
	if result.Status != 0 {
		l.t.Fatalf("%s: %+v", cmd, result)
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

func TestSlipsThatSayLocalhostComeWithAWarning(t *testing.T) {
	t.Parallel()
	conn := client.Dial(t, newSite(t, database.SQLite(t)).serve().Addr)
	codes := client.Stdin("code,real_name\n37BD-QF82-DXDX,Ada Example\n")
	contains(t, conn.Run("class cards", codes).Stderr, "The slips say localhost")
	elsewhere := conn.Run("class cards --public-address lab.example.org", codes)
	contains(t, elsewhere.Stdout, "ssh guest@lab.example.org", "type <b>yes</b>")
	if elsewhere.Stderr != "" {
		t.Errorf("slips with an address came with %q", elsewhere.Stderr)
	}
}

func TestAReleasedClassKeepsItsMarks(t *testing.T) {
	database.EachBare(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		s.restore("testdata/fixtures/v2")
		contains(t, s.host("class", "marks", "cs102", "--json"),
			`"id":"zexample","title":"Lab 1","percent":14.6,"source":"entry"`, `"id":"ssample","title":"Lab 1","percent":null,"source":"absent"`)
		s.host("class", "mark", "cs102", "ssample", "Lab 1", "excused")
		contains(t, s.host("class", "marks", "cs102"), "Points Possible", "zexample,Lab A,14.6%\n", "ssample,Lab A,EX\n")
	})
}
