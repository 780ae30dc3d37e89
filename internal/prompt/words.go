package prompt

import (
	"slices"
	"strings"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/rules"
)

// A Word is something that can be typed at the prompt.
type Word struct {
	Topic string
	Names []string // the first is the one that help leads with
	Args  string   // in brackets if optional
	Help  string

	parse   parser
	options func() []string // for completing the argument
	// harmless words neither leave nor change the game, so they can be suggested for a slip.
	harmless bool
	// verbatim keeps an argument as it was typed, wide letters and all.
	verbatim bool
}

// Usage returns a word as help shows it, such as "u, undo" or "size SIZE".
func (w Word) Usage() string { return strings.TrimSpace(strings.Join(w.Names, ", ") + " " + w.Args) }

// Words is the whole vocabulary. Help, completion and both front ends take it
// from here. Callers share the one slice.
func Words() []Word { return words }

// ExitWords are those that leave the game.
var ExitWords = names("x exit q quit")

var words []Word

// The word help looks words up, so they cannot be a plain variable.
func init() {
	words = slices.Concat(
		topic("Play",
			Word{Names: names("u undo"), Help: "take back a move", parse: is(action.Undo{})},
			Word{Names: names("redo"), Help: "take back an undo", parse: is(action.Redo{})},
			Word{Names: names("r reset"), Help: "deal a new board, or restart a given one", parse: is(action.Reset{})},
			Word{Names: names("list"), Help: "show the linked list that undo walks", parse: is(action.Show{What: event.ListScreen{}}), harmless: true},
			Word{Names: ExitWords, Help: "leave; your game waits for you", parse: is(action.Exit{})},
			Word{Names: names("? help"), Args: "[WORD]", Help: "show this help, or explain a word or a term", parse: help, harmless: true},
		),
		topic("Choose a game",
			Word{Names: names("size"), Args: "SIZE", Help: "restart the ladder at a size you have reached", parse: size, options: rules.LadderSizeNames},
			Word{Names: names("daily"), Args: "[SIZE] [DATE]", Help: "today's board, the same for all; or a past one", parse: daily, options: rules.LadderSizeNames},
			Word{Names: names("puzzle"), Args: "[rated]", Help: "clear every square, in one try; lessons come first", parse: puzzle, options: func() []string { return []string{ratedWord} }},
			Word{Names: names("retry"), Args: "[ID]", Help: "play a board again, against that game", parse: retry},
			Word{Names: names("board"), Args: "[CODE]", Help: "show the board; or practise one, like aab/abb/ccc", parse: board},
			Word{Names: names("ladder"), Help: "return to your ladder game", parse: is(action.Ladder{})},
			Word{Names: names("resume"), Args: "[ID]", Help: "return to an open game, or take it over", parse: resume},
		),
		topic("Play others",
			Word{Names: names("duel"), Args: "[LEVEL]", Help: "race a person now, or else the computer (1 to 5)", parse: duel},
			Word{Names: names("race"), Args: "[SIZE]", Help: "open a lobby for a live race; add public to list it", parse: race, options: raceWords},
			Word{Names: names("challenge"), Args: "[SIZE]", Help: "set a score for friends to beat within 7 days", parse: challenge, options: rules.LadderSizeNames},
			Word{Names: names("join"), Args: "CODE", Help: "enter a match, wait for it, or see its results", parse: join},
			Word{Names: names("matches"), Help: "yours, your class's, and public lobbies", parse: is(action.Matches{}), harmless: true},
			Word{Names: names("start"), Help: "begin the countdown, in a lobby of your own", parse: is(action.Start{})},
			Word{Names: names("standings"), Help: "everybody's score in your match", parse: is(action.Standings{}), harmless: true},
			Word{Names: names("leave"), Help: "leave a lobby or a match", parse: is(action.Leave{})},
			Word{Names: names("rematch"), Help: "race the same people again", parse: is(action.Rematch{})},
		),
		topic("Ask the solver",
			Word{Names: names("hint"), Help: "show the best move; the game will not rank", parse: is(action.Hint{})},
			Word{Names: names("review"), Args: "[ID]", Help: "see where a finished game lost squares", parse: review, harmless: true},
			Word{Names: names("better"), Args: "[MOVE] [ID]", Help: "play out the best line from a reviewed move", parse: better, harmless: true},
			Word{Names: names("solution"), Args: "[DATE]", Help: "play out the best line on yesterday's daily", parse: solution, harmless: true},
			Word{Names: names("try"), Args: "[MOVE] [ID]", Help: "practise from a reviewed move, to match the best line", parse: try},
		),
		topic("Look around",
			Word{Names: names("top"), Args: "[SIZE]", Help: "leaderboards; add form, today, week, daily or puzzles", parse: top, options: topWords, harmless: true},
			Word{Names: names("share"), Args: "[ID]", Help: "your last result, and the command to play it", parse: share, harmless: true},
			Word{Names: names("games"), Help: "your games, bests and averages", parse: is(action.History{}), harmless: true},
			Word{Names: names("replay"), Args: "[ID]", Help: "a game; or list: by PLAYER, a size, state or date", parse: replay, options: filterWords, harmless: true},
			Word{Names: names("more"), Help: "in line mode, the next page of a list of games", parse: is(action.More{}), harmless: true},
			Word{Names: names("watch"), Args: "[PLAYER]", Help: "follow a game live, or list those being played", parse: watch, harmless: true},
		),
		topic("You",
			Word{Names: names("whoami"), Help: "who is playing, and how they signed in", parse: is(action.WhoAmI{}), harmless: true},
			Word{Names: names("name"), Args: "NEW", Help: "change your name", parse: rename, harmless: true, verbatim: true},
			Word{Names: names("code"), Help: "get a new sign-in code, in place of the old", parse: is(action.NewCode{})},
			Word{Names: names("password"), Help: "set a password", parse: is(action.SetPassword{}), harmless: true},
			Word{Names: names("login"), Args: "CODE|NAME", Help: "sign in, on any machine", parse: login, harmless: true},
			Word{Names: names("logout"), Help: "become a new guest", parse: is(action.Logout{})},
			Word{Names: names("link"), Help: "let this SSH key sign in as you", parse: is(action.LinkKey{})},
			Word{Names: names("unlink"), Help: "stop this SSH key signing in as you", parse: is(action.UnlinkKey{})},
			Word{Names: names("settings"), Args: "[NAME VALUE]", Help: "theme, characters, animation, mouse and ladder", parse: settings, options: settingNames, harmless: true},
		),
	)
}

func topic(title string, words ...Word) []Word {
	for i := range words {
		words[i].Topic = title
	}
	return words
}

func names(spaced string) []string { return strings.Fields(spaced) }

func lookUp(name string) (Word, bool) {
	for _, word := range Words() {
		if slices.Contains(word.Names, name) {
			return word, true
		}
	}
	return Word{}, false
}

// longNames leaves out the one-letter shortcuts, which are near to anything.
func longNames(keep func(Word) bool) (long []string) {
	for _, word := range Words() {
		if keep(word) {
			long = append(long, word.Names...)
		}
	}
	return slices.DeleteFunc(long, func(name string) bool { return len(name) == 1 })
}
