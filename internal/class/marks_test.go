package class_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// setMatch opens a match for cs102, and returns its code. Each has a new board,
// which "aa" clears in three moves, for marks of 25, 75 and 100.
func (s *school) setMatch(flags string) string {
	s.t.Helper()
	n := s.boards
	s.boards++
	first, middle, last := n%4, (n%4+1+n/4%3)%4, (n%4+1+(n/4+1)%3)%4
	row := string([]byte{"abcd"[first], "abcd"[middle], "abcd"[middle], "abcd"[last]})
	var made struct{ Match string }
	output := s.grace.run("match new --json --class cs102 --board " + row + "/" + row + "/" + row + " " + flags)
	must(s.t, json.Unmarshal([]byte(output), &made))
	return made.Match
}

// sit has a student enter a match, make some moves and leave. It returns their game.
func (s *school) sit(id, match string, moves int) string {
	s.t.Helper()
	p := s.seat(id)
	p.Do("join " + match)
	game := p.Game
	for range moves {
		p.Do("aa")
	}
	p.Exit()
	return game
}

// timed is a school whose matches keep a clock that the test moves.
func timed(t *testing.T, o store.Options) (*school, *database.Clock) {
	s := newSchool(t, o)
	return s, database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
}

// wantMarks compares each student's source and percentage, in the roster's order.
func (s *school) wantMarks(flags, want string) {
	s.t.Helper()
	var records []struct {
		Source  string
		Percent json.RawMessage
	}
	must(s.t, json.Unmarshal([]byte(s.grace.run("class marks cs102 --json "+flags)), &records))
	var got []string
	for _, r := range records {
		got = append(got, strings.TrimSuffix(r.Source+" "+string(r.Percent), " null"))
	}
	equal(s.t, strings.Join(got, ", "), want)
}

func TestWhichEntryCounts(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, clock := timed(t, o)
		lab := s.setMatch("--title 'Lab 1' --for 10m")
		s.sit("alovelace2", lab, 3)
		copied := s.sit("sosample", lab, 3)
		s.sit("sosample7", lab, 0)
		clock.Pass(time.Hour)
		s.grace.run("void "+copied, `"Lab 1" is now 0`)
		s.wantMarks("", "entry 100, absent, void 0, absent")

		clock.Pass(time.Hour)
		resit := s.setMatch("--title 'lab  1' --for 10m")
		for _, id := range []string{"alovelace2", "sosample"} {
			s.seat(id).Try("join "+resit, "already have an entry")
		}
		s.sit("sosample7", resit, 2)
		s.wantMarks("--absent zero", "entry 100, absent, void 0, absent")
		clock.Pass(time.Hour)
		s.wantMarks("--absent zero", "entry 100, absent 0, void 0, entry 75")

		second := s.setMatch("--title 'Lab 1' --for 10m --student alovelace2 --student sosample")
		s.sit("alovelace2", second, 1)
		s.sit("sosample", second, 2)
		s.wantMarks("", "entry 100, absent, void 0, entry 75")
		clock.Pass(time.Hour)

		// A new name, a new code and a late addition move nobody's marks.
		s.seat("sosample7").Try("name zed", "You are now zed")
		s.grace.run("class code cs102 --all")
		s.grace.feed("class import cs102 -", canvas+`"Aaron, Al",7005,00001,aaaron,Lab A,`)
		s.wantMarks("--absent zero", "entry 100, absent 0, entry 75, entry 75, absent")
	})
}

func TestSettingAMark(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, clock := timed(t, o)
		lab := s.setMatch("--title 'Lab 1' --for 10m")
		game := s.sit("alovelace2", lab, 2)
		s.grace.run("class mark cs102 znunez 'Lab 1' excused", "is now excused")
		clock.Pass(time.Hour)
		s.grace.run("class mark cs102 Augusta Lovelace lab 1 87,25%", "is now 87.25%, set by a teacher. It was 75%, from an entry.")
		s.wantMarks("--absent zero", "set 87.25, excused, absent 0, absent 0")
		clock.Pass(time.Minute)
		s.grace.run("void " + game)
		s.wantMarks("", "void 0, excused, absent, absent")
		clock.Pass(time.Minute)
		s.grace.run("class mark cs102 00123 Lab 1 40", "now 40%")
		s.grace.run("class mark cs102 00123 Lab 1 auto", "now 0%, for a void")
		s.grace.run("void --undo " + game)
		s.wantMarks("", "entry 75, excused, absent, absent")

		s.grace.refused("class mark cs102 Augusta Lovelace Lab 7 50", `no title "Lab 7"`, `"Lab 1"`)
		s.grace.refused("class mark cs102 Ada Byron Lab 1 50", `no student "Ada Byron"`)
		s.grace.refused("class mark cs102 00123 Lab 1 875", "from 0 to 100")
		s.grace.run("match delete --yes " + lab)
		s.wantMarks("", "absent, excused, absent, absent")
	})
}

func TestTheFileHasOneTitleAndNoEmptyCell(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, clock := timed(t, o)
		homework := s.setMatch("--title 'Quiz 1' --for 1d")
		clock.Pass(time.Minute)
		labA, labB := s.setMatch("--title 'Lab 1' --section 'lab a' --for 10m"), s.setMatch("--title 'Lab 1' --section 'Lab B' --for 2h")
		s.grace.run("match extend " + labA + " 2h --student znunez")
		s.sit("alovelace2", labA, 3)
		s.sit("znunez", labA, 2)
		s.sit("sosample", labB, 1)
		s.sit("sosample7", homework, 2)
		s.grace.refused("class marks cs102 --match "+labA, "has not closed")
		contains(t, s.grace.feed("class marks cs102", "").Stderr, labA, labB, "no marks yet")

		clock.Pass(time.Hour)
		first := s.grace.feed("class marks cs102 --absent zero", "")
		equal(t, first.Stdout, `Student,ID,SIS User ID,SIS Login ID,Section,Lab 1
"    Points Possible",,,,,100
"Lovelace, Augusta",7001,00123,alovelace2,Lab A,100%
`)
		contains(t, first.Stderr, `"Lab 1": 1 student in the file, and 3 left out`, `Other titles, for --title: "Quiz 1"`, labA, labB)

		clock.Pass(24 * time.Hour)
		equal(t, column(t, s.grace.run("class marks cs102"), "Quiz 1 (5501)"), "10 75%")
		equal(t, column(t, s.grace.run("class marks cs102 --match "+labA), "Lab 1"), "100 100% 75% 25%")
		equal(t, column(t, s.grace.run("class marks cs102 --title 'LAB 1' --absent zero"), "Lab 1"), "100 100% 75% 25% 0%")
		contains(t, s.grace.run("class marks cs102 --all"), "Section,Quiz 1 (5501),Lab 1\n", "sosample,Lab B,,25%\n", "sosample7,Lab B,75%,\n")
		s.grace.refused("class marks cs102 --title Lab", `its titles are "Quiz 1", "Lab 1"`)
		s.grace.refused("class marks cs102 --absent 0", "only zero")
		s.alan.feed("class import cs101 -", "Somebody\n")
		s.alan.refused("class marks cs101 --match "+labA, "no match")
	})
}

func TestPointsAreAskedForOnce(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		const moodle = "First name,Last name,ID number\nAda,Example,007\n"
		s.alan.feed("class import cs101 -", moodle)
		s.alan.run("match new --class cs101 --title Lab")
		s.alan.run("class mark cs101 007 Lab 87.5")
		s.alan.refused("class marks cs101 --title Lab", "--points N")
		s.alan.refused("class marks cs101 --title Lab --points 0", "not a number of points")
		s.alan.run("class marks cs101 --json", `"percent":87.5,"source":"set"`)
		equal(t, column(t, s.alan.run("class marks cs101 --title Lab --points 20"), "Lab"), "17.5")
		s.alan.feed("class import cs101 -", moodle)
		equal(t, column(t, s.alan.run("class marks cs101 --all"), "Lab"), "17.5")
	})
}

func TestRemovingAStudentWithMarksTakesAYes(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, clock := timed(t, o)
		lab := s.setMatch("--title 'Lab 1' --for 10m")
		s.sit("alovelace2", lab, 2)
		s.grace.refused("class remove cs102 alovelace2", "time has not ended", "--yes")
		clock.Pass(time.Hour)
		s.grace.run("class mark cs102 znunez Lab 1 50")
		s.grace.refusedWith("class remove cs102 znunez", "yes\n", "Lab 1: 50%", "--yes")
		for _, answer := range [][2]string{{"no", "nobody was removed"}, {"yes", "no longer in cs102"}} {
			s.wantMarks("", "entry 75, set 50, absent, absent")
			asking := s.grace.conn.Start("class remove cs102 alovelace2")
			asking.WaitFor("(yes/no)")
			contains(t, asking.Screen(), "Lab 1: 75%")
			asking.Send(answer[0] + "\r")
			asking.Expect(answer[1]) // an error can overtake the echo, and so wrap on the screen
		}
		s.grace.run("class remove cs102 sosample")
		s.wantMarks("", "set 50, absent")
		s.grace.run("class remove cs102 znunez --yes")
		s.wantMarks("", "absent")
	})
}

func TestPatternsSpareClasses(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s, clock := timed(t, o)
		lab := s.setMatch("--for 10m")
		s.sit("alovelace2", lab, 3)
		s.grace.run("void " + s.sit("znunez", lab, 3))
		clock.Pass(time.Hour)
		s.boss.refused("void '*-*-*' --since today --yes", "no player matches", "Left out 4 players")
		guest := rig.Join(t, s.Addr)
		before, during, spam := guest.Finish(), guest.Finish(), guest.Finish()
		s.boss.run("void " + before)
		s.boss.run("void '*-*-*' --since today --yes", "matches 1 player", "Left out 4 players", "Marked 2 games")
		s.wantMarks("", "entry 100, void 0, absent, absent")
		s.boss.run("void " + during)
		s.boss.run("void '*-*-*' --undo --yes", "Marked 1 game")
		voids := s.boss.run("games --csv --mode ladder")
		equal(t, column(t, voids, "game")+" "+column(t, voids, "void"), spam+" "+during+" "+before+" false true true")
		s.boss.run("player delete '*' --yes", "Left out 6 players")
		s.wantMarks("", "entry 100, void 0, absent, absent")
	})
}

func TestDeletingAClassEndsItsMatches(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		match := s.setMatch("")
		s.sit("alovelace2", match, 1)
		s.grace.run("class delete cs102 --yes")
		s.boss.refused("match show " + match)
		equal(t, column(t, s.boss.run("games --csv"), "state"), "abandoned")
		rig.Join(t, s.Addr).Try("join "+match, "Error")
		s.boss.run("verify", "No faults")
	})
}
