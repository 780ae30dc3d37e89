package play_test

import (
	"fmt"
	"regexp"
	"testing"

	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/rig"
)

var hinted = regexp.MustCompile(`Hint: (\w\w), a group of`)

func followHints(p *rig.Player) {
	for game := p.Game; p.Game == game; {
		p.Do(hinted.FindStringSubmatch(p.Do("hint"))[1])
	}
}

func TestAHintWarnsFirstAndCostsTheRanking(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		p := s.join(rig.Key(t, "ada")...)
		p.Try("hint", "will not rank")
		lacks(t, p.Said, "Hint:")
		game := p.Finish()
		p.Want("Rank 1")

		p.Try("retry "+game, "Best possible: ")
		followHints(p)
		par := regexp.MustCompile(`Cleared (\d+)\. Best possible: (\d+)`).FindStringSubmatch(p.Said)
		equal(t, "the score of the hints against par", par[1], par[2])

		p.Do("size 6x8")
		lacks(t, p.Said+p.Do("hint")+p.Move(), "Best ")
		followHints(p)
		p.Want("A game with a hint does not rank.", "Best possible: ")
		contains(t, s.admin("log "+s.rows("games")[0].Game), `"do":"hint"`)
		equal(t, "the ranked game", s.rows("top")[0].Game, game)
	})
}

func TestTheSolverKeepsQuietAboutATypedBoard(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		p := s.join(key...)
		p.Do("board " + roomy)
		p.Try("hint", "Error: a board that was typed in has no hints")
		game := p.Finish()
		p.Try("review", "Error: a board that was typed in has no review")
		p.Do("retry")
		p.Try("hint", "Error: a board that was typed in has no hints")
		lacks(t, p.Transcript()+s.run("replay "+game, key...), "Best ", "of a possible")
		equal(t, "solve over SSH", client.Run(t, s.Addr, "solve "+roomy, s.Admin...).Status, 2)

		boss := s.join(s.Admin...)
		boss.Try("board "+roomy, "Best possible: 48")
		boss.Try("hint", "Hint: ")
		boss.Try("review "+game, "Perfect play")
	})
}

func TestAReviewNamesTheCostliestMove(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		// Clearing the middle row first would join the odd # to the three below it.
		s.Deal("......../......../......../a......./bbb...../aaa.....")
		key := rig.Key(t, "ada")
		p := s.join(key...)
		game := p.Game
		p.Do("ea")
		p.Try("review "+game, "Error: game "+game+" is not finished")
		p.Do("u")
		p.Do("fa")
		p.Try("fa", "\nCleared 6. Best possible: 7\n1 of 3 stars.\n")
		p.Try("review", "The costliest: Move 1, fa, lost 1 square: e", "fa strands 1 square (da) that the line from e")
		contains(t, s.run("review --json "+game), `{"move":1,"at":"fa","best_before":7,"best_after":6,"better":"e`,
			`{"move":2,"at":"fa","best_before":6,"best_after":6,"better":null,"proven":true}`)
	})
}

func TestTheDailyIsOneFairBoardWhoseFirstGameCounts(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		adaKey, bobKey := rig.Key(t, "ada"), rig.Key(t, "bob")
		ada, bob := s.join(adaKey...), s.another().join(bobKey...)
		ada.Send("daily 6x8\n")
		bob.Try("daily 6x8", "daily, 6x8")
		ada.Read("--> ")
		board := ada.Board
		equal(t, "the board on another server", bob.Board, board)

		ada.Move()
		ada.Try("hint", "Error: today's daily has no hints")
		ada.Try("r", "Game "+ada.Game, "cleared 0 of 48")
		counted := ada.Finish()
		ada.Want("Rank 1 on the 6x8 daily.", "Best possible: 48", "ladder, 6x8")
		ada.Try("daily 6x8", "that is the one that counts")
		second := ada.Finish()
		ada.Want("Only your first game on a daily counts.")
		equal(t, "the daily's table", fmt.Sprint(len(s.rows("top --daily")), s.rows("top --daily")[0].Game), fmt.Sprint(1, counted))
		equal(t, "the ladder's table", len(s.rows("top")), 0)

		ada.Try("review "+counted, "Error: today's daily has no review")
		ada.Try("retry "+counted, "Error: today's daily cannot be retried")
		bob.Try("replay "+counted, "hidden until the day ends")
		lacks(t, bob.Do("replay"), counted)
		contains(t, s.admin("log "+counted), `"mode":"daily"`)

		s.SetClock("2027-01-06T00:00:00Z")
		contains(t, s.run("log "+counted, bobKey...), board.String())
		contains(t, client.Run(t, s.Addr, "log "+second, bobKey...).Stderr, "private")
		ada.Try("retry "+counted, "Best possible: 48")
		followHints(ada)
		ada.Want("all 48 squares cleared")
	})
}

func TestADailyCountsForTheDayWhoseBoardItIs(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		if err := s.Store.Set(store.Timezone, "Asia/Tokyo"); err != nil {
			t.Fatal(err)
		}
		s = s.another()
		s.SetClock("2027-01-05T23:59:00+09:00")
		p := s.join()
		p.Do("daily")
		first := p.Board
		p.Move()
		s.SetClock("2027-01-06T00:01:00+09:00")
		game := p.Finish()
		equal(t, "the first day's table", s.rows("top --daily --date 2027-01-05")[0].Game, game)
		equal(t, "the second day's", len(s.rows("top --daily")), 0)

		p.Try("daily", "Daily #2, for 2027-01-06", "your first game counts")
		if p.Board == first {
			t.Error("the second day has the same board")
		}
		p.Finish()
		p.Want("Streak: 2 days.")
	})
}

func TestAGuestsDailyNeverCountsForAnotherPlayer(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada, guest := s.join(rig.Key(t, "ada")...), s.join()
		ada.Do("code")
		guest.Do("daily 6x8")
		guest.Finish()
		guest.Do("daily 8x10")
		guest.Move()
		guest.Try("login "+ada.Code(), "daily, 8x10")
		guest.Finish()
		equal(t, "the daily's table", len(s.rows("top --daily")), 0)
		ada.Try("daily 6x8", "your first game counts")
	})
}
