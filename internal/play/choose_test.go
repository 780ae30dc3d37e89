package play_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/testkit/database"
	"example.org/gridmatch/internal/testkit/rig"
)

func TestTwoPlayersClimbTheLadderAndAnAdminReplaysAfterARestart(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		players := []*rig.Player{s.join(rig.Key(t, "ada")...), s.join(rig.Key(t, "bob")...)}
		for _, size := range append(engine.Ladder(), engine.Ladder()[4]) {
			for _, p := range players {
				equal(t, "the size", p.Board.Size(), size)
				p.Try("u", "Error: cannot undo past the beginning of the game")
				start := p.Board
				p.Move()
				p.Try("u", "\n1. Enter")
				equal(t, "the board after an undo", p.Board, start)
				p.Finish()
			}
			players[0].Try("top "+size.String(), " ada ", " bob ")
		}
		s.Stop()
		s = s.another()
		games := s.rows("games")
		equal(t, "games", len(games), 12)
		for _, g := range games {
			contains(t, s.admin("replay --text "+g.Game), "2. undo", fmt.Sprintf("cleared %d of", g.Cleared), "\nGame is finished")
		}
	})
}

func TestAVisitResumesTheGameWithItsUndoList(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.Deal(roomy)
		ada := rig.Key(t, "ada")
		p := s.join(ada...)
		p.Do("fa")
		p.Do("fa")
		ahead := p.Board
		p.Do("u")
		p.Exit()
		contains(t, p.Transcript(), "is saved", "Connect with the same key")

		back := s.join(ada...)
		back.Want("Resumed game "+p.Game, "\n2. Enter")
		back.Do("redo")
		equal(t, "the board after redo", back.Board, ahead)
		back.Do("u")
		back.Try("u", "cleared 0 of 48", "\n1. Enter")
	})
}

func TestOnlyResetAndSizeAbandonALadderGame(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		p := s.join()
		states := func() (all string) {
			for _, g := range s.rows("games") {
				all = fmt.Sprintf("%s %s %s; ", g.Mode, g.Size, g.State) + all
			}
			return all
		}
		p.Do("r")
		equal(t, "with no events", states(), "")
		finished := s.score(p, 10)
		p.Move()
		ladder := p.Game

		p.Do("board " + roomy)
		practice := p.Game
		p.Do("fa")
		p.Do("fa")
		p.Try("r", "Game "+practice, "cleared 0 of 48")
		p.Try("ladder", "Game "+ladder, "\n2. Enter")
		p.Try("retry "+practice, "has not ended")
		p.Try("resume "+strings.ToLower(practice[:4]+"-"+practice[4:]), "Game "+practice)
		p.Try("retry "+finished, "practice, 6x8")
		p.Finish()
		p.Want("Cleared 10. Best possible: 10", "Resumed game "+ladder, "\n2. Enter")
		equal(t, "after choosing others", states(), "ladder 6x8 finished; ladder 8x10 playing; practice 6x8 playing; practice 6x8 finished; ")

		p.Try("r", "ladder, 8x10, cleared 0", "\n1. Enter")
		p.Move()
		p.Try("size 6X8", "ladder, 6x8, cleared 0")
		contains(t, states(), "finished; ladder 8x10 abandoned; practice", "finished; ladder 8x10 abandoned; ")
		equal(t, "ranked games", len(s.rows("top")), 1)
	})
}

func TestASecondConnectionTakesTheGameOverOnlyWhenAsked(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.Deal(roomy)
		ada := rig.Key(t, "ada")
		first := s.join(ada...)
		first.Do("fa")
		game, board := first.Game, first.Board

		second := s.another().join(ada...)
		second.Want("Game "+game+" is open in another connection. Type resume", "cleared 0 of 48")
		second.Try("resume", "Resumed game "+game)
		equal(t, "the board", second.Board, board)
		contains(t, first.Read("--> "), "Game "+game+" was taken over", "cleared 0 of 48")
		second.Try("u", "\n1. Enter")
		first.Try("resume", "Resumed game "+game+" at move 1")
	})
}

func TestConnectionsThatFightOverAGameLeaveOneValidLog(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		s.Deal(roomy)
		ada := rig.Key(t, "ada")
		players := []*rig.Player{s.join(ada...)}
		players[0].Do("fa")
		game := players[0].Game
		players = append(players, s.join(ada...), s.another().join(ada...))
		var fight sync.WaitGroup
		for _, p := range players {
			fight.Go(func() { p.Send(strings.Repeat("resume "+game+"\nu\nredo\n", 30) + "x\n") })
		}
		fight.Wait()
		for _, p := range players {
			equal(t, "status", p.Wait(), 0)
		}
		contains(t, s.admin("verify"), "No faults")
		contains(t, s.admin("log "+game), `"undo"`, `"redo"`)
	})
}

func TestEventLimit(t *testing.T) {
	t.Parallel()
	o := database.SQLite(t)
	s := server{rig.Start(t, o), t, o}
	for _, choose := range []string{"size 6x8", "board " + roomy} {
		key := rig.Key(t, "ada")
		p := s.join(key...)
		s.Deal(roomy)
		p.Do(choose)
		p.Do("fa")
		p.Exit()
		s.undoAndRedo(p.Game, gamelog.MaxEvents/2-1)

		p = s.join(key...)
		p.Try("fa", "cleared 12 of 48")
		p.Try("u", "Error: this game has reached the limit of 20000 events")
		p.Try("r", "cleared 0 of 48")
		lacks(t, p.Move(), "Error")
		p.Exit()
	}
	contains(t, s.admin("verify"), "No faults in 4 games")
}

func TestResultsSayWhereAGameRanks(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada, bob := s.join(rig.Key(t, "ada")...), s.join(rig.Key(t, "bob")...)
		for _, c := range []struct {
			p       *rig.Player
			cleared int
			want    string
		}{
			{ada, 24, "\nRank 1 on 6x8."},
			{bob, 8, "\nRank 2 on 6x8."},
			{bob, 24, "New personal best! Rank 2 on 6x8."},
			{bob, 16, "Rank 2 on 6x8, with your best of 24."},
			{bob, 48, "all 48 squares cleared in 1 move!\nCleared 48. Best possible: 48\n3 of 3 stars.\nNew record! Rank 1 on 6x8."},
		} {
			s.score(c.p, c.cleared)
			c.p.Want(c.want)
		}
		bob.Try("games", "6x8       4    48     24.0", "Recent scores, oldest first: 8/48 24/48 16/48 48/48", "of the best possible")

		s.SetClock("2027-01-10T23:59:00Z") // a Sunday
		s.score(ada, 16)
		for words, want := range map[string]string{"": "1  bob       48/48", "today": "1  ada       16/48", "week total": "1  bob       48/48      0      4     96"} {
			ada.Try("top 6x8 "+words, want)
		}
		s.SetClock("2027-01-11T00:00:00Z")
		ada.Try("top 6x8 week", "Nobody is on this leaderboard yet.")
	})
}
