package wording_test

import (
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func TestAGuessIsNeverPassedOffAsAProof(t *testing.T) {
	guess := rules.Review{{BestBefore: 219, BestAfter: 200, Better: &engine.Square{Row: 1}}, {BestBefore: 200, BestAfter: 200}}
	unproved := rules.Par{Best: 219, Solved: true}
	for got, want := range map[string]string{
		wording.ReviewSummary(guess):      "The costliest: Move 1, aa, may have lost 19 squares: ba looks better (not proved).",
		wording.Verdict(guess, 1):         "Move 2, aa: nothing better was found (not proved).",
		wording.ReviewSummary(guess[1:]):  "The solver found nothing better than these moves (not proved).",
		wording.AgainstPar(180, unproved): "180 cleared, best found 219",
		wording.AgainstPar(221, unproved): "221 cleared, best found 221",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
