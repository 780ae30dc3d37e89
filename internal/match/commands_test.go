package match_test

import (
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestAMatchFromNewToDelete(t *testing.T) { database.Each(t, fromNewToDelete) }

func fromNewToDelete(t *testing.T, o store.Options) {
	a := openArena(t, o)
	ada, bob := a.player("ada"), a.player("bob")
	made := a.run(ada.key, `match new --json --size 8x10 --title "Friday lunch" --opens "2027-01-08 12:30" --closes 13:00`)
	code := made[len(`{"match":"`):][:6]
	fields := `{"match":"` + code + `","title":"Friday lunch","size":"8x10","state":"waiting","opens_at":"2027-01-08T12:30:00Z","closes_at":"2027-01-08T13:00:00Z"`
	has(t, made, fields+"}\n")
	has(t, a.run(ada.key, "match list --json"), fields+`,"entries":0}`)
	has(t, a.run(a.Admin, "match list"), code)
	lacks(t, a.run(bob.key, "match list"), code)
	has(t, a.run(nil, "match show "+strings.ToLower(code)), "opens at 2027-01-08 12:30 UTC, for 30 minutes", "Nobody has entered")

	bob.say("join "+code, "Your board will appear when it opens")
	a.fails(bob.key, "match start "+code, 1, "only its owner, ada,")
	a.Pass(74*time.Hour + 30*time.Minute)
	has(t, bob.hear("Go! "), "match, 8x10")
	a.fails(ada.key, "match start "+code, 1, "has already started")
	for _, verb := range []string{"close", "delete"} {
		a.fails(ada.key, "match "+verb+" "+code, 1, "another player has entered")
	}
	a.fails(ada.key, "match extend "+code+" 5m", 1, "another player has entered")
	has(t, a.run(bob.key, "match show --csv "+code), "rank,player,status,cleared,par,percent,seconds,undos,game,computer\n1,bob,playing,0,80,0,0,0,"+bob.Game)

	alone := a.newMatch(ada.key, "--wait --for 15m")
	a.fails(ada.key, "match extend "+alone+" 5", 2, "a number and a unit")
	a.fails(ada.key, "match extend "+alone+" 366d", 1, "more than 366 days")
	a.fails(ada.key, "match extend "+alone+" 5m --student ada", 1, "has no students")
	has(t, a.run(ada.key, "match extend "+alone+" 5m"), "lasts 20 minutes")
	has(t, a.run(ada.key, "match start --json "+alone), `"state":"open"`, `"closes_at":"2027-01-08T12:50:00Z"`)
	has(t, a.run(ada.key, "match close "+alone), "closed at")
	a.fails(ada.key, "match start "+alone, 1, "closed at 2027-01-08 12:30 UTC")
	a.fails(ada.key, "match extend "+alone+" 5m", 1, "closed at")
	a.run(ada.key, "match delete "+alone)
	a.fails(ada.key, "match show "+alone, 1, "there is no match "+alone)

	// An admin's action is logged before it is tried, so that none can take effect unlogged.
	lacks(t, a.Log(), `action="match `)
	a.fails(a.Admin, "match start "+code, 1, "has already started")
	has(t, a.Log(), `action="match start" subject=`+code, `action="match start failed" subject=`+code)
}

func TestABadMatchIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	if err := rig.Start(t, o).Store.Set(store.Timezone, "Europe/London"); err != nil {
		t.Fatal(err)
	}
	a := openArena(t, o)
	ada := a.player("ada")
	for _, c := range []struct {
		flags  string
		status int
		cause  string
	}{
		{"--opens 09:00", 1, "2027-01-05 09:00 GMT is in the past"},
		{"--opens 12:00 --closes 11:00", 1, "it does not open until"},
		{`--opens "2027-10-31 01:30"`, 2, "--opens: 2027-10-31 01:30 is ambiguous in Europe/London"},
		{`--closes "2027-03-28 01:30"`, 2, "--closes: 2027-03-28 01:30 does not exist"},
		{"--opens noon", 2, "is not a time"},
		{"--for 20", 2, "a number and a unit"},
		{"--wait --opens 12:00", 2, "choose one of --opens and --wait"},
		{"--for 1h --closes 12:00", 2, "choose one of --for and --closes"},
		{"--section A", 2, "--section goes with --class"},
		{"--student ada", 2, "--student goes with --class"},
		{"--class c --section A --student ada", 2, "choose one of --section and --student"},
		{`--class c --section A --section ""`, 2, "--section is empty"},
		{`--class ""`, 2, "--class is empty"},
		{"--size 7x7", 2, "--size"},
		{"--title " + strings.Repeat("a", rules.LongestTitle+1), 2, "at most 80 characters"},
		{"--board " + fourRows, 1, "only a teacher or an admin"},
	} {
		a.fails(ada.key, "match new "+c.flags, c.status, c.cause)
	}
	a.fails(a.Admin, "match new --board ab/ba", 1, "no legal move")
	a.fails(a.Admin, "match new --class nope", 1, "there is no class")
	a.fails(nil, "match new", 1, "only a stored player")
	a.fails(nil, "join 7KQ2M9", 1, "there is no match 7KQ2M9")
	a.fails(nil, "match show 7KQ2M9XD", 2, "one has 6 letters and digits")
	has(t, a.run(a.Admin, "match list --json"), "[]")

	for range rules.MostUnclosed {
		a.newMatch(ada.key, "")
	}
	a.fails(ada.key, "match new", 1, "you have 10 matches that have not closed")
	ada.say("challenge", "Error: you have 10 matches")
}

func TestWrongCodesAreSlowedAndRightOnesAreNot(t *testing.T) {
	a := sqliteArena(t)
	code := a.newMatch(a.Admin, "--board "+fourRows)
	guesser := a.connect()
	began := time.Now()
	for range 5 {
		guesser.say("join 7KQ2M9", "Error: there is no match 7KQ2M9")
	}
	if took := time.Since(began); took < 875*time.Millisecond {
		t.Errorf("five wrong codes took only %s", took)
	}
	guesser.say("join "+code, "Go! ")

	began = time.Now()
	a.fails(nil, "match show 7KQ2M9", 1, "there is no match")
	if took := time.Since(began); took < 500*time.Millisecond {
		t.Errorf("a command with a wrong code took only %s", took)
	}
}
