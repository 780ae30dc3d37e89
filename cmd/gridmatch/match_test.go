package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// On this board, da clears 3 each time, and the fourth finishes the game.
const matchBoard = "aaa/bbb/ccc/ddd"

func matchCode(t *testing.T, made string) string {
	t.Helper()
	var m struct{ Match string }
	must(t, json.Unmarshal([]byte(made), &m))
	return m.Match
}

// joinMatch runs the command that a match's owner passes on, and reads up to a text.
func joinMatch(t *testing.T, addr, name, code, text string) *client.Session {
	t.Helper()
	session := client.Dial(t, addr, as(name)...).Start("join "+code, client.NoPty())
	session.Expect(text)
	return session
}

func clearRows(session *client.Session, scores ...string) {
	for _, score := range scores {
		session.Send("da\n")
		session.Expect("cleared " + score + " of 12")
	}
}

func TestAMatchSurvivesSIGKILLAtEveryStage(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		server := s.serve()
		clock := database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
		crash := func() {
			server.Crash()
			server = s.serve()
		}
		code := matchCode(t, s.host("match", "new", "--wait", "--for", "10m", "--board", matchBoard, "--json"))

		joinMatch(t, server.Addr, "ada", code, "is waiting to be started")
		crash() // in the lobby
		rig.Join(t, server.Addr, as("ada")...).Want("type join " + code)
		ada := joinMatch(t, server.Addr, "ada", code, "is waiting to be started")
		s.host("match", "start", code)
		ada.Expect("starts in 5 seconds")
		crash() // in the countdown
		ada = joinMatch(t, server.Addr, "ada", code, "starts in 5 seconds")
		clock.Pass(rules.Countdown)
		ada.Expect("Go! ")
		clearRows(ada, "3", "6")
		joinMatch(t, server.Addr, "bob", code, "Go! ")
		crash() // in play, with one entry that has no move yet
		clearRows(joinMatch(t, server.Addr, "ada", code, "cleared 6 of 12"), "9")
		bob := joinMatch(t, server.Addr, "bob", code, "cleared 0 of 12")
		clearRows(bob, "3")

		// The close comes with no server running.
		server.Crash()
		clock.Pass(time.Hour)
		if games := s.host("games", "--csv"); strings.Count(games, ",match,4x3,abandoned,") != 2 {
			t.Errorf("the games are:\n%s", games)
		}
		results := s.host("match", "show", code, "--csv")
		contains(t, results, "\n1,ada,unfinished,9,12,75,", "\n2,bob,unfinished,3,12,25,")
		contains(t, s.host("verify"), "No faults")
		if again := client.Run(t, s.serve().Addr, "match show --csv "+code).Stdout; again != results {
			t.Errorf("the results changed from\n%s to\n%s", results, again)
		}
	})
}

func TestTwoServersRunOneMatch(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		one, other := s.serve(), s.serve()
		clock := database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
		code := matchCode(t, client.Run(t, one.Addr, "match new --wait --for 10m --json --board "+matchBoard, as("boss")...).Stdout)
		ada := joinMatch(t, one.Addr, "ada", code, "is waiting to be started")
		bob := joinMatch(t, other.Addr, "bob", code, "is waiting to be started")
		ada.Expect("bob has joined.")
		s.host("match", "start", code)
		clock.Pass(rules.Countdown)
		ada.Expect("Go! ")
		bob.Expect("Go! ")
		clearRows(ada, "3", "6", "9", "12")
		bob.Expect("ada has finished")
		clearRows(bob, "3")

		// One server is killed as the other closes the match.
		clock.Pass(10 * time.Minute)
		one.Crash()
		bob.Expect("ada won, with 12")
		show := "match show --json " + code
		results := client.Run(t, other.Addr, show).Stdout
		contains(t, results, `"rank":2,"player":"bob","status":"unfinished","cleared":3`)
		if again := client.Run(t, s.serve().Addr, show).Stdout; again != results {
			t.Errorf("one server has\n%s and another\n%s", results, again)
		}
		contains(t, s.host("verify"), "No faults")
	})
}

func TestExtraTimeHoldsAcrossServersAndWithNoneRunning(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		one, other := s.serve(), s.serve()
		clock := database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
		s.host("class", "new", "cs101")
		slips := client.Run(t, one.Addr, "class import cs101 -", append(as("boss"), client.Stdin("ID,Name\ns1,Ada Lovelace\ns2,Bob Sample\n"))...).Stdout
		code := matchCode(t, s.host("match", "new", "--class", "cs101", "--for", "10m", "--board", matchBoard, "--json"))
		sit := func(addr string, row int, text string) *client.Session {
			session := client.Dial(t, addr).Start("join "+code, client.NoPty())
			session.Send("login " + strings.Split(strings.Split(slips, "\n")[row], ",")[1] + "\n")
			session.Expect(text)
			return session
		}
		ada, bob := sit(one.Addr, 1, "Go! "), sit(other.Addr, 2, "Go! ")
		client.Run(t, other.Addr, "match extend "+code+" 5m --student s1", as("boss")...)
		clearRows(bob, "3")
		clock.Pass(11 * time.Minute)
		clearRows(ada, "3")
		one.Crash()
		other.Crash()

		contains(t, s.host("match", "list", "--csv"), ",open,")
		contains(t, s.host("match", "show", code, "--csv"), ",unfinished,3,", ",playing,3,")
		contains(t, s.host("verify"), "No faults")
		again := s.serve()
		clearRows(sit(again.Addr, 1, "open until 2027-01-05 10:15"), "6")
		again.Crash()
		clock.Pass(time.Hour)
		contains(t, s.host("match", "show", code, "--csv"), ",unfinished,6,", ",unfinished,3,")
		contains(t, s.host("verify"), "No faults")
	})
}

// playMatchFixture leaves a row of every kind in the tables of matches.
func playMatchFixture(t *testing.T, s *rig.Server) {
	t.Helper()
	admin := func(command string) string {
		result := client.Run(t, s.Addr, command, s.Admin...)
		if result.Status != 0 {
			t.Fatal(result)
		}
		return result.Stdout
	}
	closed := matchCode(t, admin("match new --json --title 'Week 1' --board "+matchBoard))
	clearRows(joinMatch(t, s.Addr, "racer-one", closed, "Go! "), "3", "6", "9", "12")
	clearRows(joinMatch(t, s.Addr, "racer-two", closed, "Go! "), "3")
	admin("match close " + closed)
	joinMatch(t, s.Addr, "racer-one", matchCode(t, admin("match new --json --wait")), "is waiting to be started")
}

func TestMatchesMoveToPostgreSQLWhole(t *testing.T) {
	t.Parallel()
	from, to := site{database.BareSQLite(t), t}, site{database.BarePostgres(t), t}
	server := rig.Start(t, from.Options)
	playMatchFixture(t, server)
	server.Stop()
	report := func(s site) string {
		matches := s.host("match", "list", "--csv")
		closed := strings.Split(matches, "\n")[2][:6]
		return matches + s.host("match", "show", closed, "--csv")
	}
	before := report(from)
	contains(t, before, ",waiting,", ",Week 1,4x3,closed,", "1,racer-one,finished,12,", "2,racer-two,unfinished,3,")
	contains(t, from.host("migrate", "--to", to.URL), "No faults")
	if after := report(to); after != before {
		t.Errorf("the matches were\n%s and are\n%s", before, after)
	}
}
