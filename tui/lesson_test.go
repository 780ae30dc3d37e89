package tui_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
)

func TestTheUndoListIsDrawnAndItsHeadMoves(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.join("otter")
	p.enter("aa\rad\rlist", "head -> [3 ad 7] -> [2 aa 3] -> [1 start 0] -> nil", "+---- 2 aa 3 ----+", "o----> nil")
	p.press("u", "head -> [2 aa 3] -> [1 start 0] -> nil", "undone", "Redo would bring back [3 ad 7]")

	watcher := srv.connect()
	watcher.enter("watch otter", "Watching otter")
	watcher.press("l", "head -> [2 aa 3]")
	p.press("y", "head -> [3 ad 7]")
	watcher.see("head -> [3 ad 7]")

	p.press("q", "3. Enter")
	p.enter("replay "+p.game(), "Event 1 of")
	p.press("l"+client.Right, "head -> [2 aa 3] -> [1 start 0] -> nil")
}

func TestAReviewIsALesson(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.finish(after())
	par := p.WaitMatch(`Best possible: (\d+)`)[1]
	p.Line("review")
	verdict := p.WaitMatch(`The costliest: Move (\d+), \w\w, lost \d+ squares: (\w\w) was better`)
	p.see("xx stranded", "that the line from "+verdict[2]+" clears")
	p.WaitMatch(`x[-#+@]x`)
	p.press(home, "Event 1 of")
	p.press("b", "Better line", "From move 1, this line clears "+par)
	p.press(end, "Game is finished", "cleared "+par+" of 48")

	p.press("qv", "as move "+verdict[1])
	p.press("t", "practice", "From move "+verdict[1], "Best possible: ")
	p.enter(verdict[2], "2. Enter")
}

func TestARetryRacesTheEarlierGame(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.finishing("otter", 20)
	srv.SetClock("2027-01-05T10:00:02Z")
	p.enter("aa", "Game is finished")
	p.enter("retry", "practice, 6x8")
	p.WaitMatch(`Your earlier game +0\n`)
	srv.SetClock("2027-01-05T10:00:07.050Z")
	p.WaitMatch(`Your earlier game +ended 20`)
	p.enter("aa", "Your earlier game cleared 20", "as many")
}

func TestEnterPlaysAHint(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.enter("hint", "Type hint again")
	p.Line("hint")
	hint := p.WaitMatch(`Hint: (\w\w), `)[1]
	p.press(client.Enter, "2. Enter")
	p.waitBoard(after(hint))
}

func TestAQuestionMarkOpensTheHelpAtOnce(t *testing.T) {
	t.Parallel()
	serve(t).join("otter").press("?", "Help", "More below")
}

func TestKeysPlayNothingUnseen(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.join("otter")
	p.enter("aa", "2. Enter")
	p.Resize(30, 10)
	p.see("Too small", "plain")
	p.enter("ad\r" + client.Tab + client.Enter + client.CtrlZ + "r\ry\rx")
	p.Wait()
	if games := client.Run(t, srv.Addr, "games --csv", srv.Admin...).Stdout; !strings.Contains(games, ",playing,3,48,1,0,") {
		t.Errorf("the game has changed:\n%s", games)
	}
}

func TestTheLeaderboardFitsWhereverTheBoardDoes(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.rival("heron", 20)
	srv.join("otter", client.Window(32, 15)).enter("top", "14x16", "daily", "heron")
}

func TestAnOwnRowFarDownHasAGapAndTabsTakeClicks(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for i := range 12 {
		srv.rival(fmt.Sprint("rival-", i), 30+i)
	}
	p := srv.finishing("otter", 8, client.Window(80, 16))
	p.enter("aa\rtop", "rival-11", "   ...", "13  otter")
	p.Click(p.Find("today"))
	p.see("[today]")
	p.Click(p.Find("8x10"))
	p.see("[8x10]", "Nobody is on this leaderboard")
}

func TestTheListOfLiveGamesIsLive(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.join("otter")
	p.enter("watch", "Nobody is in the middle")
	srv.join("heron").Line("aa")
	p.see("heron", "3/48")
}
