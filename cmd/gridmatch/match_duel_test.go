package main

import (
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func askFor(session *client.Session, line, text string) {
	session.Send(line + "\n")
	session.Expect(text)
}

// latestMatch returns the code of the newest match.
func (s site) latestMatch() string {
	return strings.Split(s.host("match", "list", "--csv"), "\n")[1][:6]
}

func TestTwoServersPairADuelAndItsRematch(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		one, other := s.serve(), s.serve()
		clock := database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
		ada, bob := rig.Join(t, one.Addr, as("ada")...).Session, rig.Join(t, other.Addr, as("bob")...).Session
		askFor(ada, "duel", "is looking for an opponent")
		code := s.latestMatch()
		askFor(bob, "matches", code)
		clock.Pass(rules.DuelSearch - time.Millisecond)
		askFor(bob, "duel", "Duel "+code)
		ada.Expect("bob has joined.")
		race := func() {
			clock.Pass(rules.DuelCountdown)
			for _, racer := range []*client.Session{ada, bob} {
				racer.Expect("Go! ")
			}
		}
		race()
		askFor(ada, "leave", "Your score stands")
		askFor(bob, "leave", "Your score stands")
		if results := s.host("match", "show", code); strings.Contains(results, "computer") || !strings.Contains(results, "closed at") {
			t.Errorf("the results are:\n%s", results)
		}

		askFor(bob, "rematch", "when your opponent types rematch too")
		askFor(ada, "rematch", "starts in 3 seconds")
		race()

		// Ada's server dies, and Bob is not kept until the time limit.
		askFor(bob, "leave", "Your score stands")
		one.Crash()
		code = s.latestMatch()
		db := database.Connect(t, o)
		rig.Eventually(t, "Ada to be missed", func() (gone bool) {
			must(t, db.QueryRow(`SELECT EXISTS (SELECT 1 FROM entries e JOIN games g ON g.id = e.game WHERE g.state = 'playing' AND gone_at IS NOT NULL)`).Scan(&gone))
			return gone
		})
		clock.Pass(rules.GoneAfter)
		bob.Expect("Duel " + code + ", on 8x10, closed at")
		contains(t, s.host("verify"), "No faults")
	})
}

func TestADuelWithTheComputerSurvivesSIGKILL(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSite(t, o)
		server := s.serve()
		clock := database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
		askFor(rig.Join(t, server.Addr, as("ada")...).Session, "duel 5", "You play the computer (level 5).")
		code := s.latestMatch()
		server.Crash() // in the countdown
		clock.Pass(rules.DuelCountdown)
		server = s.serve()
		joinMatch(t, server.Addr, "ada", code, "Go! ")
		server.Crash() // at the board
		clock.Pass(10 * time.Second)
		contains(t, s.host("match", "show", code, "--csv"), "1,computer (level 5),playing,")
		clock.Pass(time.Minute)
		askFor(joinMatch(t, s.serve().Addr, "ada", code, "Scores: "), "leave", "computer (level 5) won, with 80")
		contains(t, s.host("verify"), "No faults")
	})
}
