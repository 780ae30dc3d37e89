package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

var newFixture = flag.String("new-fixture", "", "add a fixture with this `NAME`, such as v2")

// TestNewFixture plays until every table has a row of every kind.
func TestNewFixture(t *testing.T) {
	if *newFixture == "" {
		t.Skip("run with -new-fixture NAME")
	}
	dir, o := filepath.Join("testdata/fixtures", *newFixture), database.BareSQLite(t)
	must(t, os.Mkdir(dir, 0o755)) // and never over an older one
	first := rig.Start(t, o)
	must(t, first.Store.Set(store.Timezone, "Europe/Paris"))
	must(t, first.Store.Set(store.HostKey, ssh.FingerprintSHA256(signer("host").PublicKey())))
	s := rig.Start(t, o)
	code, logged := playFixture(t, s)
	match, entry := playLaterFixture(t, s)
	playThirdFixture(t, s)
	first.Stop()

	backup := filepath.Join(t.TempDir(), store.FileName)
	must(t, s.Store.PostAdminAction(store.AdminAction{At: time.Date(2026, 11, 3, 12, 0, 0, 0, time.UTC), Admin: "host:root", Action: "player ban", Subject: "mallory"}))
	db := database.Connect(t, o)
	// A notice lasts only until its server takes it, so this one is for a server that has gone.
	database.Exec(t, db, `INSERT INTO notices (node, id, visit, turn, text, kick, by_admin) VALUES (1, 1, 1, 1, 'Five minutes left', FALSE, TRUE)`)
	must(t, store.Backup(t.Context(), o, backup))
	save := func(name string, data []byte) { must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644)) }
	save(store.FileName, read(t, backup))
	save("sign-in-code.txt", []byte(code+"\n"))
	save("game.jsonl", []byte(process.Run(t, "--data", o.Dir, "log", logged).Stdout))
	save("match-code.txt", []byte(match+"\n"))
	save("match.jsonl", []byte(process.Run(t, "--data", o.Dir, "log", entry).Stdout))
	saved := site{database.BareSQLite(t), t} // which no server is changing
	saved.restore(dir)
	for _, reports := range []map[string][]string{fixtureReports, laterReports(t, dir)} {
		for name, args := range reports {
			save(name, []byte(saved.host(args...)))
		}
	}

	db = database.Connect(t, store.Options{Dir: filepath.Dir(backup)})
	var tables string
	must(t, db.QueryRow(`SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table'`).Scan(&tables))
	for table := range strings.FieldsSeq(tables) {
		if err := db.QueryRow(`SELECT 1 FROM ` + table).Scan(new(int)); err != nil {
			t.Errorf("the fixture has nothing in %s", table)
		}
	}
}

func playFixture(t *testing.T, s *rig.Server) (code, logged string) {
	score := func(p *rig.Player, cleared int) string {
		s.Deal(rig.Scoring(cleared))
		p.Do("size 6x8")
		return p.Finish()
	}
	admin := func(format string, args ...any) {
		if result := client.Run(t, s.Addr, fmt.Sprintf(format, args...), s.Admin...); result.Status != 0 {
			t.Fatal(result)
		}
	}
	s.SetClock("2026-11-02T22:30:00Z")
	ada, bob, mallory := rig.Join(t, s.Addr, as("cs102-ada")...), rig.Join(t, s.Addr, as("cs102-bob")...), rig.Join(t, s.Addr, as("mallory")...)
	score(ada, 24)
	admin("void %s", score(ada, 40))
	score(mallory, 8)
	admin("player ban mallory")

	s.SetClock("2026-11-02T23:30:00Z") // the next day, in Paris
	guest := rig.Join(t, s.Addr)
	guest.Do("name 李明")
	score(guest, 16)
	score(ada, 16)
	bob.Do("retry " + score(bob, 32))
	bob.Finish()
	bob.Do("board aab/abb/ccc")
	bob.Finish()
	bob.Move()
	for _, line := range []string{"u", "redo", "hint", "hint"} {
		bob.Do(line)
	}
	logged = bob.Finish()
	for range 2 {
		bob.Do("daily 6x8")
		bob.Finish()
	}

	ada.Finish()
	ada.Move()
	ada.Do("r")
	ada.Move()
	ada.Move()
	for _, line := range []string{"u", "code", "settings theme light", "settings characters ascii", "settings animation off", "settings mouse off"} {
		ada.Do(line)
	}
	ada.Do("password", fixturePassword, fixturePassword)
	return guest.Code(), logged
}

// playLaterFixture adds what came after the first release. It returns a closed match, and a game in it.
func playLaterFixture(t *testing.T, s *rig.Server) (match, entry string) {
	admin := func(command string, opts ...client.Option) string {
		result := client.Run(t, s.Addr, command, append(opts, s.Admin...)...)
		if result.Status != 0 {
			t.Fatal(command, result)
		}
		return result.Stdout
	}
	newMatch := func(flags string) string {
		var made struct{ Match string }
		must(t, json.Unmarshal([]byte(admin("match new --json "+flags)), &made))
		return made.Match
	}

	// Form: a merged game, a game left open, passes, and a review.
	dora, guest := rig.Join(t, s.Addr, as("dora")...), rig.Join(t, s.Addr)
	for _, line := range []string{"code", "settings ladder stay", "r", "r"} {
		dora.Do(line)
	}
	guest.Finish()
	guest.Do("login " + dora.Code())
	dora.Do("board")
	dora.Move()
	dora = rig.Join(t, s.Addr, as("dora")...)
	for range rules.FormNeeds {
		dora.Do("size 6x8")
		dora.Finish()
	}
	dora.Do("review")
	dora.Do("daily 8x10")
	dora.Move()
	s.SetClock("2026-11-04T08:00:00Z")
	dora.Finish()
	// No time is enough to prove the par of a board like this one.
	must(t, s.Store.RaisePar(dora.Board, rules.Par{Best: 3, Solved: true}))
	dora.Move()

	admin("whoami")
	admin("class new cs102")
	admin("class teacher add cs102 grace")
	roster := "Student,ID,SIS Login ID,Section\n\"Example, Zoë\",00123,zexample,Lab A\n\"Sample, Sam\",00124,ssample,Lab A\n"
	slip := strings.Split(strings.Split(admin("class import cs102 -", client.Stdin(roster)), "\n")[1], ",")
	admin("player rename --lock " + slip[0] + " zoe")
	match = newMatch("--class cs102 --title 'Lab 1' --section 'Lab A'")
	student := rig.Join(t, s.Addr)
	student.Do("login " + slip[1])
	student.Do("join " + match)
	entry = student.Game
	student.Move()
	admin("log " + entry)
	admin("match close " + match)

	challenger := rig.Join(t, s.Addr, as("erin")...)
	challenger.Do("challenge")
	challenger.Finish()
	challenger.Do("race public")
	return match, entry
}

const fixtureCookie = account.Cookie("THE-FIXTURES-OWN-BROWSER")

// playThirdFixture adds marks, extra time, puzzles, a duel and a browser.
func playThirdFixture(t *testing.T, s *rig.Server) {
	admin := func(command string, opts ...client.Option) string {
		result := client.Run(t, s.Addr, command, append(opts, s.Admin...)...)
		if result.Status != 0 {
			t.Fatal(command, result)
		}
		return result.Stdout
	}
	admin("class import cs102 -", client.Stdin("Student,ID,SIS Login ID,Section,Lab 1 (5501)\nPoints Possible,,,,10\n"+
		"\"Example, Zoë\",00123,zexample,Lab A,\n\"Sample, Sam\",00124,ssample,Lab A,\n\"Late, Lee\",00125,llate,Lab B,\n"))
	admin("class mark cs102 llate Lab 1 excused")
	admin("class mark cs102 zexample Lab 1 87.5")
	resit := joinCode.FindStringSubmatch(admin("match new --class cs102 --title 'Lab 1' --student ssample --wait --for 15m"))[1]
	admin("match extend " + resit + " 5m --student ssample")

	finn := rig.Join(t, s.Addr, as("finn")...)
	finn.Do("puzzle")
	finn.Do("r")
	for tried := range rules.RatingNeeds {
		finn.Do("puzzle rated")
		line := puzzle.Explain(finn.Board, nil).Solution
		if tried%3 == 0 {
			finn.Do("r")
			continue
		}
		for _, at := range line {
			finn.Do(at.String())
		}
	}
	finn.Do("") // and this one waits
	finn.Do("ladder")
	for range rules.FreeUndos + 2 {
		finn.Move()
		finn.Do("u")
	}
	finn.Do("redo")
	finn.Finish()
	must(t, s.Store.RaiseHurriedPar(finn.Board, rules.Par{Best: 3, Solved: true}))
	finn.Send("duel 2\n")
	finn.Read("Go! ")
	finn.Read("--> ")
	finn.Do("leave")

	spammer := rig.Join(t, s.Addr, as("spam1")...)
	spammer.Finish()
	admin("void 'spam*' --yes")
	browser, err := s.Hub.Accounts.Greet(t.Context(), account.Caller{Cookie: fixtureCookie})
	must(t, err)
	visit := play.New(t.Context(), s.Hub, browser)
	defer visit.Close()
	visit.Start(action.Rename{Name: "gwen"})
}
