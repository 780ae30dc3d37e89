package tui_test

import (
	"testing"

	"example.org/gridmatch/internal/testkit/client"
)

func TestHelpOpensAtTheKeysOfTheScreen(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.rival("heron", 20)
	p := srv.join("otter")
	p.press("top\r?", "Help", "On a leaderboard")
	p.press("q\r"+f1, "Help", "In a replay", "retry this board")
	p.WaitMatch(`\A.*\n\n In a replay`)
	p.press("?"+client.Esc, "Replay of heron's game")
}

func TestHelpOpensWithOneScreenAndTheWordsAreAPageFurther(t *testing.T) {
	t.Parallel()
	p := serve(t).join("otter")
	p.press(f1, "Clear groups of 3", "pick a group", "3 Puzzles", "5 Scores", "More below: Play, Choose a game")
	p.lacks("retry", "rematch")
	p.press(" ", "take back a move", "retry [ID]")
	p.press(end, "While typing", "? shows that screen's keys")
	p.enter("qhelp form", "How near to the best possible you came", "1. Enter")
}
