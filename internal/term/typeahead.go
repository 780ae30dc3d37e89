package term

import (
	"bytes"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/term/keys"
)

// waysOut are the lines that DropTypeahead keeps.
var waysOut = []string{"x", "exit", "q", "quit"}

func isWayOut(line string) bool {
	return slices.Contains(waysOut, strings.ToLower(strings.TrimSpace(line)))
}

// DropTypeahead drops what has been typed ahead, for when it was typed in the
// belief that something had worked which has not. It stops at the first way out:
// Ctrl+C, Ctrl+D, or a line that says x, exit, q or quit. A line that is still
// being typed is kept.
//
// It returns how many lines, clicks and Ctrl keys were dropped. Call it from a
// model's Update, or between reads.
func DropTypeahead(c *Console) int {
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
	length, count := measure(in.pending)
	in.take(length, 0)
	in.drops++
	notify(in.news) // a reader may be waiting for what was collected here
	c.typing = false
	return count
}

// linesAhead measures the lines of a pipe that are to be dropped.
func linesAhead(b []byte) (length, count int) {
	for {
		end := bytes.IndexAny(b[length:], "\r\n")
		if end < 0 || isWayOut(string(b[length:length+end])) {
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
func keysAhead(b []byte) (length, count int) {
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
		case key.Code == tea.KeyEnter && isWayOut(line):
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
