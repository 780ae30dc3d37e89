package gamelog

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
)

const (
	formatName = "gridmatch"
	version    = 1
)

type headerLine struct {
	formatLine
	Game    string `json:"game"`
	Player  string `json:"player"`
	Mode    Mode   `json:"mode"`
	Board   string `json:"board"`
	Started string `json:"started"`
}

// A formatLine is the part of a header that every version shares.
type formatLine struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// An eventLine has pointers to tell a missing field from a zero.
type eventLine struct {
	MS      *int64 `json:"ms"`
	Do      Action `json:"do"`
	At      string `json:"at,omitempty"`
	Cleared *int   `json:"cleared"`
}

// Write prints the log as JSON Lines.
func (l Log) Write(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	lines := json.NewEncoder(buffered)
	if err := lines.Encode(headerLine{
		formatLine{formatName, version}, l.Game.String(), l.Player, l.Mode, l.Board.String(), l.Started.UTC().Format(time.RFC3339),
	}); err != nil {
		return err
	}
	for _, e := range l.Events {
		line := eventLine{MS: new(e.Elapsed.Milliseconds()), Do: e.Do, Cleared: &e.Cleared}
		if e.Do == Move {
			line.At = e.At.String()
		}
		if err := lines.Encode(line); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

func decode[Line formatLine | headerLine | eventLine](text []byte) (line Line, err error) {
	err = json.Unmarshal(text, &line)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return line, fmt.Errorf("the field %q cannot be %.30s", wrong.Field, wrong.Value)
	} else if ok {
		return line, errors.New("this is not a JSON object")
	} else if err != nil {
		return line, fmt.Errorf("this is not valid JSON: %w", err)
	}
	return line, nil
}

func parseHeader(text []byte) (h Header, err error) {
	switch f, err := decode[formatLine](text); {
	case err != nil:
		return h, fmt.Errorf("no GridMatch header: %w", err)
	case f.Format != formatName:
		return h, errors.New(`no GridMatch header: a log starts with {"format":"gridmatch",...}`)
	case f.Version > version:
		return h, fault.Hint(fmt.Errorf("this log is version %d, and this build reads up to version %d", f.Version, version),
			"open it with a newer gridmatch")
	case f.Version < 1:
		return h, errors.New("the header has no version")
	}
	line, err := decode[headerLine](text)
	if err != nil {
		return h, err
	}
	h.Player, h.Mode = fault.Printable(fmt.Sprintf("%.40s", line.Player)), line.Mode
	if !slices.Contains([]Mode{Ladder, Practice, Daily, Match, Puzzle}, h.Mode) {
		return h, fmt.Errorf("the mode %.20q is not ladder, practice, daily, match or puzzle", line.Mode)
	}
	h.Game, err = ParseID(line.Game)
	if err != nil {
		return h, err
	}
	// RFC 3339 also allows a space for the T, and lower case, which Go's layout does not.
	started := strings.ToUpper(strings.Replace(line.Started, " ", "T", 1))
	h.Started, err = time.Parse(time.RFC3339, started)
	if err != nil {
		return h, fmt.Errorf("the start %.40q is not an RFC 3339 time", line.Started)
	}
	h.Board, err = engine.ParseBoard(line.Board)
	return h, err
}

func parseEvent(text []byte) (e Event, err error) {
	line, err := decode[eventLine](text)
	switch {
	case err != nil:
		return e, err
	case line.Do == "":
		return e, errors.New(`"do" is missing`)
	case !slices.Contains([]Action{Move, Undo, Redo, Hint, Finish, Abandon}, line.Do):
		return e, fmt.Errorf(`"do" is %.20q, not move, undo, redo, hint, finish or abandon`, line.Do)
	case line.MS == nil || *line.MS < 0 || *line.MS > math.MaxInt64/int64(time.Millisecond):
		return e, errors.New(`"ms" is missing or out of range`)
	case line.Cleared == nil:
		return e, errors.New(`"cleared" is missing`)
	}
	e = Event{Elapsed: time.Duration(*line.MS) * time.Millisecond, Do: line.Do, Cleared: *line.Cleared}
	if e.Do == Move {
		e.At, err = engine.ParseSquare(line.At)
	}
	return e, err
}
