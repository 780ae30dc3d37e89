// Package prompt turns what a player types into actions, and has the help and
// the completion that go with that. It keeps no state.
package prompt

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

var (
	movePattern  = regexp.MustCompile(`^\(?\s*([a-zA-Z])\s*,?\s*([a-zA-Z])\s*\)?$`)
	digitColumn  = regexp.MustCompile(`^\(?\s*[a-zA-Z]\s*,?\s*\d+\s*\)?$`)
	digitRow     = regexp.MustCompile(`^\(?\s*\d+\s*,?\s*([a-zA-Z]|\d+)\s*\)?$`)
	severalMoves = regexp.MustCompile(`^[a-zA-Z]{2}([\s,]+[a-zA-Z]{2})+$`)
)

// Text returns the words that ask for the next line.
func Text(ask event.Ask) string {
	switch ask.For {
	case event.AMove:
		return strconv.Itoa(ask.Move) + ". Enter the row and column (e.g. cf) or r(reset) x(exit) u(undo) --> "
	case event.APuzzleMove:
		return strconv.Itoa(ask.Move) + ". Enter the row and column (e.g. cf) or r(give up) x(exit) --> "
	case event.NextPuzzle:
		return "Next puzzle on Enter --> "
	case event.TheStart:
		return "Type start, or leave --> "
	case event.Patience:
		return "Wait for the start, or type leave --> "
	case event.WhetherToAbandon:
		return wording.Question(ask) + " (y/n) --> "
	case event.WhetherToLink:
		return wording.Question(ask) + " (yes/no) --> "
	}
	return wording.Question(ask) + ": "
}

// Parse returns the action that a line stands for, when a visit has asked for it.
// The clock is for dates such as "yesterday".
func Parse(line string, ask event.Ask, clock rules.Clock) action.Action {
	if ask.IsQuestion() {
		return action.Answer{Text: line, Yes: IsYes(line)}
	}
	if at, isMove := ParseMove(line); isMove {
		return action.Move{At: at}
	}
	if strings.TrimSpace(line) == "" && ask.For == event.NextPuzzle {
		return action.Puzzle{}
	}
	if strings.TrimSpace(line) == "" {
		return action.None{}
	}
	word, arg, err := parseWord(strings.TrimSpace(line))
	if err != nil {
		return action.Invalid{Err: err}
	}
	a, err := word.parse(arg, clock)
	if err != nil {
		return action.Invalid{Err: err}
	}
	return a
}

// tidy also turns the wide letters of an input method into ordinary ones.
func tidy(line string) string {
	if utf8.RuneCountInString(line) == len(line) { // folding would cost each move an allocation
		return strings.TrimSpace(line)
	}
	return width.Fold.String(strings.TrimSpace(line))
}

// IsYes reports whether an answer agrees.
func IsYes(answer string) bool {
	answer = strings.ToLower(tidy(answer))
	return answer == "yes" || answer == "y"
}

// ParseMove returns the square that a line names, if it is a move.
func ParseMove(line string) (engine.Square, bool) {
	if line == "" { // as it is for nearly every frame
		return engine.Square{}, false
	}
	letters := movePattern.FindStringSubmatch(tidy(line))
	if letters == nil {
		return engine.Square{}, false
	}
	at, err := engine.ParseSquare(letters[1] + letters[2])
	return at, err == nil
}

func parseWord(typed string) (word Word, arg string, err error) {
	first := strings.Fields(typed)[0]
	line, name := tidy(typed), strings.ToLower(tidy(first))
	word, known := lookUp(name)
	arg = strings.TrimSpace(typed[len(first):])
	if !word.verbatim {
		arg = tidy(arg)
	}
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

// unknown guesses what was meant.
func unknown(line, name string) error {
	_, sizeErr := engine.ParseSize(line)
	_, isCode := account.ParseCode(line)
	notLatin := func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
	switch {
	case sizeErr == nil:
		return fmt.Errorf("that is a size: type size %s", line)
	case strings.ContainsFunc(name, notLatin):
		return errors.New("that is not in Latin letters: switch your keyboard to Latin letters, and try cf for row C, column F")
	case digitRow.MatchString(line):
		return fmt.Errorf("%.12q has a digit: rows and columns are letters, try cf for row C, column F", line)
	case severalMoves.MatchString(line):
		return errors.New("that is several moves: press Enter after each one")
	case isCode && strings.Count(line, "-") == 2:
		return errors.New("that looks like a sign-in code: type login before it")
	case len(line) == 1 && unicode.IsLetter(rune(line[0])):
		return fmt.Errorf("%s is only a row: add a column, such as %[1]sf", name)
	}
	meant := fault.Close(name, longNames(func(w Word) bool { return w.harmless }))
	if meant == "" {
		return fmt.Errorf("unknown word %.20q: type ? for help", name)
	}
	return fmt.Errorf("unknown word %.20q: did you mean %s? Type ? for help", name, meant)
}

// IsExit reports whether a line asks to leave.
func IsExit(line string) bool { return slices.Contains(ExitWords, strings.ToLower(tidy(line))) }
