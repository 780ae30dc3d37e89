package play_test

import (
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/rules"
)

func TestAGuessIsNeverPassedOffAsAProof(t *testing.T) {
	guess := play.Review{{BestBefore: 219, BestAfter: 200, Better: &engine.Square{Row: 1}}, {BestBefore: 200, BestAfter: 200}}
	equal(t, "a loss", guess.Summary(), "The costliest: Move 1, aa, may have lost 19 squares: ba looks better (not proved).")
	contains(t, guess.Verdict(1)+guess[1:].Summary(), "nothing better was found (not proved)", "your moves (not proved)")
	equal(t, "par", play.ParText(180, rules.Par{Best: 219, Solved: true}), "180 cleared, best found 219")
	equal(t, "a beaten par", play.ParText(221, rules.Par{Best: 219, Solved: true}), "221 cleared, best found 221")
}
