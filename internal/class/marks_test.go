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

// threeMoves is a board that "aa" clears in three moves: 3 squares, 6 more, and the last 3.
const threeMoves = "abbc/abbc/abbc"

// setMatch opens a match for cs102, and returns its code.
func (s *school) setMatch(flags string) string {
	s.t.Helper()
	var made struct{ Match string }
	output := s.grace.run("match new --json --class cs102 --board " + threeMoves + " " + flags)
	if err := json.Unmarshal([]byte(output), &made); err != nil {
		s.t.Fatal(err)
	}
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

func TestMarks(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		s := newSchool(t, o)
		clock := database.StopClock(t, o, time.Date(2027, 1, 5, 10, 0, 0, 0, time.UTC))
		labA, labB := s.setMatch("--title 'Lab 1' --section 'lab a' --for 10m"), s.setMatch("--title 'Lab 1' --section 'Lab B' --for 10m")
		s.sit("alovelace2", labA, 3)
		s.sit("znunez", labA, 2)
		suspicious := s.sit("sosample", labB, 3)
		s.grace.refused("class marks cs102 --match "+labA, "has not closed")
		contains(t, s.grace.feed("class marks cs102", "").Stderr, labA, labB, "no marks yet")
		clock.Pass(time.Hour)
		s.grace.run("void " + suspicious)

		// A new name, a new code and a late addition move nobody's marks.
		s.seat("znunez").Try("name zed", "You are now zed")
		s.students = codes(t, s.grace.run("class code cs102 --all"))
		s.grace.feed("class import cs102 -", strings.Replace(canvas, `"Lovelace`, `"Aaron, Al",7005,00001,aaaron,Lab A,`+"\n"+`"Lovelace`, 1))
		resit, untitled := s.setMatch("--title 'Lab 1' --for 10m"), s.setMatch("--for 10m")
		s.sit("alovelace2", resit, 1)
		s.sit("sosample7", untitled, 0)
		clock.Pass(time.Hour)

		equal(t, s.grace.run("class marks cs102"), `Student,ID,SIS User ID,SIS Login ID,Section,Lab 1,`+untitled+`
"    Points Possible",,,,,100,100
"Lovelace, Augusta",7001,00123,alovelace2,Lab A,25,
"Núñez-Sample, Zoë",7002,00124,znunez,Lab A,75,
"O'Sample, Samwise",7003,00125,sosample,Lab B,0,
"O'Sample, Samwise",7004,00126,sosample7,Lab B,,0
"Aaron, Al",7005,00001,aaaron,Lab A,,
`)
		equal(t, column(t, s.grace.run("class marks cs102 --match "+labA), "Lab 1"), "100 100 75   ")
		contains(t, s.grace.run("class marks cs102 --json --match "+labA),
			`"title":"Lab 1","percent":75}`, `"real_name":"Aaron, Al","section":"Lab A","id":"aaaron","title":"Lab 1","percent":null}`)
		s.alan.feed("class import cs101 -", "Somebody\n")
		s.alan.refused("class marks cs101 --match "+labA, "no match")
	})
}

func TestTitleThatCanvasDrops(t *testing.T) {
	t.Parallel()
	s := newSchool(t, database.SQLite(t))
	s.grace.run("match close " + s.setMatch("--title 'Final score, week 3'"))
	contains(t, s.grace.feed("class marks cs102", "").Stderr, `Canvas ignores a column headed "Final score, week 3"`)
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
