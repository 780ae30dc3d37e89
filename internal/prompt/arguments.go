package prompt

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// A parser reads what follows a word. Its action means nothing if it returns an error.
type parser func(arg string, clock rules.Clock) (action.Action, error)

// is makes the parser of a word that takes nothing.
func is(a action.Action) parser {
	return func(string, rules.Clock) (action.Action, error) { return a, nil }
}

// optional reads an argument that may be left out, which makes it zero.
func optional[T any](arg string, parse func(string) (T, error)) (value T, err error) {
	if arg == "" {
		return value, nil
	}
	return parse(arg)
}

func size(arg string, _ rules.Clock) (action.Action, error) {
	size, err := rules.ParseLadderSize(arg)
	return action.Size{Size: size}, err
}

func daily(arg string, clock rules.Clock) (action.Action, error) {
	daily, err := parseDaily(arg, clock)
	return action.Daily{Daily: daily}, err
}

func solution(arg string, clock rules.Clock) (action.Action, error) {
	daily, err := parseDaily(arg, clock)
	return action.Solution{Daily: daily}, err
}

// parseDaily reads a size and a date, either of which may be left out.
func parseDaily(arg string, clock rules.Clock) (daily rules.Daily, err error) {
	for word := range strings.FieldsSeq(strings.ToLower(arg)) {
		if dateLike.MatchString(word) {
			daily.Day, err = rules.ParseDay(word, clock.Today())
		} else {
			daily.Size, err = rules.ParseLadderSize(word)
		}
		if err != nil {
			break
		}
	}
	return daily, err
}

const ratedWord, puzzlesWord = "rated", "puzzles"

func puzzle(arg string, _ rules.Clock) (action.Action, error) {
	if arg != "" && !strings.EqualFold(arg, ratedWord) {
		return nil, fmt.Errorf("puzzle does not know %.20q: type puzzle, or puzzle rated to skip the lessons", arg)
	}
	return action.Puzzle{Rated: arg != ""}, nil
}

func help(topic string, _ rules.Clock) (action.Action, error) {
	topic = strings.ToLower(topic)
	if topic != "" && Explain(topic) == nil {
		return nil, fmt.Errorf("there is no help on %.20q: try a word, or one of %s", topic, strings.Join(terms(), ", "))
	}
	return action.Show{What: event.HelpScreen{Topic: topic}}, nil
}

func board(code string, _ rules.Clock) (action.Action, error) {
	if code == "" {
		return action.Show{What: event.Board{}}, nil
	}
	board, err := engine.ParseBoard(code)
	return action.Practise{Board: board}, err
}

func retry(arg string, _ rules.Clock) (action.Action, error) {
	id, err := optional(arg, gamelog.ParseID)
	return action.Retry{Game: id}, err
}

func resume(arg string, _ rules.Clock) (action.Action, error) {
	id, err := optional(arg, gamelog.ParseID)
	return action.Resume{Game: id}, err
}

func review(arg string, _ rules.Clock) (action.Action, error) {
	id, err := optional(arg, gamelog.ParseID)
	return action.Review{Game: id}, err
}

func share(arg string, _ rules.Clock) (action.Action, error) {
	id, err := optional(arg, gamelog.ParseID)
	return action.Share{Game: id}, err
}

func better(arg string, _ rules.Clock) (action.Action, error) {
	move, id, err := moveOfGame(arg)
	return action.Better{Game: id, Move: move}, err
}

func try(arg string, _ rules.Clock) (action.Action, error) {
	move, id, err := moveOfGame(arg)
	return action.Try{Game: id, Move: move}, err
}

// moveOfGame reads "[MOVE] [ID]".
func moveOfGame(arg string) (move int, id gamelog.ID, err error) {
	const longestMove = 3 // digits, which no game's ID is
	first, rest, _ := strings.Cut(arg, " ")
	if first != "" && len(first) <= longestMove {
		move, err = strconv.Atoi(first)
		if err != nil || move < 1 {
			return 0, 0, fmt.Errorf("%q is not the number of a move: the first is 1", first)
		}
		arg = strings.TrimSpace(rest)
	}
	id, err = optional(arg, gamelog.ParseID)
	return move, id, err
}

const publicWord = "public"

func raceWords() []string { return append(rules.LadderSizeNames(), publicWord) }

func race(arg string, _ rules.Clock) (action.Action, error) {
	args := strings.Fields(strings.ToLower(arg))
	public := slices.Contains(args, publicWord)
	args = slices.DeleteFunc(args, func(word string) bool { return word == publicWord })
	size, err := optional(strings.Join(args, " "), rules.ParseLadderSize)
	return action.Race{Size: size, Public: public}, err
}

func duel(arg string, _ rules.Clock) (action.Action, error) {
	level, err := optional(arg, rules.ParseLevel)
	return action.Duel{Level: level}, err
}

func challenge(arg string, _ rules.Clock) (action.Action, error) {
	size, err := optional(arg, rules.ParseLadderSize)
	return action.Challenge{Size: size}, err
}

func join(arg string, _ rules.Clock) (action.Action, error) {
	code, err := rules.ParseMatchCode(arg)
	return action.Join{Code: code}, err
}

func topWords() []string { return append(query.LeaderboardWords(), puzzlesWord) }

func top(arg string, _ rules.Clock) (action.Action, error) {
	if strings.EqualFold(arg, puzzlesWord) {
		return action.Show{What: event.RatingsScreen{}}, nil
	}
	choice, err := query.ParseLeaderboard(arg, query.Leaderboard{})
	return action.Top{Choice: choice}, err
}

func watch(arg string, _ rules.Clock) (action.Action, error) {
	name, list := strings.CutSuffix(arg, " list")
	return action.Watch{Name: name, List: list}, nil
}

func replay(arg string, clock rules.Clock) (action.Action, error) {
	filter, filterErr := parseFilter(clock, strings.Fields(strings.ToLower(arg)))
	if filterErr == nil {
		return action.Browse{Filter: filter}, nil
	}
	arg, list := strings.CutSuffix(arg, " list")
	id, err := gamelog.ParseID(arg)
	if err != nil {
		return nil, filterErr
	}
	return action.Replay{Game: id, List: list}, nil
}

func filterWords() []string {
	words := append(rules.LadderSizeNames(), "by")
	for _, state := range gamelog.States() {
		words = append(words, string(state))
	}
	return words
}

var dateLike = regexp.MustCompile(`^(\d+[-/.]\d+[-/.]\d+|today|yesterday)$`)

func parseFilter(clock rules.Clock, words []string) (f rules.GameFilter, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		word := words[i]
		size, sizeErr := engine.ParseSize(word)
		switch {
		case sizeErr == nil:
			f.Size = size
		case slices.Contains(gamelog.States(), gamelog.State(word)):
			f.State = gamelog.State(word)
		case word == "by" && i+1 < len(words):
			i++
			f.Names = rules.Pattern(words[i])
		case dateLike.MatchString(word):
			f.Since, f.Until, err = clock.ParseDay(word)
		default:
			err = fmt.Errorf("%.20q is not a game ID or a filter: try replay by ada 6x8 finished %s", word, clock.Today())
		}
	}
	return f, err
}

func rename(name string, _ rules.Clock) (action.Action, error) { return action.Rename{Name: name}, nil }

func login(arg string, _ rules.Clock) (action.Action, error) {
	return action.Login{CodeOrName: arg}, nil
}

func settingNames() (names []string) {
	for _, s := range rules.Settings() {
		names = append(names, s.Name)
	}
	return names
}

func settings(arg string, _ rules.Clock) (action.Action, error) {
	if arg == "" {
		return action.Show{What: event.SettingsScreen{}}, nil
	}
	name, value, _ := strings.Cut(strings.ToLower(arg), " ")
	for _, s := range rules.Settings() {
		if s.Name == name {
			return action.Choose{Setting: s, Value: strings.TrimSpace(value)}, nil
		}
	}
	return nil, fmt.Errorf("there is no setting %.20q: they are %s", name, strings.Join(settingNames(), ", "))
}
