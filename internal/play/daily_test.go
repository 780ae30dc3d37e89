package play_test

import (
	"slices"
	"strings"
	"testing"

	"example.org/gridmatch/internal/testkit/rig"
)

func TestTheDailyShowsHowEverybodyScored(t *testing.T) {
	withPars(t, func(t *testing.T, s server) {
		key := rig.Key(t, "ada")
		ada, bob := s.join(key...), s.another().join()
		bob.Try("daily", "Daily #1, for 2027-01-05", "daily, 8x10")
		bob.Finish()
		ada.Do("daily")
		ada.Finish() // by the same moves
		ada.Want("Daily #1, 2 players so far:\n   80 |", "|"+strings.Repeat("#", 30)+" 2 <- you\n", "Streak: 1 day. Next daily in 14h 00m.")
		lacks(t, ada.Said, "solution")
		ada.Try("share", "GridMatch Daily #1 ", "of a possible 80\n0 undos, streak 1\nPlay it: ssh -t play.example.org daily\n")
		ada.Try("daily", "that is the one that counts", " 2 <- you\n")
		ada.Try("solution 2027-01-05", "Error: a daily's solution is shown once its day has ended")

		s.SetClock("2027-01-06T23:00:00Z")
		ada = s.join(key...)
		ada.Try("daily", "Daily #2, ")
		ada.Finish()
		ada.Want("Daily #2, 1 player so far:", "Streak: 2 days. Next daily in 1h 00m.", "Type solution to see")
		ada.Try("solution", "Daily #1: this line clears 80 of 80")
	})
}

func TestTodaysDailyCannotBeTypedIn(t *testing.T) {
	onEach(t, func(_ *testing.T, s server) {
		p := s.join()
		p.Do("daily")
		daily, stranger := p.Board, s.join()
		mirrored := strings.Split(daily.String(), "/")
		for i, row := range mirrored {
			letters := []byte(row)
			slices.Reverse(letters)
			mirrored[i] = string(letters)
		}
		for _, code := range append(disguises(daily), strings.Join(mirrored, "/")) {
			stranger.Try("board "+code, "Error: that is today's daily board")
		}
		s.SetClock("2027-01-06T00:00:00Z")
		stranger.Try("board "+daily.String(), "practice, 8x10")
	})
}
