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
	"example.org/gridmatch/sshapp"
)

// arrive connects with the command that a match's owner passes on.
func (a arena) arrive(code string, key ...client.Option) person {
	a.t.Helper()
	return person{rig.Attach(a.t, client.Dial(a.t, a.Addr, key...).Start("join "+code, client.NoPty())), key, a.t}
}

func TestTwoGuestsRaceReviewAndRaceAgain(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada := a.connect()
		code := codeIn(t, ada.say("race", "Type start when everybody is here"))
		has(t, ada.Said, "Sign-in code: ")
		ada.say("name ada", "ada")
		bob := a.arrive(code)
		has(t, bob.hear("Waiting for ada to start it."), "Sign-in code: ")
		ada.hear("has joined.")
		bob.say("name bob", "bob")
		bob.say("start", "Error: only its owner, ada, may start race "+code)
		bob.say("aa", "has not opened")

		ada.say("start", "starts in 5 seconds")
		bob.hear("starts in 5 seconds")
		lacks(t, bob.Transcript(), " A | ")
		a.Pass(rules.Countdown)
		ada.hear("Go! ")
		bob.hear("Go! ")
		if ada.Board != bob.Board || ada.Board.Count() != 48 {
			t.Fatalf("the boards are %s and %s", ada.Board, bob.Board)
		}

		bob.move()
		bobs := bob.Game
		rig.Eventually(t, "bob's score to show", func() bool {
			ada.move()
			line := ada.say("r", "Scores: ")
			return strings.Contains(line, "bob ") && !strings.Contains(line, "bob 0")
		})
		adas := ada.finish()
		has(t, ada.Said, "ladder, 6x8")
		bob.hear("ada has finished")
		ada.say("rematch", "is still on")
		bob.say("leave", "Your score stands")
		has(t, ada.hear("You won, with "), "rematch", bobs)
		bob.told("ada won, with ")
		ada.say("review "+bobs, "Review")
		bob.say("review "+adas, "Review")

		next := codeIn(t, bob.say("rematch", "Type start when everybody is here"))
		ada.hear("A rematch, " + next + ", is waiting")
		ada.say("rematch", "Waiting for bob to start it.")
		has(t, a.arrive(code).hear("Also here: "), "Race "+next)
		bob.Exit()
		ada.hear("Type start when everybody is here")
		has(t, a.run(a.Admin, "verify"), "No faults")
	})
}

func TestAChallengeIsPlayedDaysLaterBesideItsRecording(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		ada := a.player("ada")
		code := codeIn(t, ada.say("challenge 6x8", "Go! "))
		a.Pass(time.Minute)
		ada.say("standings", "Nobody has cleared") // which also has the server read the clock
		ada.move()
		ada.Exit()
		recorded := a.standings(nil, code, "cleared")

		a.Pass(3 * 24 * time.Hour)
		bob := a.arrive(code, rig.Key(t, "bob")...)
		has(t, bob.hear("The score to beat is "+recorded), "ada 0 (recorded)")
		a.Pass(2 * time.Minute)
		rig.Eventually(t, "the recording to catch up", func() bool {
			return strings.Contains(bob.say("r", "Scores: "), "ada "+recorded+" (recorded)")
		})
		bob.finish()
		has(t, bob.Said, "You lead, with ")

		back := a.connect(ada.key...)
		has(t, back.Said, "bob beat your challenge "+code, "Resumed game", "Scores: bob ")
		back.say("leave", "Your entry stays open")
		back.Exit()
		lacks(t, a.connect(ada.key...).Said, "your challenge")
	})
}

func TestAMoveAfterTheCloseIsRefusedAndGoesToNoOtherBoard(t *testing.T) {
	a := sqliteArena(t)
	code := a.newMatch(a.Admin, "--board "+fourRows+" --for 10m")
	quick, slow := a.player("quick"), a.player("slow")
	for _, p := range []person{quick, slow} {
		p.say("join "+code, "Go! ")
		p.say("da", "cleared 3 of 12")
	}
	slow.say("da", "cleared 6 of 12")
	slow.say("r", "cleared 0 of 12")
	a.Pass(9*time.Minute + 30*time.Second)
	slow.hear("The match closes in 30 seconds.")

	a.Pass(30 * time.Second)
	quick.say("da", "Error: the match had closed, so that was not played") // most likely before the server has noticed
	has(t, slow.hear("The match has closed"), "You won, with 6", "ladder, 6x8, cleared 0")
	slow.say(slow.Board.Moves()[0].String(), "Error: the match had closed, so that was not played")
	a.wantStandings(code, "1 slow unfinished 6; 2 quick unfinished 3")
	lacks(t, a.run(a.Admin, "games --csv"), "ladder", "playing")
	slow.move()

	late := a.player("late")
	has(t, late.say("join "+code, "Error: match "+code+" closed at 2027-01-05 10:10 UTC"), "slow won")
	lacks(t, late.Said, " A | ")
}

func TestABotIsAnsweredWhenItsMatchOpens(t *testing.T) {
	a := sqliteArena(t)
	code := a.newMatch(a.Admin, "--wait --for 1m --board "+fourRows)
	bot := client.Dial(t, a.Addr).Start("plain --json", client.NoPty())
	bot.Expect("}\n")
	bot.Send("join " + code + "\nda\n")
	client.Dial(t, a.Addr).Start("match watch "+code, client.NoPty()).Expect("1 waiting.")
	a.run(a.Admin, "match start "+code)
	a.Pass(rules.Countdown)
	has(t, bot.Expect("}\n"), `"mode":"match"`, `"board":"`+fourRows+`"`, `"error":null`)
	has(t, bot.Expect("}\n"), `"cleared":3`, `"error":null`)
	a.Pass(time.Minute)
	bot.Send("da\n")
	has(t, bot.Expect("}\n"), `"mode":"ladder"`, `"cleared":0`, `"error":"the match had closed, so that was not played"`)
	a.wantStandings(code, "1 "+a.standings(nil, code, "player")+" unfinished 3")
}

func TestAGuestWhoDropsOutOfARaceAndComesBackHasOneEntry(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		bob := a.player("bob")
		code := codeIn(t, bob.say("race", "Type start"))
		guest := a.arrive(code)
		guest.hear("Waiting for bob")
		guest.say("name ada", "ada")
		bob.say("start", "starts in 5 seconds")
		a.Pass(rules.Countdown)
		bob.hear("Go! ")
		lacks(t, guest.hear("Go! "), "cut off")
		guest.move()
		guest.Drop()
		client.Dial(t, a.Addr).Start("match watch "+code, client.NoPty()).Expect("ada leads")

		// The same command makes a second guest, whose entry goes when they sign in.
		again := a.arrive(code)
		has(t, again.hear("Go! "), "Type login and your earlier code to get that entry back.")
		again.say("login "+guest.Code(), "Signed in as ada")
		again.say("join "+code, "Game "+guest.Game)
		again.Game, again.Board = guest.Game, guest.Board
		again.finish()
		bob.say("leave", "Your score stands")
		if got := a.standings(nil, code, "rank", "player", "status"); got != "1 ada finished; 2 bob unfinished" {
			t.Errorf("the standings are %s", got)
		}
		again.say("rematch", "Type start when everybody is here")
		has(t, a.run(a.Admin, "verify"), "No faults")
	})
}

func TestAnEntryThatWasUndoneShowsTheScoreThatCounted(t *testing.T) {
	database.Each(t, func(t *testing.T, o store.Options) {
		a := openArena(t, o)
		code := a.newMatch(a.Admin, "--board aabbbbaaaacccc")
		ada := a.player("ada")
		ada.say("join "+code, "Go! ")
		ada.say("ak", "cleared 4")
		ada.say("ag", "cleared 8") // which strands two squares
		ada.say("u", "cleared 4")
		a.run(a.Admin, "match close "+code)

		a.wantStandings(code, "1 ada unfinished 8")
		has(t, a.run(ada.key, "games --csv"), ",abandoned,8,14,")
		has(t, a.run(ada.key, "replay --text "+ada.Game), "The score that counted is 8", "Score: 8")
	})
}

func TestNobodyIsIdleInALobbyOrAtTheProjector(t *testing.T) {
	a := sqliteArena(t, func(c *sshapp.Config) { c.IdleTimeout = 400 * time.Millisecond })
	code := a.newMatch(a.Admin, "--wait --board "+fourRows)
	waiter := a.arrive(code)
	waiter.hear("is waiting to be started")
	projector := client.Dial(t, a.Addr).Start("match watch "+code, client.NoPty())
	projector.Expect("1 waiting.")
	a.connect().Expect("No key was pressed")

	a.run(a.Admin, "match start "+code)
	a.Pass(rules.Countdown)
	waiter.hear("Go! ")
	a.run(a.Admin, "match close "+code)
	projector.Expect("closed at")
	if status := projector.Wait(); status != 0 {
		t.Errorf("the projector ended with status %d", status)
	}
}

func TestOnlyPublicLobbiesAreListed(t *testing.T) {
	a := sqliteArena(t)
	ada, bob, cy := a.player("ada"), a.player("bob"), a.player("cy")
	private := codeIn(t, ada.say("race", "Type start"))
	public := codeIn(t, bob.say("race public 8x10", "Type start"))
	has(t, cy.say("matches", public), "8x10", "bob", "waiting")
	lacks(t, cy.Said, private)
	bob.say("daily", "You have left the lobby")
	cy.say("matches", "There are no matches")

	// Lobbies that were given up do not count against the limit.
	for range rules.MostUnclosed + 1 {
		private = codeIn(t, ada.say("race", "Type start"))
	}
	a.Pass(rules.LobbyLifetime)
	has(t, ada.hear("closed without being started"), "ladder")
	cy.say("join "+private, "has closed without ever being started")
}

func TestDeletingAMatchTellsThoseInIt(t *testing.T) {
	a := sqliteArena(t)
	open, waiting := a.newMatch(a.Admin, "--board "+fourRows), a.newMatch(a.Admin, "--wait")
	ada, bob := a.arrive(open), a.arrive(waiting)
	ada.hear("Go! ")
	bob.hear("is waiting")
	a.run(a.Admin, "match delete --yes "+open)
	a.run(a.Admin, "match delete "+waiting)
	has(t, ada.hear("has deleted match "+open), "ladder")
	has(t, bob.hear("has deleted match "+waiting), "ladder")
	ada.say("da", "Error: the match had been deleted")
	has(t, a.Log(), `action="match delete" subject=`+open)
}
