package rules

import (
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
)

// LadderSizeNames returns "6x8" and the rest.
func LadderSizeNames() (names []string) {
	for _, size := range engine.Ladder() {
		names = append(names, size.String())
	}
	return names
}

// ParseLadderSize reads one of the five sizes that have a leaderboard.
func ParseLadderSize(text string) (engine.Size, error) {
	size, err := engine.ParseSize(text)
	if err != nil || !slices.Contains(engine.Ladder(), size) {
		return engine.Size{}, fmt.Errorf("%.20q is not a ladder size: they are %s", text, strings.Join(LadderSizeNames(), ", "))
	}
	return size, nil
}
