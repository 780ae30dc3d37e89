package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// The students to whom something happens. The others are pupil1 to pupil33.
const (
	excused   = "aexample2"
	extraTime = "znunezsample"
	resitter  = "sosample"
	robbed    = "sosample7"
	inBoth    = "pupil34"
	cheat     = "pupil35"
	renamed   = "pupil36"
	dropout   = "pupil1"
)

// A classTerm is docs/teaching.md followed from end to end, by 40 students in two sections.
type classTerm struct {
	*lesson
	addr     string
	clock    *database.Clock
	codes    map[string]string
	sections map[string][]string
	// earned is each student's mark in the latest column, worked out from the board that they were shown.
	earned map[string]string
	column string
}

func newTerm(t *testing.T, o store.Options) *classTerm {
	server := newSite(t, o).serve("--members-only", "--public-address", "lab.example.org")
	term := &classTerm{
		lesson: newLesson(t, server.Addr), addr: server.Addr, clock: database.StopClock(t, o, time.Now()), codes: map[string]string{},
		sections: map[string][]string{"A": {extraTime}, "B": {robbed, inBoth}}, earned: map[string]string{}, column: "Lab 1 (5501)",
	}
	roster := strings.Replace(string(read(t, rosters, "canvas.csv")), "Quiz 1", "Lab 1", 1)
	for i := 1; i <= 36; i++ {
		id, section := fmt.Sprint("pupil", i), "A"
		if i <= 18 {
			section = "B"
		}
		term.sections[section] = append(term.sections[section], id)
		if id == inBoth {
			section = "A and Lab B"
		}
		roster += fmt.Sprintf("\"Pupil, No. %d\",%d,,%s,Lab %s,,\n", i, 8000+i, id, section)
	}
	write(t, []byte(roster), term.dir, "roster.csv")
	roster = regexp.MustCompile(`.*,`+dropout+`,.*\n`).ReplaceAllString(strings.Replace(roster, renamed, "pmarried", 1), "")
	write(t, []byte(roster+"\"Late, Lee\",9000,,llate,Lab B,,\n"), term.dir, "roster-week2.csv")
	return term
}

var slip = regexp.MustCompile(`(?s)<section>.*?<h2><bdi>(.*?)</bdi>.*?<bdi>([^<]*)</bdi></p>.*?login ([\w-]+)`)

// handOut gives each slip to the student whom it names, and returns how many there were.
func (t *classTerm) handOut(file string) int {
	ids := map[string]string{"Example, Ada": excused, "Núñez-Sample, Zoë": extraTime, "Late, Lee": "llate"}
	slips := slip.FindAllStringSubmatch(string(read(t.t, t.dir, file)), -1)
	for _, s := range slips {
		id := ids[s[1]] + s[2]
		if number, numbered := strings.CutPrefix(s[1], "Pupil, No. "); numbered {
			id = "pupil" + number
		}
		t.codes[id] = s[3]
	}
	return len(slips)
}

var joinCode = regexp.MustCompile(`join (\w{6})`)

// arrive has students sign in, and join the match that they are told of.
func (t *classTerm) arrive(match string, ids ...string) map[string]*rig.Player {
	room := map[string]*rig.Player{}
	for _, id := range ids {
		room[id] = signIn(t.t, t.addr, t.codes[id])
		room[id].Want("join " + match)
		room[id].Send("join " + match + "\n")
	}
	return room
}

// play makes some moves on a board of 80 squares that can be cleared.
func (t *classTerm) play(id string, p *rig.Player, moves int) {
	for !strings.Contains(p.Said, ", match, 8x10") {
		p.Read("--> ")
	}
	for range moves {
		before := p.Board
		for p.Move(); p.Board == before; { // news comes with a prompt of its own
			p.Read("--> ")
		}
	}
	tenths := ((80-p.Board.Count())*1000 + 40) / 80
	t.earned[id] = strings.TrimSuffix(fmt.Sprintf("%d.%d", tenths/10, tenths%10), ".0") + "%"
}

// uploaded checks that a file has exactly the marks that have been earned.
func (t *classTerm) uploaded(file string, students int) {
	t.t.Helper()
	contains(t.t, string(read(t.t, t.dir, file)), "Student,ID,SIS User ID,SIS Login ID,Section,"+t.column+"\n")
	got := map[string]string{}
	for _, row := range t.rows(file)[1:] {
		got[row[3]] = row[5]
	}
	if fmt.Sprint(got) != fmt.Sprint(t.earned) || len(got) != students {
		t.t.Fatalf("%s has %d marks:\n%v\nwant %d:\n%v", file, len(got), got, students, t.earned)
	}
}

func TestATermByTheTeachingPage(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		term := newTerm(t, o)
		term.run("class new")
		term.run("class import", "40 added")
		if term.handOut("slips.html") != 40 {
			t.Fatalf("the slips are for %v", term.codes)
		}
		term.labA()
		term.labB()
		term.putRight()
		term.changes()
		term.homework()
		term.end()
		if len(term.commands) > 0 {
			t.Errorf("never run: %q", term.commands)
		}
	})
}

func (t *classTerm) labA() {
	match := joinCode.FindStringSubmatch(t.run("match new"))[1]
	t.real["7KQ2M9"] = match
	t.run("match extend")
	room := t.arrive(match, t.sections["A"]...)
	projector := client.Exec(t.t, t.next("match watch"))
	projector.WaitMatch(`\w+-\w+-\d+`)
	rig.Eventually(t.t, "the roll call", func() bool { return strings.Count(t.again("match show 7KQ2M9 --csv"), ",waiting,") == len(room) })
	t.run("match start")
	t.clock.Pass(time.Minute)
	for i, id := range t.sections["A"] {
		t.play(id, room[id], 1+i%3)
	}
	t.real["4QH7T2ZX"] = room[cheat].Game
	t.run("announce", "19 sessions")
	room[cheat].Expect("Announcement: Five minutes left")
	t.run("match show", "Pupil, No. 35", "absent", room[cheat].Game)
	if strings.Contains(projector.Transcript(), "Pupil") {
		t.t.Error("the projector showed real names to the room")
	}

	t.clock.Pass(16 * time.Minute)
	t.play(extraTime, room[extraTime], 1)
	late := t.earned[extraTime]
	delete(t.earned, extraTime)
	t.run("class marks", "18 students in the file, and 22 left out")
	t.uploaded("marks.csv", 18)
	t.clock.Pass(time.Hour)
	t.earned[extraTime] = late
}

func (t *classTerm) labB() {
	match := joinCode.FindStringSubmatch(t.again(`'match new --class cs102 --section "Lab B" --title "Lab 1" --size 8x10 --for 15m'`))[1]
	for i, id := range t.sections["B"] {
		if id == inBoth {
			signIn(t.t, t.addr, t.codes[id]).Try("join "+match, "already have an entry")
			continue
		}
		t.play(id, t.arrive(match, id)[id], 1+i%3)
	}
	t.clock.Pass(time.Hour)
	t.again("class marks cs102 > marks.csv")
	t.uploaded("marks.csv", 38)
}

func (t *classTerm) putRight() {
	t.run("replay", "move ")
	t.run("void", `"Lab 1" is now 0`)
	t.run("class mark", "is now excused")
	t.earned[cheat], t.earned[excused] = "0%", "EX"
	t.clock.Pass(time.Hour)
	resit := joinCode.FindStringSubmatch(t.run("--student"))[1]
	signIn(t.t, t.addr, t.codes[cheat]).Try("join "+resit, "only for the students")
	t.play(resitter, t.arrive(resit, resitter)[resitter], 2)
	t.clock.Pass(49 * time.Hour)
	t.run("--absent zero")
	t.uploaded("marks.csv", 40)
	t.run("--all", "for reading")
	t.uploaded("term.csv", 40)
}

func (t *classTerm) changes() {
	t.run("class show", "Núñez-Sample, Zoë", "never")
	thief := signIn(t.t, t.addr, t.codes[robbed])
	thief.Move()
	fresh := strings.Split(strings.Split(t.run("class code", robbed), "\n")[1], ",")[1]
	thief.Expect("has ended this session")
	signIn(t.t, t.addr, fresh)

	t.run("class import", "1 added, 1 updated, 38 unchanged", "had the id "+renamed, "No longer in the file")
	signIn(t.t, t.addr, t.codes[renamed])
	late := t.handOut("slips-week2.html")
	t.run("--all")
	if all := t.handOut("slips-again.html"); late != 1 || all != 41 {
		t.t.Errorf("%d late slips, and then %d", late, all)
	}
	t.real["sosample --yes"] = dropout + " --yes"
	t.run("class remove", "Pupil, No. 1 ")
	t.earned["pmarried"] = t.earned[renamed]
	delete(t.earned, renamed)
	delete(t.earned, dropout)
	t.again("class marks cs102 --absent zero > marks.csv")
	t.uploaded("marks.csv", 39)
}

// homework is a second title, which the cheat starts afresh and most do not hand in.
func (t *classTerm) homework() {
	deadline := time.Now().UTC().AddDate(0, 0, 7).Format("2006-01-02 15:04")
	match := joinCode.FindStringSubmatch(t.again(`'match new --class cs102 --title "Lab 2" --size 8x10 --closes "` + deadline + `"'`))[1]
	t.codes["pmarried"] = t.codes[renamed]
	t.column, t.earned = "Lab 2", map[string]string{}
	for i, id := range []string{cheat, robbed, "pmarried", excused, "llate"} {
		t.play(id, t.arrive(match, id)[id], 1+i%3)
	}
	t.clock.Pass(7 * 24 * time.Hour)
	t.again("class marks cs102 > marks.csv")
	t.uploaded("marks.csv", 5)
}

func (t *classTerm) end() {
	t.run("player rename", "is now sam")
	t.run("class teacher add", "Sign-in code")
	newcomer := signIn(t.t, t.addr, t.codes["llate"])
	newcomer.Move()
	t.run("class delete", "is deleted")
	newcomer.Expect("members only")
}
