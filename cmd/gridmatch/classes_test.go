package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestMembersOnly(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		open, closed := s.serve(), s.serve("--members-only")
		outsider := rig.Join(t, open.Addr, as("outsider")...)
		game := outsider.Finish()
		outsider.Do("code")
		s.host("class", "new", "cs102")
		code := strings.Split(strings.Split(s.host("class", "import", "cs102", filepath.Join(rosters, "names.txt")), "\n")[1], ",")[1]

		for _, who := range [][]client.Option{nil, as("outsider")} {
			for _, command := range []string{"top", "games", "watch", "replay", "log " + game, "replay " + game, "match list", "match new", "class cards"} {
				result := client.Run(t, closed.Addr, command, who...)
				if result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, "members only") {
					t.Errorf("%s: %+v", command, result)
				}
			}
		}
		stranger := rig.Join(t, closed.Addr)
		stranger.Try("top", "members only")
		stranger.Try("aa", "members only")
		stranger.Try("login AAAA-BBBB-CCCC", "nobody's sign-in code")
		stranger.Try("login outsider\nguess", "wrong name or password")
		stranger.Try("login "+outsider.Code(), "members only")
		stranger.Exit()
		if strings.Contains(stranger.Transcript(), "outsider") || stranger.Game != "" {
			t.Errorf("a stranger saw:\n%s", stranger.Transcript())
		}

		screen := client.Dial(t, closed.Addr, as("laptop")...).Shell()
		screen.WaitFor("members only")
		screen.Line(strings.ToLower(code))
		screen.WaitFor("outsider") // on the leaderboard
		screen.Line("login " + outsider.Code())
		screen.WaitFor("members only")
		screen.Line("link")
		screen.WaitFor("Link this key?")
		screen.Line("yes")
		screen.WaitFor("This key now signs in")
		screen.Line("logout")
		if screen.Wait() != 0 {
			t.Error("logging out should end the session, and well")
		}
		contains(t, client.Run(t, closed.Addr, "top", as("laptop")...).Stdout, "outsider")
		contains(t, client.Run(t, closed.Addr, "top", as("boss")...).Stdout, "outsider")

		bot := client.Run(t, closed.Addr, "plain --json", client.Stdin("top\nlogin "+code+"\n"))
		objects := strings.Split(strings.TrimSpace(bot.Stdout), "\n")
		if len(objects) != 3 || !strings.Contains(objects[1], `"error":"this server is for members`) || !strings.Contains(objects[2], `"mode":"ladder"`) {
			t.Errorf("a bot got %+v", bot)
		}

		match := regexp.MustCompile(`"match":"(\w+)"`).FindStringSubmatch(s.host("match", "new", "--class", "cs102", "--json"))[1]
		invited := client.Run(t, closed.Addr, "join "+match, client.Stdin("login "+code+"\n"))
		contains(t, invited.Stdout+invited.Stderr, "members only", ", match, 6x8")

		student := signIn(t, closed.Addr, code)
		s.host("class", "remove", "cs102", "Ada Example", "--yes")
		student.Expect("members only")
		student.Wait()
	})
}

func TestClassesSurviveBackupAndMigration(t *testing.T) {
	t.Parallel()
	first := newSite(t, database.SQLite(t))
	server := first.serve("--public-address", "lab.example.org:2222")
	first.host("class", "new", "cs102")
	first.host("class", "teacher", "add", "cs102", "grace")
	codes := first.host("class", "import", "cs102", filepath.Join(rosters, "moodle-german.csv"),
		"--id-column", "ID-Nummer", "--name-column", "Vorname", "--name-column", "Nachname", "--section-column", "Gruppen")
	write(t, []byte(codes), first.Dir, "codes.csv")
	contains(t, first.host("class", "cards", filepath.Join(first.Dir, "codes.csv")), "ssh -p 2222 guest@lab.example.org")
	first.host("class", "new", "excel")
	contains(t, first.host("class", "import", "excel", filepath.Join(rosters, "canvas-excel.csv"), "--encoding", "windows-1252"), "Zoë")
	ada := strings.Split(strings.Split(codes, "\n")[1], ",")
	first.host("player", "rename", "--lock", ada[0], "ada")
	match := regexp.MustCompile(`"match":"(\w+)"`).FindStringSubmatch(first.host("match", "new", "--class", "cs102", "--title", "Lab", "--board", "aab/abb", "--json"))[1]
	p := signIn(t, server.Addr, ada[1])
	p.Do("join " + match)
	p.Do("aa")
	p.Exit()
	first.host("match", "close", match)
	first.host("class", "mark", "cs102", "00124", "Lab", "62.5")
	first.host("class", "marks", "cs102", "--points", "10")
	rig.Eventually(t, "the host's import to be logged", func() bool { return strings.Contains(server.Output(), "cs102: 4 added") })

	state := func(s site) string {
		return s.host("class", "marks", "cs102") + s.host("class", "show", "cs102", "--csv") + s.host("class", "list", "--csv")
	}
	want := state(first)
	contains(t, want, "Vorname,Nachname,ID-Nummer,Gruppen,Lab\nAda,Example,00123,Lab A,5\n", "00124,Lab A,6.25\n", "cs102,4,grace")
	backup := t.TempDir()
	first.host("backup", filepath.Join(backup, store.FileName))
	for _, kind := range database.BareKinds() {
		restored := newSite(t, kind(t))
		restored.restore(backup)
		contains(t, state(restored), want)
		signIn(t, restored.serve().Addr, ada[1]).Try("name other", "locked")
	}
}
