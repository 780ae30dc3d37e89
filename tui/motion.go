package tui

import (
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
)

const motionStep = 60 * time.Millisecond

// motion returns the frames between two boards: the group bursts, the squares
// above it fall, and any empty column is seen before it closes.
func motion(c event.Cleared) []picture {
	size, before := c.From.Size(), squaresOf(c.From)
	var halfway, fallen squares
	gapped, closes, fallsFar := false, false, false
	for col := range size.Cols {
		drop, left := 0, 0
		for row := size.Rows - 1; row >= 0 && before[row][col] != engine.Empty; row-- {
			if c.Group.Has(engine.Square{Row: row, Col: col}) {
				drop++
				continue
			}
			halfway[row+drop/2][col], fallen[row+drop][col] = before[row][col], before[row][col]
			left++
			fallsFar = fallsFar || drop > 1
		}
		closes, gapped = closes || gapped && left > 0, gapped || left == 0
	}
	frames := []picture{{squares: before, burst: c.Group}}
	if fallsFar { // a fall of one row has no halfway
		frames = append(frames, picture{squares: halfway})
	}
	if closes {
		frames = append(frames, picture{squares: fallen})
	}
	return frames
}
