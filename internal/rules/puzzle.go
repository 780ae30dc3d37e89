package rules

import (
	"math"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
)

// The figures of the rules of puzzles. See docs/puzzles.md.
const (
	FirstRating = 1000
	RatingNeeds = 10 // puzzles tried, before a rating is on the table

	EasiestPuzzle = 700
	HardestPuzzle = 2200

	// ease is how far below a player's rating Elo's rule expects two wins in three.
	ease = 120
)

// ErrPuzzleGone refuses the first move on a puzzle that is no longer the one
// that waits for the player. Otherwise a second connection could try it again.
const ErrPuzzleGone Refusal = "that was not played, since you have moved on from this puzzle in another connection"

// ErrPuzzleWaits refuses to open the player's own puzzle as practice.
const ErrPuzzleWaits Refusal = "that is the puzzle that waits for you, which cannot be practised until it has ended: type puzzle to try it"

// A Puzzle is a position that can be cleared, dealt to one player for one attempt.
type Puzzle struct {
	Turn       int // among the player's puzzles, from 1
	Board      engine.Board
	Lesson     int        // from 1 to Lessons, or 0 if it is rated
	Difficulty int        // on the scale of ratings; 0 for a lesson
	Game       gamelog.ID // the attempt, once it has begun
	Ended      bool
	Gain       int // what its end added to the rating; below 0 for a failure
}

// Lessons is how many unrated puzzles a newcomer starts with.
const Lessons = len(lessonBoards)

var lessonBoards = [...]string{
	".a.c./abbbc/aaacc",    // a fall makes a group
	".cbc./aabcc/aabac",    // a closing column makes one
	"cdc/cdd/cbb/ccb",      // a fall breaks one
	".dc../dddcc/cccdc",    // a spare group can go first
	"bbbd../ccada./acaaad", // a stray needs two moves, in the right order
}

// PuzzleLesson returns a lesson, from 1 to Lessons.
func PuzzleLesson(n int) Puzzle {
	board, _ := engine.ParseBoard(lessonBoards[n-1]) // a test solves each
	return Puzzle{Turn: n, Board: board, Lesson: n}
}

// Difficulty rates a puzzle from the chance that random moves clear it, and the
// moves in its shortest solution. By Elo's scale, 400 points are odds of ten to one.
func Difficulty(chance float64, depth int) int {
	return int(math.Round(400 + 400*math.Log10((1-chance)/chance) + 50*float64(depth)))
}

// Solved reports whether the game is a puzzle that was cleared.
func (g Game) Solved() bool { return g.Mode == gamelog.Puzzle && g.Cleared == g.Squares }

// A Rating measures a player's skill at puzzles.
type Rating struct {
	Points        int
	Solved, Tried int
	Latest        time.Time // when the latest of them ended
	Rank          int       // on the table, where that was asked for; else 0
}

// NewRating returns the rating of a player who has tried no rated puzzle.
func NewRating() Rating { return Rating{Points: FirstRating} }

// After returns the rating after an attempt. It moves quickly at first, while
// little is known of the player.
func (r Rating) After(difficulty int, solved bool, at time.Time) Rating {
	expected := 1 / (1 + math.Pow(10, float64(difficulty-r.Points)/400))
	stake := max(32, 1600/float64(r.Tried+8))
	score := 0.0
	if solved {
		score = 1
		r.Solved++
	}
	r.Points += int(math.Round(stake * (score - expected)))
	r.Tried++
	r.Latest = at
	return r
}

// NextDifficulty returns the difficulty at which the player solves two in three.
func (r Rating) NextDifficulty() int { return min(max(r.Points-ease, EasiestPuzzle), HardestPuzzle) }

// Stands reports whether the rating is on the table at a time.
func (r Rating) Stands(now time.Time) bool {
	return r.Tried >= RatingNeeds && !r.Latest.Before(RatingsSince(now))
}

// RatingsSince returns when a player's latest puzzle must have ended, for them
// to be on the table. Ratings lapse as form does.
func RatingsSince(now time.Time) time.Time { return formSince(now) }

// A RatedPlayer is one row of the table of ratings.
type RatedPlayer struct {
	Player PlayerID
	Name   string
	Rating
}

// A RatingFilter selects rows of the table of ratings. Its zero value selects all.
type RatingFilter struct {
	Names     Pattern
	Class     ClassID // ranks only that class's students
	AfterRank int
}
