package play_test

import (
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// wantForm waits, since a game enters form only when its par is ready.
func (s server) wantForm(form string) {
	s.t.Helper()
	rig.Eventually(s.t, "ada to have a form of "+form, func() bool {
		return strings.Contains(s.admin("top --by form --size 6x8 --json --player ada"), `"form":`+form+`,`)
	})
}

// inForm gives a player five games at par.
func (s server) inForm(p *rig.Player) {
	s.t.Helper()
	s.Deal(rig.Scoring(24))
	p.Do("r")
	p.Finish()
	for range 4 {
		s.score(p, 24)
	}
}

func TestAnUnplayedBoardWaitsForItsPlayer(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		ada := s.join(key...)
		ada.Finish()
		kept := ada.Board
		for _, away := range [][]string{{"size 8x10"}, {"size 6x8", "size 8x10"}, {"board aaab/bbba", "ladder"}} {
			for _, line := range away {
				ada.Do(line)
			}
			equal(t, "the board after "+away[0], ada.Board, kept)
		}
		second := s.another().join(key...)
		equal(t, "the board on another server", second.Board, kept)

		// Having seen how it goes, she cannot start it again in the other seat.
		ada.Finish()
		second.Move()
		second.Want("Error: that was not played, since your next board at this size has changed", "cleared 0 of 80")
		if second.Board == kept {
			t.Fatal("the board that was played is offered again")
		}
		lacks(t, second.Move(), "Error: ")
	})
}

func TestOnePassIsFree(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		ada := s.join(key...)
		s.inForm(ada)
		s.wantForm("100.0")
		tables := s.admin("top") + s.admin("games")

		ada.Do("size 6x8")
		first := ada.Board
		ada.Try("r", "That pass was free. Another before you play counts as 0 in your form.")
		if ada.Board == first {
			t.Fatal("r kept the board")
		}
		s.wantForm("100.0")
		ada.Exit()
		ada = s.join(key...)
		ada.Want("You have had your free pass")
		ada.Try("r", "That pass counts as 0 in your form.")
		s.wantForm("83.3")
		equal(t, "the other tables", s.admin("top")+s.admin("games"), tables)
		ada.Try("top form", "by form", "83.3%")
		ada.Try("top form week", "Error: form is always of the last 10 ladder games")
	})
}

func TestAnAbandonedGameCountsAndAGuestsDoesNot(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		s.inForm(ada)
		ada.Do("code")
		s.Deal(roomy)
		ada.Do("size 6x8")
		ada.Do("fa")
		contains(t, s.admin("games --json --limit 1"), `"state":"playing"`, `"par":null`)
		ada.Do("r")
		s.wantForm("85.4") // five at par, and 6 of 48

		s.Deal(rig.Scoring(40))
		guest := s.join()
		guest.Finish()
		guest.Try("login "+ada.Code(), "are now yours")
		rig.Eventually(t, "the guest's par", func() bool { return strings.Contains(s.admin("top --size 6x8 --json"), `"form":85.4,"par":40`) })
		contains(t, s.admin("verify"), "No faults")
	})
}

func TestScriptsGetFormParAndTempo(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.Deal(roomy)
		ada := s.join(rig.Key(t, "ada")...)
		// The moves take about 5 s, 1 s and 2 s.
		for _, at := range []string{"05", "06", "08"} {
			s.SetClock("2027-01-05T10:00:" + at + "Z")
			ada.Do("fa")
		}
		ada.Do("r")
		rig.Eventually(t, "its par", func() bool { return strings.Contains(s.admin("games --json"), `"par":48,"void":false,"counted":false`) })
		lines := strings.Split(s.admin("games --csv"), "\n")
		contains(t, lines[0], "finished_at,par,void,counted,first_move_ms,median_move_ms")
		fields := strings.Split(lines[1], ",")
		if first, median := fields[len(fields)-2], fields[len(fields)-1]; first[:2] != "49" || median != "2000" {
			t.Errorf("the first move took %s ms, and the median %s", first, median)
		}

		ada.Finish()
		contains(t, s.admin("top --by total --json"), `"form":null`)
		contains(t, s.admin("top --by form"), "It takes 5 ladder games at one size")
		contains(t, s.admin("top --by Form --csv"), "games,total_cleared,form,par\n")
		for _, flags := range []string{"--daily", "--since today"} {
			equal(t, "the status with "+flags, client.Run(t, s.Addr, "top --by form "+flags).Status, 2)
		}
	})
}

func TestUndoHasAPriceInFormAlone(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		// wobble undoes a move so many times, and returns all that was said.
		wobble := func(times int, back string) (said string) {
			s.Deal(roomy)
			ada.Do("size 6x8")
			ada.Do("fa")
			for range times {
				said += ada.Do("u") + ada.Do(back)
			}
			ada.Finish()
			return said + ada.Said
		}
		lacks(t, wobble(3, "fa"), "form", "Form") // she has none yet
		for range 4 {
			s.score(ada, 24)
		}
		ada.Want("Form 100.0%: rank 1.")
		lacks(t, wobble(6, "redo"), "cost")
		said := wobble(9, "fa")
		equal(t, "warnings", strings.Count(said, "That was undo 3."), 1)
		ada.Want("Cleared 48. Best possible: 48\n3 of 3 stars.", "Form 98.2%, down 1.8", "In form, 9 undos cost this game 6 squares.")
		lacks(t, wobble(3, "fa"), "cost")
		equal(t, "her best score", s.rows("top --size 6x8")[0].Cleared, 48)
		contains(t, s.admin("verify"), "No faults")

		s.exec(`UPDATE games SET redos = 9 WHERE undos = 9`)
		result := client.Run(t, s.Addr, "verify", s.Admin...)
		contains(t, result.Stdout+result.Stderr, "9 undos, 9 redos", "9 undos, 0 redos")
	})
}

// exec changes the database behind the server's back.
func (s server) exec(statement string) {
	s.t.Helper()
	database.Exec(s.t, database.Connect(s.t, s.options), statement)
}
