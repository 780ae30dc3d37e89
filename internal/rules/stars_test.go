package rules_test

import (
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/rules"
)

func TestStarsRiseWithTheScoreAndOnlyParHasThree(t *testing.T) {
	for _, size := range append(engine.Ladder(), engine.Size{Rows: 5, Cols: 9}) {
		par, before := size.Rows*size.Cols-3, 0
		for cleared := range par + 2 {
			stars := rules.Stars(size, cleared, par)
			if stars < before || stars > before+1 || (stars == rules.MostStars) != (cleared >= par) {
				t.Errorf("on %s, %d of a par of %d gets %d stars, and one less gets %d", size, cleared, par, stars, before)
			}
			before = stars
		}
	}
}
