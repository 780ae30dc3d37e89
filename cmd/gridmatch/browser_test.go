//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/browser"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestANewcomerOnAPhone(t *testing.T) {
	t.Parallel()
	_, front := newSite(t, database.SQLite(t)).serveBrowsers(t)
	p := phone(t, front)
	p.Tap("Play now")
	p.WaitFor("#title", "Ladder 6x8")
	p.look("first")
	animations := p.CountAnimations()
	cleared := p.finish()
	if n := animations(); n != 0 {
		t.Errorf("%d animations ran for someone who asked for reduced motion", n)
	}
	p.WaitFor("#result", fmt.Sprintf("Cleared %d. Best", cleared))
	p.WaitFor("#title", "Ladder 8x10")
	p.look("result")
	p.Tap("Review")
	p.WaitFor("#title", "Review")
	p.look("review")

	p.Tap("Puzzles")
	for lesson := 1; lesson <= rules.Lessons; lesson++ {
		p.WaitFor("#title", fmt.Sprint("Lesson ", lesson))
		p.solve()
		p.Tap("Next puzzle")
	}
	p.WaitFor("#title", "Puzzle of difficulty")
	p.solve()
	p.WaitFor("#result", "Rating 1")
	p.Tap("Next puzzle")
	p.Tap("Give up")
	p.WaitFor("#result", "works: the line")
	p.look("failed")
	p.Tap("Next puzzle")
	p.WaitFor("#caption", "Clear every square")
	waiting, name := p.board(), p.Text("#name")
	p.Tap("Play")
	p.WaitFor("#title", "Ladder 8x10")
	p.move(p.board().Moves()[0])
	left := p.board()
	p.Go("about:blank")

	// A new tab has only what the browser keeps for good.
	next := page{p.Another().AsPhone()}
	next.Go(front + "/play")
	next.WaitFor("#name", name)
	next.awaitBoard(left)
	next.Tap("Puzzles")
	next.awaitBoard(waiting)
}

func TestTheDailyAndADuelOnAPhone(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	_, front := newSite(t, o).serveBrowsers(t)
	clock := database.StopClock(t, o, time.Now())
	p := phone(t, front+"/play?daily")
	p.WaitFor("#title", "Daily #1")
	p.finish()
	p.WaitFor("#result", "1 player so far")
	p.look("daily")
	p.Tap("Share")
	p.WaitFor("#screen", front+"/play?daily")

	p.Tap("Race")
	p.WaitFor("#screen", "Race a friend")
	p.look("menu")
	p.Tap("Find an opponent")
	p.WaitFor("#screen", "Looking for a person")
	clock.Pass(rules.DuelSearch)
	p.WaitFor("#screen", "You play the computer")
	clock.Pass(rules.DuelCountdown)
	p.WaitFor("#rivals", "computer")
	p.finish()
	p.WaitFor("#screen", "Rematch")
}

func TestAFriendOnAPhoneRacesATerminal(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := newSite(t, o)
	server, _ := s.serveBrowsers(t)
	clock := database.StopClock(t, o, time.Now())
	ada := client.Dial(t, server.Addr, as("ada")...).Shell()
	ada.Line("race")
	p := page{browser.Open(t).AsPhone().WithMotion()} // so that taps land on squares that are moving
	p.Go(ada.WaitMatch(`http://\S+join=\w+`)[0])
	p.WaitFor("#screen", "Race with")
	p.look("invited")
	ada.WaitFor("1 here") // opening the link has entered nothing
	p.Tap("Join")
	p.WaitFor("#screen", "Waiting for")
	p.look("lobby")
	friend := p.Text("#name")

	start := func(word string) {
		ada.WaitFor(friend)
		ada.Line(word)
		p.WaitFor("#screen", "Starts in")
		clock.Pass(10 * time.Second)
		p.WaitFor("#rivals", "ada")
		ada.WaitFor("2 players")
	}
	start("start")
	board := p.board()
	first := board.Moves()[0]
	ada.Line(first.String())
	p.WaitFor("#rivals", fmt.Sprint("ada ", board.Group(first).Len()))
	p.Until(`!document.querySelector(".chosen")`) // or the first tap would clear it
	p.look("race")
	ada.WaitMatch(fmt.Sprintf(`%s +done +%d|%[1]s +%[2]d`, friend, p.finish()))
	ada.Line("leave")
	p.WaitFor("#screen", "Rematch")
	p.look("standings")

	ada.WaitFor("rematch")
	ada.Line("rematch")
	p.Tap("Join the rematch")
	ada.WaitFor("2 here")
	start("start")
}

func TestAStudentSitsALabOnASharedBrowser(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := newSite(t, o)
	server, front := s.serveBrowsers(t)
	s.host("class", "new", "cs102")
	write(t, []byte("id,name\nalovelace,Ada Lovelace\ngboole,George Boole\n"), s.Dir, "roster.csv")
	codes := s.host("class", "import", "cs102", filepath.Join(s.Dir, "roster.csv"))
	slips := client.Run(t, server.Addr, "class cards", append(as("boss"), client.Stdin(codes))...)
	links := regexp.MustCompile(`/play#code=([\w-]+)`).FindAllStringSubmatch(slips.Stdout, -1)
	if len(links) != 2 {
		t.Fatalf("the slips are %+v", slips)
	}
	s.host("match", "new", "--class", "cs102", "--title", "Lab 1", "--for", "20m")
	lab := s.latestMatch()

	p := phone(t, front+links[0][0])
	p.WaitFor("#sign-in", "Sign in")
	p.look("sign-in")
	contains(t, s.host("who"), "guest") // nobody is signed in until the button is pressed
	p.Tap("Sign in")
	p.WaitFor("#notes", "Lab 1")
	student := p.Text("#name")
	p.Tap("Join")
	p.WaitFor("#rivals", "Time left")
	p.finish()
	p.WaitFor("#screen", "Lab 1")
	p.Tap(student)
	p.look("account")
	p.Tap("Sign out")
	p.WaitFor("#title", "Ladder 6x8")
	p.lacks(student, lab, links[0][1], "Lab 1")

	other := rig.Join(t, server.Addr)
	other.Do("login " + links[1][1])
	other.Do("join " + lab)
	other.Finish()
	s.host("match", "close", lab)
	marks := strings.Split(strings.TrimSpace(s.host("class", "marks", "cs102")), "\n")
	mark := func(row string) string { return row[strings.LastIndex(row, ",")+1:] }
	if len(marks) != 3 || mark(marks[1]) != mark(marks[2]) || mark(marks[1]) == "0" {
		t.Errorf("the same moves in a browser and over SSH got %q", marks)
	}
}

func TestAWholeGameByKeyboardAndAccessibleNames(t *testing.T) {
	t.Parallel()
	_, front := newSite(t, database.SQLite(t)).serveBrowsers(t)
	p := page{browser.Open(t).WithMotion()}
	p.Go(front + "/play")
	board, animations := p.board(), p.CountAnimations()
	for tabs := 0; !browser.Read[bool](p.Tab, `Boolean(document.activeElement.closest("#board"))`); tabs++ {
		if p.Press(kb.Tab); tabs > 10 {
			t.Fatal("Tab does not reach the board")
		}
	}
	var cursor engine.Square
	cleared := playOut(board, func(at engine.Square) {
		p.Press(strings.Repeat(kb.ArrowUp, cursor.Row) + strings.Repeat(kb.ArrowLeft, cursor.Col))
		p.Press(strings.Repeat(kb.ArrowDown, at.Row) + strings.Repeat(kb.ArrowRight, at.Col))
		p.Until(fmt.Sprintf(`/^%s, \w+, group of %d$/.test(document.activeElement.ariaLabel)`, at, board.Group(at).Len()))
		p.Press(kb.Enter)
		p.awaitBoardOtherThan(board)
		board, _ = board.Play(at)
		cursor = at
	})
	p.WaitFor("#result", fmt.Sprintf("Cleared %d.", cleared))
	if animations() == 0 {
		t.Error("no move was animated")
	}

	// The assignment's own keys work too.
	board = p.board()
	p.Press(board.Moves()[0].String() + kb.Enter)
	p.awaitBoardOtherThan(board)
	p.Press("u")
	p.awaitBoard(board)
}

func TestTheLargestBoardFitsAPhoneAndThePageIsSmall(t *testing.T) {
	t.Parallel()
	server, front := newSite(t, database.SQLite(t)).serveBrowsers(t)
	ada := rig.Join(t, server.Addr)
	for range len(engine.Ladder()) - 1 {
		ada.Finish()
	}
	ada.Move()
	p := phone(t, front+"/play#code="+ada.Code())
	sent := browser.Read[int](p.Tab, `performance.getEntries().reduce((sum, e) => sum + (e.encodedBodySize ?? 0), 0)`)
	if t.Log("the page is", sent, "bytes"); sent < 10_000 || sent >= 60_000 {
		t.Errorf("the page is %d bytes", sent)
	}
	p.Tap("Sign in")
	p.WaitFor("#notes", "open in another connection")
	p.Tap("Take it over")
	p.awaitBoard(ada.Board)
	p.look("largest")
	ada.Read("taken over by another connection")
}
