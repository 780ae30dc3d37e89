package play_test

import (
	"regexp"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/rig"
)

// opening is a board on which always playing the first move falls short of par.
const opening = "aaabcdbc/bcdbcddc/bcabbdac/dcaacabb/dabdcabd/dabddacd"

func TestListAndBoardChangeNothing(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		p := s.join(rig.Key(t, "ada")...)
		p.Try("list", "\nhead -> [1 start 0] -> nil\n")
		p.Do("board #+#+/#+#+/#+#+")
		p.Do("ｃａ")
		p.Do("cb")
		p.Try("list", "\nhead -> [3 cb 6] -> [2 ca 3] -> [1 start 0] -> nil\n")
		p.Try("board", "Game "+p.Game+", practice, 3x4, cleared 6 of 12", " A | ", "\n3. Enter")
		p.Try("replay "+p.Game+" list", "head -> [2 ca 3] -> [1 start 0] -> nil")
		contains(t, s.admin("replay --list "+p.Game), "head -> [3 cb 6] ->")
	})
}

func TestAbandoningSaysWhatWasLost(t *testing.T) {
	onEach(t, func(_ *testing.T, s server) {
		s.Deal(roomy, roomy)
		p := s.join()
		for _, word := range []string{"r", "size 6x8"} {
			p.Do("fa")
			p.Try(word, "Abandoned game "+p.Game+", with 6 of 48 cleared.")
		}
	})
}

func TestTheLadderSettingKeepsAPlayerAtOneSize(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		p := s.join(key...)
		p.Try("settings ladder stay", "Your ladder setting is stay.")
		p.Finish()
		p.Want("ladder, 6x8, cleared 0")
		s.join(key...).Want("ladder, 6x8, cleared 0")
		p.Try("size 8x10", "ladder, 8x10")
		p.Do("settings ladder climb")
		p.Finish()
		p.Want("ladder, 10x12, cleared 0")
	})
}

var playIt = regexp.MustCompile(`Play it: ssh -t play.example.org (.*)`)

func TestSharedTextLeadsToTheSameBoard(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		ada := s.join(key...)
		ada.Try("share", "Error: you have not finished a game yet")
		for _, opens := range []string{"board", "retry", "board " + opening, "daily 6x8"} {
			ada.Do(opens)
			board := ada.Board
			game := ada.Finish()
			shared := s.join(key...).Do("share") // from another visit
			contains(t, shared, "\nGridMatch ")
			_, got, _ := rig.LastBoard(s.run(playIt.FindStringSubmatch(shared)[1]))
			equal(t, "the board that is shared after "+opens, got, board)
			lacks(t, s.join().Do("share "+game), "GridMatch")
		}
		contains(t, ada.Do("share"), "GridMatch Daily #1 6x8 ", "daily 6x8 2027-01-05", "streak 1")
	})
}

func TestAMatchIsSharedByItsCodeUntilItCloses(t *testing.T) {
	onEach(t, func(t *testing.T, s server) {
		ada := s.join(rig.Key(t, "ada")...)
		ada.Do("challenge")
		board := ada.Board
		ada.Finish()
		code, byCode := strings.CutPrefix(playIt.FindStringSubmatch(ada.Do("share"))[1], "join ")
		equal(t, "shared by its code", byCode, true)
		s.admin("match close " + code)
		_, got, _ := rig.LastBoard(s.run(playIt.FindStringSubmatch(ada.Do("share"))[1]))
		equal(t, "the board that is shared", got, board)
	})
}

func TestAPastDailyIsPractice(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		ada := s.join()
		ada.Do("daily")
		board := ada.Board
		s.SetClock("2027-01-06T10:00:00Z")
		bob := s.join()
		bob.Try("daily 2027-01-05", "The daily of 2027-01-05", "practice, 8x10", "Best possible: 80")
		equal(t, "the board", bob.Board, board)
		bob.Finish()
		equal(t, "rows on that day's table", len(s.rows("top --daily --date 2027-01-05")), 0)
		bob.Try("daily 6x8 yesterday", "Error: nobody opened the 6x8 daily on 2027-01-05")
		bob.Try("daily 2027-01-07", "Error: 2027-01-07 has not come yet")
		bob.Try("daily 5/1/2027", "YYYY-MM-DD")
	})
}

func TestARetryIsComparedWithTheEarlierGame(t *testing.T) {
	onEach(t, func(_ *testing.T, s server) {
		key := rig.Key(t, "ada")
		s.Deal(roomy)
		ada := s.join(key...)
		s.SetClock("2027-01-05T10:00:10Z")
		ada.Do("fa")
		s.SetClock("2027-01-05T10:01:00.050Z")
		ada.Finish()
		ada.Do("retry")
		ada.Try("fa", "Your earlier game had cleared 0 after as much time.")
		ada.Exit()

		s.SetClock("2027-01-05T10:01:20.500Z")
		ada = s.join(key...)
		ada.Want("Your earlier game had cleared 6 after as much time.")
		ada.Finish()
		ada.Want("Your earlier game cleared 48 in 1:00.0. This one cleared as many, in 0:20.")
	})
}

func TestTheBetterLineReachesTheTargetOfATry(t *testing.T) {
	withPars(t, func(_ *testing.T, s server) {
		s.Deal(opening)
		p := s.join()
		game := p.Finish()
		p.Try("review", "The costliest", "Type better")
		line := regexp.MustCompile(`(?m)^\d+\. move (\w\w)`).FindAllStringSubmatch(p.Do("better"), -1)
		p.Want("this line clears")
		p.Try("try", "Any line that reaches the best possible is right", "Best possible: ")
		for _, move := range line {
			p.Do(move[1])
		}
		p.Want("Game is finished", "3 of 3 stars")
		p.Try("try 99 "+game, "has no move 99")
		p.Try("better x", "not the number of a move")

		for _, opens := range []string{"daily", "board " + opening} {
			p.Do(opens)
			p.Finish()
			p.Try("better", "Error: ", "has no review")
			p.Try("try 1", "Error: ")
		}
	})
}
