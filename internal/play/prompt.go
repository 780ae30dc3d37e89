package play

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
)

var (
	movePattern  = regexp.MustCompile(`^\(?\s*([a-zA-Z])\s*,?\s*([a-zA-Z])\s*\)?$`)
	digitColumn  = regexp.MustCompile(`^\(?\s*[a-zA-Z]\s*,?\s*\d+\s*\)?$`)
	digitRow     = regexp.MustCompile(`^\(?\s*\d+\s*,?\s*([a-zA-Z]|\d+)\s*\)?$`)
	severalMoves = regexp.MustCompile(`^[a-zA-Z]{2}([\s,]+[a-zA-Z]{2})+$`)
)

func tidy(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// ParseMove returns the square that a line names, if it is a move.
func ParseMove(line string) (engine.Square, bool) {
	letters := movePattern.FindStringSubmatch(tidy(line))
	if letters == nil {
		return engine.Square{}, false
	}
	at, err := engine.ParseSquare(letters[1] + letters[2])
	return at, err == nil
}

// Do acts on one line of input.
func (v *Visit) Do(ctx context.Context, line string) Reply {
	if question := v.question; question != nil {
		v.question = nil
		return question.answer(ctx, line)
	}
	if at, ok := ParseMove(line); ok {
		return v.move(ctx, at)
	}
	if line = tidy(line); line == "" {
		return Reply{}
	}
	word, arg, err := parseWord(line)
	if err != nil {
		return Reply{Err: err}
	}
	return word.run(v, ctx, arg)
}

func parseWord(line string) (word Word, arg string, err error) {
	name := strings.Fields(line)[0]
	name, arg = strings.ToLower(name), strings.TrimSpace(line[len(name):])
	word, known := lookUp(name)
	switch {
	case digitColumn.MatchString(line):
		err = fmt.Errorf("%.12q has a digit: columns are letters, try cf for row C, column F", line)
	case !known:
		err = unknown(line, name)
	case word.Args == "" && arg != "":
		err = fmt.Errorf("%s takes nothing after it", name)
	case word.Args != "" && word.Args[0] != '[' && arg == "":
		err = fmt.Errorf("%s needs more: type %[1]s %s", name, word.Args)
	}
	return word, arg, err
}

func lookUp(name string) (Word, bool) {
	for _, word := range Words() {
		if slices.Contains(word.Names, name) {
			return word, true
		}
	}
	return Word{}, false
}

// unknown guesses what was meant.
func unknown(line, name string) error {
	_, sizeErr := engine.ParseSize(line)
	_, isCode := parseCode(line)
	switch {
	case sizeErr == nil:
		return fmt.Errorf("that is a size: type size %s", line)
	case digitRow.MatchString(line):
		return fmt.Errorf("%.12q has a digit: rows and columns are letters, try cf for row C, column F", line)
	case severalMoves.MatchString(line):
		return errors.New("that is several moves: press Enter after each one")
	case isCode && strings.Count(line, "-") == 2:
		return errors.New("that looks like a sign-in code: type login before it")
	case len(line) == 1 && unicode.IsLetter(rune(line[0])):
		return fmt.Errorf("%s is only a row: add a column, such as %[1]sf", name)
	}
	return fmt.Errorf("unknown word %.20q: did you mean %s? Type ? for help", name, fault.Nearest(name, longNames))
}

// longNames leaves out the one-letter shortcuts, which are near to anything.
var longNames = func() (names []string) {
	for _, word := range Words() {
		names = append(names, word.Names...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return len(name) == 1 })
}()

// Completions returns every line that the typed one could be the start of.
func Completions(line string) []string {
	if line = strings.ToLower(strings.TrimLeft(line, " ")); line == "" {
		return nil
	}
	candidates, done := longNames, ""
	if name, _, hasArg := strings.Cut(line, " "); hasArg {
		candidates, done = nil, line[:strings.LastIndex(line, " ")+1]
		if word, _ := lookUp(name); word.options != nil {
			candidates = word.options()
		}
	}
	var lines []string
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, line[len(done):]) {
			lines = append(lines, done+candidate)
		}
	}
	return lines
}

// Complete extends a line as far as its Completions agree.
func Complete(line string) string {
	lines := Completions(line)
	if len(lines) == 0 {
		return line
	}
	common := lines[0]
	for _, other := range lines {
		for !strings.HasPrefix(other, common) {
			common = common[:len(common)-1]
		}
	}
	if word, _ := lookUp(common); len(lines) == 1 && word.Args != "" {
		return common + " "
	}
	return common
}

func sizeNames() []string {
	var names []string
	for _, size := range engine.Ladder() {
		names = append(names, size.String())
	}
	return names
}

// ParseLadderSize reads one of the five sizes that have a leaderboard.
func ParseLadderSize(text string) (engine.Size, error) {
	size, err := engine.ParseSize(text)
	if err != nil || !slices.Contains(engine.Ladder(), size) {
		return engine.Size{}, fmt.Errorf("%.20q is not a ladder size: they are %s", text, strings.Join(sizeNames(), ", "))
	}
	return size, nil
}
