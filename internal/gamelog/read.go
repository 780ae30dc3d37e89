package gamelog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFile = 16 << 20
	maxLine = 1 << 20
)

// Memory returns the most bytes that a log of so many events holds, with every
// position worked out and worded.
func Memory(events int) int { return 600 * events }

// Read parses a log, however an editor or a shell has saved it. It checks the
// syntax only: Valid and Audit check the play. For a damaged log it returns the
// part before the fault, whose Game is zero if there is no header.
func Read(r io.Reader) (Log, error) {
	limited := &io.LimitedReader{R: r, N: maxFile + 1}
	log, err := parse(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	_, rest := io.Copy(io.Discard, limited)
	if err == nil {
		err = rest
	}
	if limited.N == 0 {
		return Log{}, fmt.Errorf("this file is larger than %d MiB, the limit for a log", maxFile>>20)
	}
	return log, err
}

func parse(r io.Reader) (log Log, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	number := 1
	for lines.Scan() {
		for text := range bytes.SplitSeq(bytes.TrimRight(lines.Bytes(), "\r"), []byte("\r")) { // a lone CR ends a line too
			if err := log.add(bytes.TrimSpace(text), number); err != nil {
				return log, &LineError{number, err}
			}
			number++
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return log, &LineError{number, fmt.Errorf("it is longer than %d MiB", maxLine>>20)}
	case err == nil && log.Game == 0:
		return log, errors.New("the log is empty")
	default:
		return log, err
	}
}

func (l *Log) add(text []byte, number int) error {
	if len(text) == 0 {
		return nil
	}
	if l.Game == 0 {
		header, err := parseHeader(text)
		if err == nil {
			l.Header = header
		}
		return err
	}
	if len(l.Events) > MaxEvents {
		return fmt.Errorf("a game cannot have more than %d events", MaxEvents)
	}
	event, err := parseEvent(text)
	if err == nil {
		l.Events, l.lines = append(l.Events, event), append(l.lines, number)
	}
	return err
}
