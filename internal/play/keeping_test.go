package play_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestALoginFromAStaleSeatRemovesNobody(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		far, third := s.another(), s.join()
		third.Do("name third")
		for name, earn := range map[string]func(guest, code string){
			"signed in": func(_, code string) { far.join().Try("login "+code, "Signed in") },
			"renamed":   func(guest, _ string) { far.admin("player rename " + guest + " dora") },
			"recovered": func(guest, _ string) { far.admin("player code " + guest) },
			"carol": func(_, code string) {
				seat := far.join()
				seat.Do("login " + code)
				seat.Try("name carol", "You are now carol.")
			},
		} {
			stale := s.join()
			stale.Move()
			game := stale.Game
			earn(nameOf(stale), stale.Code())
			stale.Send("login " + third.Code() + "\n")
			// A new code also ends the guest's sessions, which can come first.
			stale.Until("the login", func() bool {
				_, answer, signedIn := strings.Cut(stale.Transcript(), "Signed in as third.")
				return signedIn && strings.Contains(answer, "--> ") || name == "recovered" && stale.Ended()
			})
			lacks(t, stale.Transcript(), "now yours")
			if strings.Contains(s.admin("log "+game), `"player":"third"`) {
				t.Errorf("the %s guest was merged away", name)
			}
			if name == "carol" {
				s.join().Try("login "+stale.Code(), "Signed in as carol.")
			}
		}
	})
}

func TestADailySeenAsAGuestIsPracticeForThePlayer(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada, seat := s.join(), s.join()
		ada.Do("name ada")
		seat.Try("daily", "It counts for this guest only")
		seat.Finish()
		seat.Do("daily 6x8") // only looked at
		seat.Try("login "+ada.Code(), "The daily that you opened as a guest does not count for ada.")
		for _, size := range []string{"6x8", "8x10"} {
			seat.Try("daily "+size, "it is practice and does not count")
			seat.Finish()
		}
		equal(t, "rows on the dailies' tables", len(s.rows("top --daily")), 0)
		seat.Try("daily 10x12", "your first game counts")
	})
}

func TestADailyCountsAsItStoodWhenItsDayEnded(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.SetClock("2027-01-05T23:57:30Z")
		key := rig.Key(t, "ada")
		ada, idle := s.join(key...), s.join()
		ada.Try("daily", "The day ends within 3 minutes")
		idle.Do("daily")
		ada.Move()
		inTime := 80 - ada.Board.Count()

		s.SetClock("2027-01-06T00:01:00Z")
		contains(t, ada.Move(), fmt.Sprintf("it counts with the %d that you had then", inTime))
		ada.Exit()
		s.join(key...).Finish()
		contains(t, idle.Move(), "ended before your first move")
		idle.Finish()
		rows := s.rows("top --daily --date 2027-01-05")
		equal(t, "rows", len(rows), 1)
		equal(t, "the score that counts", rows[0].Cleared, inTime)
		contains(t, s.admin("verify"), "No faults")
	})
}

func TestNobodyCanPassForAnotherPlayerOrForStaff(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		for _, name := range []string{"ada", "Ian", "Lila", "Ilia", "Борис", "李明", "Σοφία", "cs102-01", "cs102-02"} {
			s.join().Try("name "+name, "You are now "+name)
		}
		p := s.join()
		for _, name := range []string{"аda", "АDA", "lan", "cs1O2-01"} {
			p.Try("name "+name, "looks too like a name in use")
		}
		for _, name := range []string{"admin", "root", "TA", "instructor", "System", "аdmin"} {
			p.Try("name "+name, "reserved for staff")
			lacks(t, s.run("whoami", rig.Key(t, name)...), "Name: "+name+"\n")
		}
		lacks(t, s.run("whoami", rig.Key(t, "аda")...), "аda")

		p.Do("name helper")
		contains(t, s.admin("player rename helper TA"), "helper is now TA.")
		contains(t, s.admin("whoami"), "Name: boss")
		s.join().Try("name boss", "the name boss is taken")
	})
}

func TestTheRightPasswordGetsInPastGuessers(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := server{rig.Start(t, o), t, o}
	s.join(rig.Key(t, "ada")...).Do("password", "ada's word", "ada's word")
	for range 3 {
		s.join().Send(strings.Repeat("login ada\nguess\n", 30))
	}
	rig.Eventually(t, "the guesses to be spaced out", func() bool { return strings.Count(s.Log(), "wrong password") >= 6 })
	s.join().Try("login ada\nada's word", "Signed in as ada")
}

func TestOneConnectionMakesOnlySoManyPlayers(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		conn := client.Dial(t, s.Addr)
		made := 0
		for range 2 {
			made += strings.Count(conn.Run("plain", client.Stdin(strings.Repeat("board aaa/bbb\naa\nlogout\n", 60))).Stdout, "Sign-in code: ")
		}
		equal(t, "players made", made, 100)
		contains(t, conn.Run("plain", client.Stdin("name ada\n")).Stdout, "has made 100 new players")
		s.join().Try("name ada", "You are now ada.")
	})
}

func TestARenameIsLoggedWithBothNames(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		p := s.join()
		was, long := nameOf(p), "Hubert.Wolfeschlegelstein"
		p.Try("name "+long, "You are now "+long)
		contains(t, s.Log(), "player="+long+" was="+was)
	})
}
