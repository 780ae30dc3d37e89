package match_test

import (
	"fmt"
	"testing"
	"time"

	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// onScreen runs a command on the full screen, and waits for a text.
func (a arena) onScreen(command, text string, opts ...client.Option) *client.Session {
	a.t.Helper()
	s := client.Dial(a.t, a.Addr, opts...).Start(command, opts...)
	s.WaitFor(text)
	return s
}

func enter(s *client.Session, line, text string) {
	s.Line(line)
	s.WaitFor(text)
}

// firstMove reads a match's board behind the server's back, since a screen's is hard to parse.
func (a arena) firstMove(text string) (square string, clears int) {
	a.t.Helper()
	code, err := rules.ParseMatchCode(text)
	if err != nil {
		a.t.Fatal(err)
	}
	m, _, err := a.Store.Match(a.t.Context(), code)
	if err != nil {
		a.t.Fatal(err)
	}
	at := m.Board.Moves()[0]
	return at.String(), m.Board.Group(at).Len()
}

func TestARaceOnTheFullScreen(t *testing.T) {
	a := sqliteArena(t)
	ada := a.onScreen("", "Enter the row", rig.Key(t, "ada")...)
	enter(ada, "race", "Type start when everybody is here.")
	code := codeIn(t, ada.Screen())
	bob := a.onScreen("join "+code, "Waiting for ada to start it.", rig.Key(t, "bob")...)
	ada.WaitFor("2 here")
	enter(bob, "top", "Nobody is on this leaderboard") // which the board must replace
	enter(ada, "start", "The most squares cleared wins")
	ada.WaitFor("######") // the 5
	a.Pass(rules.Countdown)
	ada.WaitFor("Go!")
	bob.WaitFor("3:00 left")

	square, clears := a.firstMove(code)
	bob.Line(square)
	ada.WaitMatch(fmt.Sprintf(`1 bob +%d\n`, clears))
	ada.WaitMatch(`2 ada +you +0\n`)
	enter(bob, "leave", "1 of 2 still playing.")
	ada.WaitMatch(`1 bob +left`)
	enter(bob, "", "hidden until it closes")

	// A move that is half typed as the race closes goes nowhere.
	ada.Send(square[:1])
	ada.WaitFor("--> " + square[:1])
	a.Pass(3 * time.Minute)
	ada.WaitFor("bob won, with")
	enter(ada, square[1:], "the match has closed, so that was not played")
	bob.WaitFor("You won, with")
	bob.WaitGone("hidden until it closes")
	bob.Send(client.Up)
	enter(bob, "", "Review of bob's game")
	enter(ada, "", "Review of bob's game")
	ada.Send(client.Esc)
	ada.WaitFor("Type rematch")

	enter(ada, "rematch", "Type start when everybody is here.")
	bob.WaitFor("is waiting: type rematch")
	bob.WaitFor("Press Esc first.") // since in a review, the r of rematch would retry the game
	bob.Send(client.Esc)
	bob.WaitFor("Type rematch")
	enter(bob, "rematch", "2 here")
	ada.Send(client.Esc)
	ada.WaitFor(", ladder, 6x8, cleared 0")
	bob.WaitFor("Type start when everybody is here.")
}

func TestAChallengeOnTheFullScreen(t *testing.T) {
	a := sqliteArena(t)
	ada := a.player("ada")
	code := codeIn(t, ada.say("challenge", "Go! "))
	a.Pass(time.Minute)
	ada.say("standings", "Nobody has cleared")
	ada.finish()
	ada.Exit()
	best := a.standings(nil, code, "cleared")
	a.Pass(time.Minute)

	bob := a.onScreen("", "Enter the row", rig.Key(t, "bob")...)
	enter(bob, "join "+code, "The score to beat is "+best)
	bob.WaitMatch(`ada +recorded +0\n`)
	a.Pass(2 * time.Minute)
	bob.WaitMatch(`ada +recorded ` + fmt.Sprintf("%2s", best))
	enter(bob, "matches", "open, 7 days left")
	bob.Send(client.Esc)
	bob.WaitFor("recorded")
	a.Pass(rules.UsualLength)
	bob.WaitFor("ada won, with " + best)
	a.onScreen("board "+fourRows, "practice, 4x3", ada.key...) // which must not use up the news
	a.onScreen("", "bob lost to your challenge "+code+": 0 squares to "+best, ada.key...)
}

func TestARoomStartsAtOnceOnTheProjector(t *testing.T) {
	a := sqliteArena(t)
	code := a.newMatch(a.Admin, "--wait --for 15m --title 'Week 3' --board "+fourRows)
	windows := [][2]int{{80, 24}, {32, 12}, {200, 50}}
	var projectors []*client.Session
	for _, w := range windows {
		projectors = append(projectors, a.onScreen("match watch "+code, "Esc", client.Window(w[0], w[1])))
	}
	projector := projectors[0]
	const room = 30
	var students []person
	for i := range room {
		students = append(students, a.arrive(code, rig.Key(t, fmt.Sprint("student-", i))...))
	}
	seated := a.onScreen("join "+code, "Waiting for boss", rig.Key(t, "last")...)
	projector.WaitFor(fmt.Sprint(room+1, " here"))
	has(t, projector.Screen(), "ssh -t play.example.org join "+code, "######")

	a.run(a.Admin, "match start "+code)
	projector.WaitFor("The most squares cleared wins")
	a.Pass(rules.Countdown)
	for _, student := range students {
		student.hear("Go! ")
		student.say("da", "cleared 3 of 12")
	}
	students[7].finish()
	projector.WaitMatch(`1 student-7 +#+ +12`)
	projector.WaitFor("1 of 31 finished")
	// In a crowd, the panel has the leaders and the player.
	seated.WaitMatch(`1 student-7 +done 12`)
	seated.WaitMatch(`31 last +you +0`)

	a.run(a.Admin, "match close "+code)
	seated.WaitFor("You are 31st of 31")
	for _, p := range projectors {
		p.WaitFor("student-7 won")
	}
}
