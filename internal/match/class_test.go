package match_test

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

// A lab is the class of roster, with its students signed in.
type lab struct {
	arena
	teacher             []client.Option
	ada, charles, grace person
}

func openLab(t *testing.T, o store.Options) lab {
	t.Helper()
	a := openArena(t, o)
	teacher, codes := a.class("cs101", "turing", roster)
	student := func(id, name string) person {
		p := a.connect()
		p.say("login "+codes[id], "Signed in")
		p.say("name "+name, "You are now")
		return p
	}
	return lab{a, teacher.key, student("al1", "ada"), student("cb2", "charles"), student("gh3", "grace")}
}

func (l lab) set(flags string) string {
	l.t.Helper()
	return l.newMatch(l.teacher, "--class cs101 "+flags)
}

func (l lab) wantSheet(code, want string, fields ...string) {
	l.t.Helper()
	if got := l.standings(l.teacher, code, append([]string{"player"}, fields...)...); got != want {
		l.t.Errorf("the sheet is\n%s, want\n%s", got, want)
	}
}

func TestAResitReachesOnlyThoseWhoWereAbsent(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := openLab(t, o)
		first := l.set(`--title "Lab 1" --section "Lab A" --section "Lab B" --for 10m --board ` + fourRows)
		for _, p := range []person{l.ada, l.charles, l.grace} {
			p.say("join "+first, "Go! ")
		}
		l.ada.finish()
		l.run(l.teacher, "void "+l.grace.Game)
		l.Pass(time.Hour)
		l.wantSheet(first, "ada finished 100; grace void 0; charles absent <nil>", "status", "percent")

		l.fails(l.teacher, `match new --class cs101 --title "Lab 1" --board `+fourRows, 1, "1 of the students whom this would admit, such as charles,")
		made := client.Run(t, l.Addr, `match new --class cs101 --title "lab  1"`, l.teacher...)
		has(t, made.Stderr, "shuts out 2 students", "leaves 1")
		resit := codeIn(t, made.Stdout)
		for _, p := range []person{l.ada, l.grace} {
			lacks(t, p.say("matches", first), resit)
			p.say("join "+resit, `you already have an entry for "lab 1", in match `+first)
		}
		l.wantSheet(resit, "charles absent", "status")
		l.charles.say("join "+resit, "Go! ")

		l.fails(l.teacher, "match new --class cs101 --student nobody", 1, "has no student")
		again := l.set(`--title "Lab 1" --student al1 --student "Grace Hopper"`)
		l.ada.say("join "+again, "Go! ")
		l.charles.say("join "+again, "only for the students")
		l.wantSheet(again, "ada playing; grace absent", "status")
	})
}

func TestArrivingLateGainsNothingAndCopiedMovesShow(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := openLab(t, o)
		code := l.set("--wait --for 10m --board " + fourRows)
		l.charles.say("join "+code, "is waiting to be started")
		l.wantSheet(code, "charles waiting; ada absent; grace absent", "status")
		l.run(l.teacher, "match start "+code)
		l.Pass(rules.Countdown)
		l.charles.hear("Go! ")
		l.charles.say("da", "cleared 3")
		l.charles.say("db", "cleared 6")

		l.Pass(5 * time.Minute)
		l.ada.say("join "+code, "Go! ")
		for _, line := range []string{"aa", "u", "dc", "da", "u"} {
			l.ada.say(line, ", cleared ")
		}
		l.grace.say("join "+code, "Go! ")
		l.grace.say("aa", "cleared 3")
		l.grace.say("da", "cleared 6")
		l.Pass(time.Hour)
		for _, row := range strings.Split(l.standings(l.teacher, code, "player", "same_moves_as", "seconds"), "; ") {
			want := map[string]string{"charles": "charles [ada] ", "ada": "ada [charles] 3", "grace": "grace [] 3"}
			has(t, row, want[strings.Fields(row)[0]])
		}
		has(t, l.standings(l.teacher, code, "rank", "player"), "1 charles; ")
		has(t, l.run(l.teacher, "match show "+code), "Same moves as")

		// Ada cleared 6, and undid to 3.
		has(t, l.run(l.teacher, "games --csv --player ada"), ",abandoned,6,12,")
		has(t, l.run(l.Admin, "verify"), "No faults")
	})
}

func TestAStudentWhoCameLaterWasNotAbsent(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := openLab(t, o)
		past, open := l.set(`--section "Lab A" --for 10m`), l.set(`--section "Lab A"`)
		l.Pass(time.Hour)
		swapped := strings.NewReplacer("cb2,Lab A", "cb2,Lab B", "gh3,Lab B", "gh3,Lab A").Replace(roster)
		l.run(append([]client.Option{client.Stdin(swapped)}, l.teacher...), "class import cs101 -")
		l.wantSheet(past, "ada absent; charles absent", "status")
		l.wantSheet(open, "ada absent; grace absent", "status")
	})
}

func TestExtraTime(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := openLab(t, o)
		code := l.set("--wait --for 8m --board " + fourRows)
		has(t, l.run(l.teacher, "match extend "+code+" 5m --student al1"), "Extra time: ada 5 minutes.")
		l.run(l.teacher, "match start "+code)
		has(t, l.run(l.teacher, "match extend --json "+code+" 2m"), `"closes_at":"2027-01-05T10:15:00Z"`)
		has(t, l.ada.say("join "+code, "Go! "), "open until 2027-01-05 10:15")
		has(t, l.charles.say("join "+code, "Go! "), "open until 2027-01-05 10:10")
		l.charles.say("da", "cleared 3")
		early := l.charles.Game

		l.Pass(10 * time.Minute)
		l.charles.say("da", "so that was not played")
		l.grace.say("join "+code, "closed at 2027-01-05 10:10")
		has(t, l.run(l.teacher, "match show "+code), "ended at 2027-01-05 10:10 UTC, except for those with extra time")
		l.fails(l.teacher, "match extend "+code+" 5m --student cb2", 1, "the entry of charles has ended")
		l.charles.say("review "+early, "no review until it closes")
		l.ada.say("da", "cleared 3")
		l.ada.say("da", "cleared 6")
		l.wantSheet(code, "ada playing 6; charles unfinished 3; grace absent <nil>", "status", "cleared")
		has(t, l.run(l.teacher, "log "+early), `600000`)

		l.Pass(5 * time.Minute)
		l.ada.say("da", "so that was not played")
		l.charles.say("review "+early, "Review")
		has(t, l.run(l.Admin, "verify"), "No faults")
	})
}

func TestEachScreenCountsDownItsViewersOwnTime(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		teacher, codes := a.class("cs101", "turing", roster)
		code := a.newMatch(teacher.key, "--class cs101 --for 10m --board "+fourRows)
		sit := func(id string) *client.Session {
			s := a.onScreen("join "+code, "login")
			enter(s, "login "+codes[id], "10:00 left")
			return s
		}
		ada, charles := sit("al1"), sit("cb2")
		a.run(teacher.key, "match extend "+code+" 5m --student al1")
		ada.WaitFor("15:00 left")
		a.Pass(time.Minute)
		ada.WaitFor("14:00 left")
		charles.WaitFor("9:00 left")
		a.onScreen("match watch "+code, "9:00", teacher.key...)
	})
}

func TestDeletingAMatchWithEntriesTakesAYes(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := openLab(t, o)
		code := l.set(`--title "Lab 1"`)
		l.ada.say("join "+code, "Go! ")
		l.fails(append([]client.Option{client.Stdin("yes\n")}, l.teacher...), "match delete "+code, 1, "has 1 entry. Its standings and the marks")
		for _, c := range []struct{ answer, outcome string }{{"no", "nothing was deleted"}, {"yes", "is deleted"}} {
			enter(l.onScreen("match delete "+code, "Delete it?", l.teacher...), c.answer, c.outcome)
		}
		l.fails(l.teacher, "match show "+code, 1, "there is no match")
	})
}

func TestAnOpenScreenLosesItsRightWithItsViewer(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		l := openLab(t, o)
		code := l.set("--board " + fourRows)
		// Ada is the teacher's student in another class too, which gives no right to this match.
		l.run(l.Admin, "class new cs202")
		l.run(l.Admin, "class teacher add cs202 turing")
		database.Exec(t, database.Connect(t, o), `INSERT INTO students (class, player, position, id, real_name, section, cells)
			SELECT c.id, s.player, position, s.id, real_name, section, cells FROM students s, classes c WHERE c.name = 'cs202'`)
		l.ada.say("join "+code, "Go! ")
		l.ada.say("da", "cleared 3")

		teacher, err := l.Store.PlayerNamed(t.Context(), "turing")
		ada, adaErr := l.Store.PlayerNamed(t.Context(), "ada")
		if err != nil || adaErr != nil {
			t.Fatal(err, adaErr)
		}
		watch := l.Hub.Queries.Watch(t.Context(), rules.Viewer{Player: teacher.ID, Students: map[rules.PlayerID]bool{ada.ID: true}}, ada.ID, func() {})
		defer watch.Close()
		watching := func() bool {
			latest, _ := watch.Latest()
			return latest.Game.ID.String() == l.ada.Game
		}
		rig.Eventually(t, "the teacher to see the entry", watching)
		projector := client.Dial(t, l.Addr, l.teacher...).Start("match watch "+code, client.NoPty())
		projector.Expect("ada leads, with 3")

		l.run(l.Admin, "class teacher remove cs101 turing")
		if status := projector.Wait(); status != 1 {
			t.Errorf("the projector ended with status %d", status)
		}
		rig.Eventually(t, "the teacher to lose the entry", func() bool { return !watching() })
	})
}
