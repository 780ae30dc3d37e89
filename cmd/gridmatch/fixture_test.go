package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

const fixturePassword = "correct horse"

// fixtureReports are kept beside each database, as the build that made it printed them.
var fixtureReports = map[string][]string{
	"games.json": {"games", "--json", "--limit", "0"},
	"top.json":   {"top", "--json"},
	"daily.json": {"top", "--json", "--daily", "--date", "2026-11-03"},
}

// laterReports are those that only the later fixtures have.
func laterReports(t *testing.T, dir string) map[string][]string {
	reports := map[string][]string{}
	if filepath.Base(dir) >= "v2" {
		reports["class.json"] = []string{"class", "show", "cs102", "--json"}
		reports["match.json"] = []string{"match", "show", strings.TrimSpace(string(read(t, dir, "match-code.txt"))), "--json"}
	}
	if filepath.Base(dir) >= "v3" {
		reports["marks.json"] = []string{"class", "marks", "cs102", "--json"}
		reports["players.json"] = []string{"player", "list", "--json"}
	}
	return reports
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
			database.EachBare(t, func(t *testing.T, o store.Options) {
				s := newSite(t, o)
				s.restore(dir)
				s.opensWhole(t, dir)
			})
		})
	}
}

// opensWhole checks a site against all that a fixture's build reported of it.
func (s site) opensWhole(t *testing.T, dir string) {
	for name, args := range fixtureReports {
		sameFields(t, s.host(args...), read(t, dir, name))
	}
	for name, args := range laterReports(t, dir) {
		sameFields(t, s.host(args...), read(t, dir, name))
	}
	contains(t, s.host("verify"), "No faults")
	contains(t, s.host("who"), "Nobody")
	logs, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	for _, log := range logs {
		contains(t, s.host("verify", log), "No faults")
	}
	contains(t, s.host("replay", filepath.Join(dir, "game.jsonl")), "undo", "redo", "hint", "Game is finished")

	server := s.serve()
	ada := rig.Join(t, server.Addr, as("cs102-ada")...)
	ada.Want("You are cs102-ada", "at move 2")
	ada.Try("redo", "\n3. Enter")
	ada.Try("settings", "theme is light", "characters is ascii", "animation is off", "mouse is off")
	ada.Try("games", "of the best possible")
	rig.Join(t, server.Addr).Try("login cs102-ada\n"+fixturePassword, "Signed in as cs102-ada")
	rig.Join(t, server.Addr).Try("login "+strings.TrimSpace(string(read(t, dir, "sign-in-code.txt"))), "Signed in as 李明")
	if filepath.Base(dir) >= "v3" {
		rig.Join(t, server.Addr, as("finn")...).Try("puzzle", "Puzzle of difficulty")
		var browsers int
		must(t, database.Connect(t, s.Options).QueryRow(`SELECT count(*) FROM browsers b JOIN players p ON p.id = b.player WHERE p.name = 'gwen'`).Scan(&browsers))
		if browsers != 1 {
			t.Errorf("gwen has %d browsers", browsers)
		}
	}
	contains(t, client.Run(t, server.Addr, "", as("mallory")...).Stdout, "banned")
	rig.Eventually(t, "the waiting admin action to be logged", func() bool { return strings.Contains(server.Output(), "player ban") })
}
