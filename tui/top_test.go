package tui_test

import (
	"fmt"
	"testing"

	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestLeaderboardTabs(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.SetClock("2026-12-01T10:00:00Z")
	srv.rival("heron", 40)
	srv.SetClock("2027-01-04T10:00:00Z")
	srv.rival("lynx", 30)
	srv.SetClock("2027-01-05T10:00:00Z")
	srv.Deal(rig.Scoring(25), rig.Scoring(25))
	wren := rig.Join(t, srv.Addr, rig.Key(t, "wren")...)
	wren.Finish()
	wren.Do("size 6x8")
	wren.Finish()

	p := srv.join("otter")
	p.enter("top", "[6x8]", "[all time]", "[best]", "1  heron", "2  lynx", "3  wren")
	p.press("B", "[total]", "1  wren", "2  heron")
	p.press("b"+client.Tab, "[this week]", "1  lynx", "2  wren")
	p.press(client.Tab, "[today]", "1  wren")
	p.press(client.Tab, "[daily]", "Nobody is on this leaderboard yet.")
	p.press(client.Enter+shiftTab+client.Left, "[puzzles]", "10 rated puzzles")
	p.press(client.Left, "[today]", "[14x16]", "Nobody")
	p.Click(p.Find("6x8"))
	p.see("[6x8]", "1  wren")
	p.Click(p.Find("all time"))
	p.see("[all time]", "1  heron")
	p.press(client.Esc, "1. Enter")
}

func TestTheLeaderboardShowsOnesOwnRowWhereverItRanks(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	for rank := 1; rank <= 24; rank++ {
		if rank != 21 {
			srv.rival(fmt.Sprint("rival", rank), 49-rank)
		}
	}
	srv.Deal(rig.Scoring(49 - 21))
	p := srv.connect(rig.Key(t, "otter")...)
	p.enter("aa", "Rank 21 on 6x8.")
	p.enter("top", " 1  rival1", "19  rival19", "20  rival20", "22  rival22", "23  rival23")
	p.WaitMatch(`> +21  otter`)
	p.Send(home)
	p.WaitMatch(`(?s)> +1  rival1 .*\* +21  otter`)
}

func TestLeaderboardsFollowOtherPlayers(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	srv.rival("heron", 30)
	playing, looking := srv.join("otter").settled(), srv.join("wren")
	playing.press("a", "1 heron")
	looking.enter("top", "1  heron")
	srv.rival("lynx", 40)
	playing.see("1 lynx", "2 heron", "--> a")
	looking.see("1  lynx", "2  heron")
	looking.enter("", "Replay of heron's game") // the choice stays with its player
	looking.press("q", "[all time]")
	for range 2 {
		looking.Click(looking.Find("lynx"))
	}
	looking.see("Replay of lynx's game")
}

func TestTodaysDailyIsHiddenOnEveryWayIn(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	heron := rig.Join(t, srv.Addr, rig.Key(t, "heron")...)
	heron.Do("daily")
	game := heron.Finish()
	heron.Move()
	unfinished := heron.Game

	const hidden = "Error: other players' moves on today's daily are hidden"
	p := srv.join("otter")
	p.enter("top daily", "1  heron")
	p.enter("", hidden, "[daily]")
	p.enter("qreplay", "There are no games to show.")
	p.enter("qreplay "+game, hidden, "-->")
	p.enter("replay "+unfinished, "is private")

	admin := srv.connect(srv.Admin...)
	admin.enter("replay", game, unfinished)
	admin.enter("qtop daily\r", "Replay of heron's game")

	srv.SetClock("2027-01-06T00:00:01Z")
	p.enter("replay", "Replays", game)
	p.lacks(unfinished)
	p.enter("", "Replay of heron's game")
}

// They are more than the server wakes at once, and none of them presses a key.
func TestARecordReachesEveryoneInACrowd(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	var crowd []player
	for range 60 {
		crowd = append(crowd, srv.connect().settled())
	}
	srv.rival("heron-7", 40)
	for _, p := range crowd {
		p.see("1 heron-7")
	}
}

func TestTheTableByFormSaysHowToGetOnIt(t *testing.T) {
	t.Parallel()
	serve(t).join("otter").press("top form\r", "settings ladder stay")
}
