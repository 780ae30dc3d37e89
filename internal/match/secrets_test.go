package match_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

// The forms in which fourRows could show.
var boardForms = []string{fourRows, "###/+++", "| # # # |", "| @ @ @ |"}

func TestNoWordOrCommandGivesABoardOrAMoveAwayEarly(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		code := a.newMatch(a.Admin, "--board "+fourRows)
		ada, rival, stranger := a.player("ada"), a.player("rival"), a.player("stranger")
		ada.say("join "+code, "Go! ")
		ada.say("da", "cleared 3")
		game := ada.Game
		watcher := client.Dial(t, a.Addr, stranger.key...).Start("watch ada", client.NoPty())
		watcher.Expect("Watching ada")

		has(t, ada.say("hint", "Error: "), "a match has no hints")
		a.connect(ada.key...).say("board "+fourRows, "Error: that is the board of a match that you have entered")
		ada.finish()
		for _, word := range []string{"review", "retry", "review " + game, "retry " + game} {
			has(t, ada.say(word, "Error: "), "until")
		}
		lacks(t, ada.say("share", code), boardForms...)
		for _, word := range []string{"try 2", "better"} {
			ada.say(word, "Error: ")
		}

		rival.say("join "+code, "Go! ")
		for _, p := range []person{rival, stranger} {
			for _, word := range []string{"replay", "review", "retry"} {
				p.say(word+" "+game, "Error: other players' moves in a match are hidden until it closes")
			}
			for _, command := range []string{"log", "replay", "review", "replay --cast", "replay --html"} {
				a.fails(p.key, command+" "+game, 1, "hidden until it closes")
			}
			lacks(t, p.Do("replay by ada")+a.run(p.key, "watch")+a.run(p.key, "games --json"), game)
		}
		seen := stranger.Transcript()
		for _, command := range []string{"match show " + code, "match show --json " + code, "match list --json", "top --json"} {
			seen += a.run(stranger.key, command)
		}
		ada.move()
		watcher.Expect(", ladder, ")
		lacks(t, seen+watcher.Transcript(), boardForms...)

		a.run(a.Admin, "match close "+code)
		has(t, a.run(rival.key, "log "+game), `"mode":"match"`, fourRows)
		a.run(rival.key, "review "+game)
		ada.say("retry "+game, ", practice, ")
		a.fails(stranger.key, "log "+game, 1, "only those who entered its match")
		lacks(t, a.run(nil, "top --json"), game)
	})
}

func TestLoginNeitherPassesAnEntryOnNorGivesASecondTry(t *testing.T) {
	a := sqliteArena(t)
	code := a.newMatch(a.Admin, "--board "+fourRows)
	ada := a.player("ada")
	scout := a.arrive(code)
	scout.hear("Go! ")
	scout.say("da", "cleared 3")
	scouted := scout.Game
	scout.say("login "+ada.Code(), "Signed in as ada")
	scout.say("replay "+scouted, "Error: other players' moves")
	scout.say("join "+code, "cleared 0 of 12")
	scout.finish()
	has(t, scout.Said, "Your entry does not rank")
	got := a.standings(nil, code, "rank", "status", "cleared")
	if got != "1 playing 3; <nil> finished 12" {
		t.Errorf("the standings are %s", got)
	}
}

func TestAnAdminWhoLooksEarlyDoesNotRank(t *testing.T) {
	for way, look := range map[string]func(a arena, game string){
		"not at all": func(a arena, _ string) { a.run(a.Admin, "games"); a.run(a.Admin, "who") },
		"log":        func(a arena, game string) { a.run(a.Admin, "log "+game) },
		"watch": func(a arena, game string) {
			client.Dial(a.t, a.Addr, a.Admin...).Start("watch ada", client.NoPty()).Expect("Game " + game)
		},
	} {
		t.Run(way, func(t *testing.T) {
			a := sqliteArena(t)
			ada := a.player("ada")
			code := a.newMatch(ada.key, "")
			ada.say("join "+code, "Go! ")
			ada.move()
			look(a, ada.Game)
			boss := a.arrive(code, a.Admin...)
			boss.hear("Go! ")
			boss.finish()
			a.run(a.Admin, "log "+ada.Game) // which is harmless now
			unranked := strings.Contains(a.standings(nil, code, "rank", "player"), "<nil> boss")
			if unranked != (way != "not at all") {
				t.Errorf("the standings are %s", a.standings(nil, code, "rank", "player"))
			}
		})
	}
}

const roster = `Student,ID,SIS Login ID,Section
"Lovelace, Ada",1,al1,Lab A
"=Babbage, Charles",2,cb2,Lab A
"Hopper, Grace",3,gh3,Lab B
`

func TestAClassesMatchIsForItsPeople(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		teacher, codes := a.class("cs101", "turing", roster)
		other, _ := a.class("cs202", "church", "Alonzo Junior\n")
		a.fails(other.key, "match new --class cs101", 1, "you do not teach")
		a.fails(teacher.key, "match new --class cs101 --section C", 1, "its sections are Lab A; Lab B")
		code := a.newMatch(teacher.key, `--class cs101 --section "lab a" --title "Week 3" --board `+fourRows)

		a.onScreen("match watch "+a.newMatch(teacher.key, "--class cs101 --wait"), "type login and the code on your slip", teacher.key...)

		ada := a.arrive(code)
		lacks(t, ada.hear("first login with the code on your slip"), boardForms...)
		ada.say("login "+codes["al1"], "Go! ")
		ada.say("da", "cleared 3")
		a.connect().say("login "+codes["cb2"], "Week 3 ("+code+") is open until 2027-01-12 10:00 UTC: type join "+code)
		grace := a.connect(rig.Key(t, "grace")...)
		lacks(t, grace.say("login "+codes["gh3"], "Signed in"), code)
		grace.say("link", "Link this key?")
		grace.say("yes", "key")
		grace.say("join "+code, "is for the section lab a")

		got := a.standings(teacher.key, code, "rank", "status", "percent", "real_name", "section", "id")
		if got != "1 playing 25 Lovelace, Ada Lab A al1; <nil> absent <nil> =Babbage, Charles Lab A cb2" {
			t.Errorf("the teacher sees %s", got)
		}
		has(t, a.run(teacher.key, "match show --csv "+code), "rank,player,status,cleared,par,percent,seconds,undos,game,real_name,section,id,same_moves_as,computer\n", `"'=Babbage`)
		has(t, a.run(teacher.key, "log "+ada.Game)+a.run(teacher.key, "games --class cs101"), fourRows, "match")
		classmate := a.run(grace.key, "match show "+code) + a.run(grace.key, "match show --json "+code)
		lacks(t, classmate, "Lovelace", "al1", "absent", "real_name")
		a.fails(grace.key, "match close "+code, 1, "only the class's teachers")
		for _, outsider := range [][]client.Option{nil, other.key} {
			for _, verb := range []string{"show %s", "watch %s", "start %s", "extend %s 5m", "close %s", "delete %s"} {
				a.fails(outsider, "match "+fmt.Sprintf(verb, code), 1, "is for one class")
			}
			a.fails(outsider, "log "+ada.Game, 1, "hidden")
			lacks(t, a.run(outsider, "match list"), code)
		}

		a.run(teacher.key, "void "+ada.Game)
		has(t, a.standings(teacher.key, code, "rank", "status", "percent"), "<nil> void 0")
		game := ada.Game
		a.run(teacher.key, "class delete cs101 --yes")
		ada.hear("has deleted match")
		a.fails(a.Admin, "match show "+code, 1, "there is no match")
		has(t, a.run(a.Admin, "log "+game), `"abandon"`)
		has(t, a.run(a.Admin, "verify"), "No faults")
	})
}
