package rules

import (
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// A Table names one leaderboard.
type Table struct {
	Size    engine.Size
	Since   time.Time // counts only games finished from then on; zero for all time
	Day     Day       // that day's daily instead of the ladder
	ByTotal bool
}

// A Standing is one row of a leaderboard: a player's best game, and their totals.
type Standing struct {
	Rank     int
	Player   PlayerID
	Name     string
	Size     engine.Size
	Game     gamelog.ID
	Cleared  int
	Squares  int
	Undos    int
	Finished time.Time
	Games    int
	Total    int
}
