package tui_test

import (
	"fmt"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// abandoned stores a game of the opening, with a second between its events.
func (s server) abandoned(lines ...string) (game string) {
	s.Deal(opening)
	p := rig.Join(s.t, s.Addr, rig.Key(s.t, "heron")...)
	game = p.Game
	for i, line := range append(lines, "r") {
		s.SetClock(fmt.Sprintf("2027-01-05T10:00:%02d.050Z", i+1))
		p.Do(line)
	}
	return game
}

func (s server) view(game string) player {
	p := player{client.Dial(s.t, s.Addr, s.Admin...).Start("replay " + game), s.t}
	p.see("Event 1 of")
	return p
}

func TestTheViewerStepsAndJumps(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.view(srv.abandoned("aa", "u", "ad", "u", "redo", "aa"))
	p.see("Event 1 of 7: move aa clears 3, as move 1.", "(#)", "0:02.0  undo", "0:05.0  redo")
	p.press(client.Left+client.Right, "Event 2 of 7: undo.")
	p.waitBoard(after("aa"))
	p.press(client.Right, "Event 3 of 7: move ad clears 4")
	p.waitBoard(after())
	p.press(end+client.Right, "The game was abandoned here.")
	p.waitBoard(after("ad", "aa"))
	p.press(home, "Event 1 of")
	p.enter("g2", "Event 6 of 7: move aa clears 3, as move 2.")
	p.enter("1", "Event 5 of 7: redo clears 4, as move 1.")
	p.enter("g3", `Error: there is no move "3": this game has 2 moves`)
	p.Click(p.Find("0:04.0  undo"))
	p.see("Event 4 of 7")
	p.press("v", "is not finished, so it has no review")
}

func TestTheViewerPlaysAtAChosenSpeed(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.view(srv.abandoned("aa", "u", "ad"))
	p.press("--- ", "playing, 0.25x")
	p.press(" ", "paused, 0.25x")
	p.press(" ++++++", "abandoned here", "paused, 8x")
	p.press("----- ", "Event 1 of", "playing, 0.25x") // again from the start
}

func TestOneKeyRetriesTheBoardOfAReplay(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.view(srv.abandoned("aa"))
	p.press(end+"r", "practice, 6x8", "1. Enter", "Best possible: ")
	p.waitBoard(after())
	p.enter("ad\rx", "Goodbye, boss.")
}

func TestAReviewOpensAtTheCostliestMove(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.finish(after())
	p.Line("review")
	verdict := p.WaitMatch(`The costliest: Move (\d+), (\w\w), lost \d+ squares: (\w\w) was better`)
	p.see("Review of otter's game", "as move "+verdict[1], "Best in reach")
	for square, marks := range map[string]string{verdict[2]: "()", verdict[3]: "<>"} {
		if at := p.tile(square); p.Cell(at.x-1, at.y).Content+p.Cell(at.x+1, at.y).Content != marks {
			t.Errorf("%s is not marked %s:\n%s", square, marks, p.Screen())
		}
	}
	p.press(end, "Game is finished")
	p.press("v", "as move "+verdict[1])
	p.press("q", "Next board on Enter")
}
