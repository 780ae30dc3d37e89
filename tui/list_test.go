package tui_test

import (
	"fmt"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestHistory(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.rival("heron", 44)
	srv.Deal(rig.Scoring(10), rig.Scoring(31), opening)
	p := srv.connect(rig.Key(t, "otter")...)
	p.enter("games", "There are no games to show.")
	p.enter("qaa\rsize 6x8\raa\rsize 6x8\rad\rboard aaa/bbb\rgames", "Recent scores", "10/48", "31/48", "4/48")
	p.WaitMatch(`6x8 +2 +31 +20\.5`)
	p.lacks("heron")
	p.enter(client.Down, "Replay of otter's game", "clears 31")
	p.press("q"+client.Up, "c continue")
	p.press("c", "Resumed game", "2. Enter")
	p.waitBoard(after("ad"))
}

func TestBrowserFilters(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	old := srv.rival("cs102-1", 10)
	srv.SetClock("2027-01-06T10:00:00Z")
	recent := srv.rival("cs102-2", 20)
	heron := rig.Join(t, srv.Addr, rig.Key(t, "heron")...)
	other := heron.Finish()
	heron.Move()
	larger := heron.Game

	p := player{client.Dial(t, srv.Addr, srv.Admin...).Start("replay"), t}
	lists := func(keys, filter string, games ...string) {
		t.Helper()
		p.Send(keys)
		p.WaitMatch(filter)
		p.Until(fmt.Sprint("only ", games), func() bool { return fmt.Sprint(gameID.FindAllString(p.Screen(), -1)) == fmt.Sprint(games) })
	}
	lists("", "Player all", larger, other, recent, old)
	lists("pCS102-*\r", `Player CS102-\*`, recent, old)
	lists("d2027-01-05\r", "Date 2027-01-05", old)
	lists("d5/1/27\r", "Error: .*YYYY-MM-DD", old)
	lists("d\rp\rs", "Size 6x8", other, recent, old)
	lists("s", "Size 8x10", larger)
	lists("sssst", "Size all +State playing", larger)
	lists("t", "State finished", other, recent, old)
	p.press("pheron", ": heron")
	lists(client.Esc, "Enter open", other, recent, old)
	p.Send("q")
	if status := p.Wait(); status != 0 || p.Screen() != "" {
		t.Errorf("exit status %d, leaving %q", status, p.Screen())
	}
}

func TestBrowserPages(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	heron := rig.Join(t, srv.Addr, rig.Key(t, "heron")...)
	var newestFirst []string
	for range 12 {
		heron.Do("board aaa")
		newestFirst = append([]string{heron.Finish()}, newestFirst...)
	}
	p := player{client.Dial(t, srv.Addr, srv.Admin...).Start("replay", client.Window(80, 12)), t}
	chooses := func(keys string, game, page int) {
		t.Helper()
		p.press(keys, "> "+newestFirst[game], fmt.Sprint("Page ", page))
	}
	for game := range 11 {
		chooses("", game, game/5+1)
		p.Send(client.Down)
	}
	chooses(client.Down+client.Down, 11, 3)
	chooses(pageUp, 6, 2)
	chooses(client.Up+client.Up, 4, 1)
	chooses(pageDown, 9, 2)
	chooses(home, 0, 1)
	chooses("\x1b[<65;9;9M\x1b[<66;9;9M\x1b[<67;9;9M"+pageDown, 6, 2) // the wheel: down, left and right
	p.enter("", "Game "+newestFirst[6])
}

func TestWatchFollowsAPlayerFromBoardToBoard(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	star, p := srv.join("heron"), srv.join("otter")
	p.enter("watch", "Nobody is in the middle of a game")
	star.enter("ad", "2. Enter")
	p.press(" ", "heron")
	p.enter("", "Watching heron")
	p.waitBoard(after("ad"))
	star.see("1 watching")

	star.enter("code", "Sign-in code")
	star.enter("u", "1. Enter")
	p.waitBoard(after())
	star.finish(after())
	p.see("Game is finished")
	star.press(client.Enter+client.Tab+client.Enter, "2. Enter")
	p.see("Game "+star.game(), "8x10")
	p.lacks("Sign-in code")

	p.press("q", "Being played", "8x10")
	star.WaitGone("watching")
	p.enter("", "Watching heron")
	star.Send(client.CtrlC)
	p.see("heron has left.")
}
