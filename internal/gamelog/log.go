// Package gamelog is the record of a game: its format on disk, and what each
// event does to the engine. Play, resume, replay, watch and verify all go
// through Position, so they cannot disagree.
package gamelog

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/crockford"
)

// MaxEvents is how many events a game may have before the one that ends it.
const MaxEvents = 20_000

// An ID names a game. The zero ID names none.
type ID int64

const idDigits = 8

// NewID returns a random ID that a spreadsheet will not take for a number, as it
// would 1234E567.
func NewID() ID {
	for {
		id := ID(rand.Int64N(1 << (5 * idDigits)))
		if strings.Trim(id.String(), "0123456789E") != "" {
			return id
		}
	}
}

// ParseID reads an ID, ignoring case, spaces and dashes.
func ParseID(text string) (ID, error) {
	n, ok := crockford.Parse(text, idDigits)
	if !ok || n == 0 {
		return 0, fmt.Errorf("%.20q is not a game ID: one has %d letters and digits, such as 7KQ2M9XD", text, idDigits)
	}
	return ID(n), nil
}

func (id ID) String() string { return crockford.Format(uint64(id), idDigits) }

// A Mode says where a game's board came from.
type Mode string

// The modes.
const (
	Ladder   Mode = "ladder"
	Practice Mode = "practice"
	Daily    Mode = "daily"
	Match    Mode = "match"
	Puzzle   Mode = "puzzle"
)

// An Action is a kind of event.
type Action string

// The actions.
const (
	Move    Action = "move"
	Undo    Action = "undo"
	Redo    Action = "redo"
	Hint    Action = "hint"
	Finish  Action = "finish"
	Abandon Action = "abandon"
)

// An Event is one thing that happened in a game.
type Event struct {
	Elapsed time.Duration // since the start, in whole milliseconds
	Do      Action
	At      engine.Square // of a Move only
	Cleared int           // the score afterwards
}

// A Header says whose game a log is, and holds the board itself so that no
// replay depends on a random generator.
type Header struct {
	Game    ID
	Player  string
	Mode    Mode
	Board   engine.Board
	Started time.Time
}

// A Log is a whole game, or as much of it as has been played.
type Log struct {
	Header
	Events []Event
	lines  []int // each event's line, when it was read from a file
}

// A LineError is a fault at one line of a log.
type LineError struct {
	Line  int
	Cause error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }
func (e *LineError) Unwrap() error { return e.Cause }

func (l Log) faultAt(event int, cause error) error {
	if event < len(l.lines) {
		return &LineError{l.lines[event], cause}
	}
	return &LineError{event + 2, cause}
}

// Pause returns how long a replay waits before an event: the time that the
// player took, but long enough to see and not so long as to bore.
func (l Log) Pause(event int) time.Duration {
	pause := l.Events[event].Elapsed
	if event > 0 {
		pause -= l.Events[event-1].Elapsed
	}
	return min(max(pause, 250*time.Millisecond), 3*time.Second)
}
