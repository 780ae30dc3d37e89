package rules

import "example.org/gridmatch/engine"

// MostStars is what a game that reaches par is given.
const MostStars = 3

// starSteps are the percentages of par that earn one star and two, for boards of
// up to so many squares. They are set so that random moves usually earn one:
// docs/form.md has the measured shares.
var starSteps = []struct{ squares, one, two int }{
	{6 * 8, 55, 93},
	{8 * 10, 55, 87},
	{10 * 12, 58, 85},
	{12 * 14, 63, 88},
	{14 * 16, 66, 88},
}

// Stars judges a score against its board's par, from 0 to MostStars.
func Stars(size engine.Size, cleared, par int) int {
	steps := starSteps[len(starSteps)-1]
	for _, s := range starSteps {
		if size.Rows*size.Cols <= s.squares {
			steps = s
			break
		}
	}
	switch {
	case cleared >= par:
		return MostStars
	case 100*cleared >= steps.two*par:
		return 2
	case 100*cleared >= steps.one*par:
		return 1
	}
	return 0
}
