package rules

import (
	"slices"
	"time"

	"example.org/gridmatch/internal/gamelog"
)

// Tempo is how quickly a game's moves were made.
type Tempo struct {
	Moved      bool          // the others mean nothing without a move
	FirstMove  time.Duration // from when the board was shown
	MedianMove time.Duration // each from the event before it
}

// TempoOf returns the tempo of a game's events.
func TempoOf(events []gamelog.Event) Tempo {
	var tempo Tempo
	var times []time.Duration
	var before time.Duration
	for _, e := range events {
		if e.Do == gamelog.Move {
			if !tempo.Moved {
				tempo = Tempo{Moved: true, FirstMove: e.Elapsed}
			}
			times = append(times, e.Elapsed-before)
		}
		before = e.Elapsed
	}
	if tempo.Moved {
		slices.Sort(times)
		tempo.MedianMove = (times[len(times)/2] + times[(len(times)-1)/2]) / 2
	}
	return tempo
}
