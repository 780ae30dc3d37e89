package check

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
)

const (
	symbols = "#+-@"
	blanks  = " ._·"
	// widest is where a line is cut. The largest board fits with room to spare.
	widest = 400
	// leastLabels keeps "A B" in a sentence from passing for the labels under a board.
	leastLabels = 3
	// mostBetween is how many rules or empty lines may come before a row.
	mostBetween = 3
	// mostKept is how many lines of an answer a report may need.
	mostKept = 100
)

// screenLines returns output as a terminal would show it, without colour.
func screenLines(output string) (lines []string) {
	for text := range strings.SplitSeq(ansi.Strip(strings.ToValidUTF8(output, "?")), "\n") {
		var line []rune
		col := 0
		for _, r := range text {
			switch {
			case r == '\r':
				col = 0
			case r == '\b':
				col = max(col-1, 0)
			case r == '\t':
				col += 8 - col%8
			case col < widest && (r == 0 || !unicode.IsControl(r)):
				for len(line) <= col {
					line = append(line, ' ')
				}
				line[col] = max(r, ' ') // in C, an empty square is often a zero
				col++
			}
		}
		lines = append(lines, strings.TrimRight(string(line), " "))
	}
	return lines
}

// An answer is what a program printed between two inputs.
type answer struct {
	lines  []string // the last of them, to quote
	boards []grid
	text   []string // the lines with words or numbers that are no part of a board
	below  int      // where the text after the last board starts
	// unreadable is set if the last thing that looked like a board could not be read.
	unreadable *badLine
}

type badLine struct{ line, why string }

// A reader finds boards in one run's output. It keeps the position of each column's squares,
// by the line of labels. A full board shows them, even where the labels are a little out of line.
type reader map[string][]int

func (r reader) read(lines []string) answer {
	a := answer{lines: slices.Clone(lines[max(len(lines)-mostKept, 0):])}
	for i := 0; i < len(lines); i++ {
		labels := readLabels(lines[i])
		if rows, used := findRows(lines[i+1:]); len(rows) >= 2 && len(labels.spans) > 0 {
			var board grid
			if board, a.unreadable = r.board(labels, rows); a.unreadable == nil {
				a.boards, a.below = append(a.boards, board), len(a.text)
			}
			i += used
			continue
		}
		if a.unreadable == nil && looksLikeRow.MatchString(lines[i]) {
			a.unreadable = &badLine{lines[i], "this row is not in its place under a line of column labels, such as A B C or 0 1 2"}
		}
		if len(labels.spans) < leastLabels && strings.ContainsFunc(lines[i], isWord) {
			a.text = append(a.text, lines[i])
		}
	}
	return a
}

var looksLikeRow = regexp.MustCompile(`^[^\pL\d]*[A-Za-z][ |:│]+[-#+@]([ |│]+[-#+@]){4,}`)

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// A span is the positions in a line from one up to another.
type span struct{ from, to int }

type labelLine struct {
	text  string
	first rune
	spans []span
}

// readLabels follows A B C, 0 1 2 or 1 2 3 for as long as a line does.
func readLabels(text string) labelLine {
	line := []rune(strings.ToUpper(text))
	labels := labelLine{text: text}
	for at := 0; ; {
		gap := slices.IndexFunc(line[at:], isWord)
		if gap < 0 {
			return labels
		}
		if at == 0 {
			labels.first = line[gap]
		}
		if !strings.ContainsRune("A01", labels.first) {
			return labels
		}
		next := label(labels.first, len(labels.spans))
		if !strings.HasPrefix(string(line[at+gap:]), next) {
			next = next[len(next)-1:] // 8 9 0 1
		}
		if !strings.HasPrefix(string(line[at+gap:]), next) {
			if gap == 0 && at > 0 { // the last was only the start of a word
				labels.spans = labels.spans[:len(labels.spans)-1]
			}
			return labels
		}
		at += gap + len(next)
		labels.spans = append(labels.spans, span{at - len(next), at})
	}
}

// A row is a line of a board, and the part of it that lies between its labels.
type row struct {
	text []rune
	span
}

// findRows returns the rows A, B, C... that lines start with, and how many lines they take.
func findRows(lines []string) (rows []row, used int) {
	for i := 0; i < len(lines) && i-used <= mostBetween; i++ {
		text := []rune(lines[i])
		at := slices.IndexFunc(text, isWord)
		if at < 0 {
			continue
		}
		rest := slices.IndexFunc(text[at+1:], isWord)
		if unicode.ToUpper(text[at]) != rune('A'+len(rows)) || rest == 0 {
			break
		}
		if rest < 0 {
			rest = len(text) - at - 1
		}
		rows, used = append(rows, row{text, span{at + 1, at + 1 + rest}}), i+1
	}
	return rows, used
}

func (r row) symbolPlaces() (places []int) {
	for at := r.from; at < r.to; at++ {
		if strings.ContainsRune(symbols, r.text[at]) {
			places = append(places, at)
		}
	}
	return places
}

func (r reader) board(labels labelLine, rows []row) (grid, *badLine) {
	g := grid{size: engine.Size{Rows: len(rows), Cols: len(labels.spans)}, first: labels.first}
	if g.size.Rows > engine.MaxRows || g.size.Cols > engine.MaxCols {
		return g, &badLine{labels.text, fmt.Sprintf("this board is %s, and the largest is %dx%d", g.size, engine.MaxRows, engine.MaxCols)}
	}
	if top := rows[0].symbolPlaces(); len(top) == g.size.Cols && slices.Equal(top, rows[1].symbolPlaces()) {
		r[labels.text] = top
	}
	columns := labels.spans
	for col, at := range r[labels.text] {
		columns[col] = span{at, at + 1}
	}
	for i, row := range rows {
		if why := row.read(columns, g.cells[i][:]); why != "" {
			return g, &badLine{string(row.text), why}
		}
	}
	return g, nil
}

// read fills in a row's cells, or says why it cannot.
func (r row) read(columns []span, cells []engine.Symbol) (why string) {
	for at := r.from; at < len(r.text) && (at < r.to || at < columns[len(columns)-1].to); at++ {
		char := r.text[at]
		col := slices.IndexFunc(columns, func(s span) bool { return s.from <= at && at < s.to })
		symbol := engine.Symbol(strings.IndexRune(symbols, char) + 1)
		switch {
		case symbol != engine.Empty && (col < 0 || cells[col] != engine.Empty):
			return fmt.Sprintf("a %c in this row is not under a column label of its own", char)
		case symbol != engine.Empty:
			cells[col] = symbol
		case col >= 0 && !strings.ContainsRune(blanks, char):
			return fmt.Sprintf("this row has %q where a square should be: use # + - @, and a space for an empty square", char)
		}
	}
	return ""
}

// wordsOf reduces a line to what stays the same from move to move: its words, but for
// those so short that they may name a square.
func wordsOf(line string) string {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return len(word) <= 2 }), " ")
}

// numbers has the numbers in an answer's text, each by the word next to it.
type numbers map[string]int

var numberInLine = regexp.MustCompile(`(\pL*)[^\pL\d]*(\d+)`)

func (a answer) numbers() numbers {
	found := numbers{}
	for _, line := range a.text {
		for _, match := range slices.Backward(numberInLine.FindAllStringSubmatch(line, -1)) {
			key := match[1]
			if key == "" {
				next, _, _ := strings.Cut(wordsOf(line), " ")
				key = " " + next
			}
			found[key], _ = strconv.Atoi(match[2]) // one that is too long counts no moves
		}
	}
	return found
}
