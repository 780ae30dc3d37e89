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

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/process"
	"example.org/gridmatch/internal/testkit/rig"
)

const fixturePassword = "correct horse"

// fixtureReports are kept beside each database, as the build that made it printed them.
var fixtureReports = map[string][]string{
	"games.json": {"games", "--json", "--limit", "0"},
	"top.json":   {"top", "--json"},
	"daily.json": {"top", "--json", "--daily", "--date", "2026-11-03"},
}

// sameFields allows a later build to add fields, and nothing else.
func sameFields(t *testing.T, got string, want []byte) {
	t.Helper()
	var gotRows, wantRows []map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(got), &gotRows))
	must(t, json.Unmarshal(want, &wantRows))
	if len(gotRows) != len(wantRows) || len(wantRows) == 0 {
		t.Fatalf("got %s\nwant %s", got, want)
	}
	for i, row := range wantRows {
		for name, value := range row {
			if string(gotRows[i][name]) != string(value) {
				t.Errorf("row %d has %s %s, want %s", i, name, gotRows[i][name], value)
			}
		}
	}
}

func TestEveryFixtureOpensWhole(t *testing.T) {
	fixtures, _ := filepath.Glob("testdata/fixtures/v*")
	if len(fixtures) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, dir := range fixtures {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			database.Each(t, func(t *testing.T, o store.Options) {
				s := newSite(t, o)
				s.restore(dir)
				for name, args := range fixtureReports {
					sameFields(t, s.host(args...), read(t, dir, name))
				}
				contains(t, s.host("verify"), "No faults")
				contains(t, s.host("who"), "Nobody")
				contains(t, s.host("verify", filepath.Join(dir, "game.jsonl")), "No faults")
				contains(t, s.host("replay", filepath.Join(dir, "game.jsonl")), "undo", "redo", "hint", "Game is finished")

				server := s.serve()
				ada := rig.Join(t, server.Addr, as("cs102-ada")...)
				ada.Want("You are cs102-ada", "at move 2")
				ada.Try("redo", "\n3. Enter")
				ada.Try("settings", "theme is light", "characters is ascii", "animation is off", "mouse is off")
				ada.Try("games", "of par")
				rig.Join(t, server.Addr).Try("login cs102-ada\n"+fixturePassword, "Signed in as cs102-ada")
				rig.Join(t, server.Addr).Try("login "+strings.TrimSpace(string(read(t, dir, "sign-in-code.txt"))), "Signed in as 李明")
				contains(t, client.Run(t, server.Addr, "", as("mallory")...).Stdout, "banned")
				rig.Eventually(t, "the waiting admin action to be logged", func() bool { return strings.Contains(server.Output(), "player ban") })
			})
		})
	}
}

var newFixture = flag.String("new-fixture", "", "add a fixture with this `NAME`, such as v2")

// TestNewFixture plays until every table has a row of every kind.
func TestNewFixture(t *testing.T) {
	if *newFixture == "" {
		t.Skip("run with -new-fixture NAME")
	}
	dir, o := filepath.Join("testdata/fixtures", *newFixture), database.SQLite(t)
	must(t, os.Mkdir(dir, 0o755)) // and never over an older one
	first := rig.Start(t, o)
	must(t, first.Store.Set(store.Timezone, "Europe/Paris"))
	must(t, first.Store.Set(store.HostKey, ssh.FingerprintSHA256(signer("host").PublicKey())))
	s := rig.Start(t, o)
	code, logged := playFixture(t, s)
	first.Stop()

	backup := filepath.Join(t.TempDir(), store.FileName)
	must(t, s.Store.PostAdminAction(store.AdminAction{At: time.Date(2026, 11, 3, 12, 0, 0, 0, time.UTC), Admin: "host:root", Action: "player ban", Subject: "mallory"}))
	must(t, s.Store.Backup(t.Context(), backup))
	save := func(name string, data []byte) { must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644)) }
	save(store.FileName, read(t, backup))
	save("sign-in-code.txt", []byte(code+"\n"))
	save("game.jsonl", []byte(process.Run(t, "--data", o.Dir, "log", logged).Stdout))
	for name, args := range fixtureReports {
		save(name, []byte(site{o, t}.host(args...)))
	}

	db := database.Connect(t, store.Options{Dir: filepath.Dir(backup)})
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
