package play

import (
	"context"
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
	"example.org/gridmatch/internal/fault"
)

var (
	movePattern  = regexp.MustCompile(`^\(?\s*([a-zA-Z])\s*,?\s*([a-zA-Z])\s*\)?$`)
	digitColumn  = regexp.MustCompile(`^\(?\s*[a-zA-Z]\s*,?\s*\d+\s*\)?$`)
	digitRow     = regexp.MustCompile(`^\(?\s*\d+\s*,?\s*([a-zA-Z]|\d+)\s*\)?$`)
	severalMoves = regexp.MustCompile(`^[a-zA-Z]{2}([\s,]+[a-zA-Z]{2})+$`)
)

// A Question takes the place of the prompt, and the next line answers it.
type Question struct {
	Prompt string
	Secret bool
	answer func(context.Context, string) Reply
}

// Question returns the open question, or nil.
func (v *Visit) Question() *Question { return v.question }

// Withdraw drops the open question.
func (v *Visit) Withdraw() { v.question = nil }

// Prompt returns the text that asks for the next line.
func (v *Visit) Prompt() string {
	if v.question != nil {
		return v.question.Prompt
	}
	if v.InLobby() {
		return lobbyPrompt(v)
	}
	return strconv.Itoa(v.open.position.Move()) + ". Enter the row and column (e.g. cf) or r(reset) x(exit) u(undo) --> "
}

func trim(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}

// tidy also turns the wide letters of an input method into ordinary ones.
func tidy(line string) string {
	if utf8.RuneCountInString(line) == len(line) { // folding would cost each move an allocation
		return trim(line)
	}
	return width.Fold.String(trim(line))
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

// Do acts on one line of input.
func (v *Visit) Do(ctx context.Context, line string) Reply { return v.settle(obey(ctx, v, line)) }

func obey(ctx context.Context, v *Visit, line string) Reply {
	question := v.question
	if question != nil {
		v.question = nil
		return question.answer(ctx, line)
	}
	reply, held := holdForMatch(ctx, v, line)
	if held {
		return reply
	}
	at, isMove := ParseMove(line)
	if isMove {
		return move(ctx, v, at)
	}
	if trim(line) == "" {
		return Reply{}
	}
	word, arg, err := parseWord(trim(line))
	if err != nil {
		return Reply{Err: err}
	}
	return word.run(ctx, v, arg)
}

func parseWord(typed string) (word Word, arg string, err error) {
	first := strings.Fields(typed)[0]
	line, name := tidy(typed), strings.ToLower(tidy(first))
	word, known := lookUp(name)
	arg = trim(typed[len(first):])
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
func IsExit(line string) bool { return slices.Contains(exitNames, strings.ToLower(tidy(line))) }
