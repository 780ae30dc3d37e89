package gamelog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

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
	log, err := parse(AsUTF8(limited))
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
	lines.Split(splitLines)
	number := 1
	for ; lines.Scan(); number++ {
		// Joined files have byte-order marks inside, and DOS tools end with Ctrl+Z.
		text := bytes.Trim(lines.Bytes(), " \t\r\n\ufeff\u00a0\x1a")
		if len(text) > 0 {
			if err := log.add(text, number); err != nil {
				return log, &LineError{number, err}
			}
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

// AsUTF8 decodes a text file by its byte-order mark or, without one, by the zero
// byte that UTF-16 gives the first character.
func AsUTF8(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	encoding := unicode.UTF8
	head, _ := buffered.Peek(2)
	if len(head) == 2 && head[0] == 0 {
		encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	} else if len(head) == 2 && head[1] == 0 {
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return transform.NewReader(buffered, unicode.BOMOverride(encoding.NewDecoder()))
}

var lineEnd = regexp.MustCompile(`^\r{0,2}\n|^\r`)

// splitLines ends a line at LF, CR, CRLF, or the CRCRLF of two conversions.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end >= 0 && (atEOF || end+2 < len(data)):
		return end + len(lineEnd.Find(data[end:])), data[:end], nil
	case atEOF && len(data) > 0:
		return len(data), data, nil
	}
	return 0, nil, nil
}
