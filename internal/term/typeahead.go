package term

import (
	"bytes"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/term/keys"
)

func isExit(line string, exits []string) bool {
	return slices.Contains(exits, strings.ToLower(strings.TrimSpace(line)))
}

// DropTypeahead drops what has been typed ahead, for when it was typed in the
// belief that something had worked which has not. It stops at the first way out:
// Ctrl+C, Ctrl+D, or a line that is one of exits, which are in lower case. A line
// that is still being typed is kept.
//
// It returns how many lines, clicks and Ctrl keys were dropped. Call it from a
// model's Update, or between reads.
func (c *Console) DropTypeahead(exits []string) int {
	in := c.in
	in.mu.Lock()
	defer in.mu.Unlock()
	in.collect()
	if in.afterCR {
		in.take(restOfLineEnd(in.pending), 0)
	}
	measure := linesAhead
	if c.IsTerminal() {
		measure = keysAhead
	}
	length, count := measure(in.pending, exits)
	in.take(length, 0)
	c.typing = false
	return count
}

// linesAhead measures the lines of a pipe that are to be dropped.
func linesAhead(b []byte, exits []string) (length, count int) {
	for {
		end := bytes.IndexAny(b[length:], "\r\n")
		if end < 0 || isExit(string(b[length:length+end]), exits) {
			return length, count
		}
		length += end + 1
		if b[length-1] == '\r' {
			length += restOfLineEnd(b[length:])
		}
		count++
	}
}

// keysAhead measures the keys of a terminal that are to be dropped.
func keysAhead(b []byte, exits []string) (length, count int) {
	line := "" // typed since length
	for at := 0; ; {
		n := keys.Length(b[at:])
		if n == 0 {
			return length, count
		}
		msg := keys.Decode(b[at : at+n])
		at += n
		key, _ := msg.(tea.KeyPressMsg)
		_, isClick := msg.(tea.MouseClickMsg)
		switch last := b[at-1]; {
		case last == ctrlC, last == ctrlD && line == "":
			return at - n, count
		case key.Code == tea.KeyEnter && isExit(line, exits):
			return length, count
		case key.Code == tea.KeyEnter:
			if last == '\r' {
				at += restOfLineEnd(b[at:])
			}
			line = ""
			count++
		case key.Code == tea.KeyBackspace:
			line = withoutLastLetter(line)
		case key.Code == tea.KeyEscape:
			line = ""
		case line == "" && key.Code == tea.KeySpace: // on the full screen it plays a move
		case key.Text != "":
			line += key.Text
		case line == "" && (isClick || key.Mod == tea.ModCtrl):
			count++
		}
		if line == "" {
			length = at
		}
	}
}
