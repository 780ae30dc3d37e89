package tui_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

// tour visits every view, always with the same games and times.
func tour(t *testing.T, theme string, opts []client.Option, visit func(view string, p player)) {
	srv := serve(t)
	for i, name := range []string{"heron", "lynx", "puffin", "cs102-17", "marten", "wren"} {
		srv.rival(name, 45-4*i)
	}
	srv.SetClock("2027-01-05T11:00:00Z")
	p := srv.join("otter", opts...)
	if theme != "" {
		p.enter("settings theme "+theme, "setting is "+theme)
	}
	visit("first", p)
	p.press(client.Tab, "ad is a group of 4")
	visit("selected", p)

	p.Send(client.Esc)
	p.WaitGone("is a group of")
	board := after()
	for move := 1; board.HasMove(); move++ {
		srv.SetClock(fmt.Sprintf("2027-01-05T11:00:%02d.050Z", 3*move))
		at := board.Moves()[0]
		p.Line(at.String())
		if board = must(board.Play(at)); board.HasMove() {
			p.waitBoard(board)
		}
		if move == 3 {
			visit("playing", p)
			p.enter("u\rlist", "The undo list")
			visit("list", p)
			p.press("yq", "4. ")
		}
	}
	p.press(hold, "Game is finished", "Best possible", "Rank")
	visit("finished", p)

	look := func(view, line, shows string) {
		t.Helper()
		p.enter(line, shows)
		visit(view, p)
	}
	back := func() { p.press("q", "-->") }
	look("leaderboard", "top", "heron")
	p.press(client.Enter+client.Right+client.Right, "Event 3 of")
	visit("replay", p)
	p.press("v", "The costliest")
	visit("review", p)
	p.Send("q")
	back()
	look("share", "share", "Play it")
	back()
	look("browser", "replay", "Replays")
	back()
	look("help", "help", "More below")
	back()
	look("settings", "settings", "animation")
	back()

	srv.SetClock("2027-01-05T12:00:00Z")
	srv.Deal(opening)
	star := rig.Join(t, srv.Addr, rig.Key(t, "finch")...)
	srv.SetClock("2027-01-05T12:00:04.050Z")
	star.Move()
	look("live", "watch", "finch")
	look("watch", "", "cleared 3 of 48")
	p.Send("q")
	back()

	srv.Deal(oneMove(engine.Ladder()[1]), oneMove(engine.Ladder()[2]), strings.Repeat("/aaaaaaaaaaaaaa", 12)[1:])
	p.enter("r\raa", "Best possible: 50")
	p.enter("aa", "Best possible: 84")
	p.press("aa\r"+hold, "Best possible: 168")
	visit("finished-largest", p)
	p.press(client.Enter+client.Tab, "is a group of")
	visit("largest", p)
	look("history", "games", "Average")

	p.press("q3", "Lesson 1")
	visit("lesson", p)
	p.enter("ba", "Failed.")
	visit("failed", p)
	p.press("4", "Race a friend")
	visit("race", p)

	srv.Deal(opening)
	p = srv.connect(opts...)
	p.enter("name stoat", "Sign-in code: ")
	p.Line("aa")
	p.waitBoard(after("aa"))
	visit("guest", p)
	look("code", "x", "any key")
}
