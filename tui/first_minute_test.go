package tui_test

import (
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// tap clicks a text, once it is on the screen.
func (p player) tap(text string, texts ...string) {
	p.t.Helper()
	p.see(text)
	p.Click(p.Find(text))
	p.see(texts...)
}

func (p player) board() engine.Board { return must(engine.ParseBoard(p.boardCode())) }

func TestANewcomersFirstMoveIsOneKey(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.Deal("bcdbcdbc/cdbcdbcd/dbcdbcdb/bcdbcdbc/cdbcaaaa/dbcdbbba")
	p := srv.connect()
	p.see("Enter clears the 5 marked squares.", "such as ee, then Enter")
	p.press(client.Enter, "cleared 5 of 48")
}

func TestAPasteThatStartsWithABlankLinePlaysOnlyItsMoves(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press("\r\nad\n", "2. Enter")
	p.waitBoard(after("ad"))
}

func TestEachTabOpensByItsKeyAndByAClick(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	tabs := [][2]string{{"2 Daily", "daily, 8x10"}, {"3 Puzzles", "Lesson 1 of 5"}, {"4 Race", "Race a friend"}, {"5 Scores", "puzzles"}, {"1 Play", "ladder, 6x8"}}
	for _, tab := range tabs {
		p.press(tab[0][:1], "["+tab[0]+"]", tab[1])
	}
	for _, tab := range tabs {
		p.tap(tab[0], "["+tab[0]+"]", tab[1])
	}
	p.press("size 6x8", "size 6x8", "[1 Play]") // a digit within a line is only typed
}

func TestTheMouseAloneGoesFromAGameToItsReviewAndBack(t *testing.T) {
	t.Parallel()
	p := serve(t).finishing("otter", 20, client.Window(200, 55))
	p.tap("Enter clear it", "Game is finished", "review your moves")
	p.tap("review your moves", "kept the best score")
	p.tap("Esc back", "Game is finished")
	p.tap("Enter next board", "[8x10]")
	p.tap("6x8", "[6x8]")
	p.tap("Tab next group", "is a group of")
	p.tap("Enter clear it", "2. Enter")
	p.tap("u undo", "1. Enter")
}

func TestLessonsLeadToRatedPuzzles(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := player{client.Dial(t, srv.Addr, rig.Key(t, "otter")...).Start("puzzle"), t}
	for lesson := 1; lesson <= rules.Lessons; lesson++ {
		board := rules.PuzzleLesson(lesson).Board
		p.waitBoard(board)
		for _, at := range puzzle.Explain(board, nil).Solution {
			p.Line(at.String())
		}
		p.see("Solved!", "Next puzzle on Enter")
		p.press(client.Tab+client.Right+"aa\r", "this puzzle is over")
		p.Send(client.Enter)
	}
	p.see("Puzzle of difficulty", "Your rating", "1000", "1. Enter")
	board := p.board()
	works := puzzle.Explain(board, nil).Works()
	p.enter("r", "Given up.", works.String()+" works", "Rating ", "<> works")
	p.enter("retry", "practice")
	for _, at := range puzzle.Explain(board, nil).Solution {
		p.Line(at.String())
	}
	p.see("Game is finished")
	p.press(client.Enter, "Puzzle of difficulty", "0 of 1")
}

func TestAFailedPuzzleShowsWhatWentWrong(t *testing.T) {
	t.Parallel()
	for _, width := range []int{40, 80} {
		p := serve(t).join("otter", client.Window(width, 24))
		p.press("3", "Lesson 1")
		p.enter("ba", "Failed.", "ba leaves only 1", "bb works", "(#)", "<+>", "x#x")
	}
}

func TestADuelIsOneKeyAndOthersSeeTheWait(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	clock := srv.stopClock()
	ada, bob := srv.join("ada"), srv.join("bob")
	ada.press("4d", "Looking for a person to play")
	bob.see("ada wants a duel")
	bob.press("4", "Duel", "waiting")
	bob.press(client.Enter, "The most squares cleared wins")
	clock.Pass(rules.DuelSearch + rules.DuelCountdown)
	ada.see("match, 8x10", "2 players", "bob")
	ada.press("2", "--> 2") // no tab takes a racer from the board
}

func TestADuelsPanelShowsTheComputersLevel(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	clock := srv.stopClock()
	ada := srv.join("ada", client.Window(64, 24)) // the narrowest panel
	ada.enter("duel 3", "You play the computer (level 3)")
	clock.Pass(rules.DuelCountdown)
	ada.see("2 players", "computer L3")
}

func TestTheDailysResultHasEverybodysScores(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for day, name := range []string{"heron", "otter"} {
		srv.SetClock("2027-01-0" + string(rune('5'+day)) + "T10:00:00Z")
		p := srv.join(name)
		p.press("2", "Daily #", "1. Enter")
		p.finish(p.board())
		p.see("1 player so far:", "75-79", " 1 you", "Streak: 1 day. Next daily in 14h 00m.")
		if day == 1 {
			p.tap("solution", "Solution", "Daily #1: this line clears 80 of 80")
			p.press("q", "Game is finished")
		}
		p.enter("ladder", "ladder, 6x8", "1. Enter")
		p.lacks("Game is finished")
	}
}

func TestAGuestsCodeIsAStepOfItsOwnBeforeALobby(t *testing.T) {
	t.Parallel()
	p := serve(t).connect()
	p.enter("race", "For your eyes only", "Sign-in code: ")
	p.lacks("join")
	code := p.WaitMatch(`Sign-in code: (\S{14})`)[1]
	p.press(client.Enter, "ssh -t play.example.org join")
	p.lacks(code)
	p.enter("whoami", "For your eyes only", code)
	p.press("start", "--> start", "join") // typing goes straight on
	p.lacks(code)
}
