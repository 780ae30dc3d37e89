package play

import (
	"context"
	"slices"
	"strings"

	"example.org/gridmatch/internal/rules"
)

// A Word is something that can be typed at the prompt.
type Word struct {
	Topic string
	Names []string // the first is the one that help leads with
	Args  string   // in brackets if optional
	Help  string

	run     func(ctx context.Context, v *Visit, arg string) Reply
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

var exitNames = names("x exit q quit")

var words = slices.Concat(
	topic("Play",
		Word{Names: names("u undo"), Help: "take back a move", run: undo},
		Word{Names: names("redo"), Help: "take back an undo", run: redo},
		Word{Names: names("r reset"), Help: "deal a new board, or restart a given one", run: reset},
		Word{Names: names("list"), Help: "show the linked list that undo walks", run: replying(Reply{Show: ListScreen{}}), harmless: true},
		Word{Names: exitNames, Help: "leave; your game waits for you", run: replying(Reply{Exit: true})},
		Word{Names: names("? help"), Help: "show this help", run: replying(Reply{Show: HelpScreen{}}), harmless: true},
	),
	topic("Choose a game",
		Word{Names: names("size"), Args: "SIZE", Help: "restart the ladder at a size you have reached", run: chooseSize, options: rules.LadderSizeNames},
		Word{Names: names("daily"), Args: "[SIZE] [DATE]", Help: "today's board, the same for all; or a past one", run: chooseDaily, options: rules.LadderSizeNames},
		Word{Names: names("retry"), Args: "[ID]", Help: "play a board again, against that game and par", run: retry},
		Word{Names: names("board"), Args: "[CODE]", Help: "show the board; or practise one, like aab/abb/ccc", run: showOrChooseBoard},
		Word{Names: names("ladder"), Help: "return to your ladder game", run: chooseLadder},
		Word{Names: names("resume"), Args: "[ID]", Help: "return to an open game, or take it over", run: chooseOpen},
	),
	topic("Play others",
		Word{Names: names("race"), Args: "[SIZE]", Help: "open a lobby for a live race; add public to list it", run: race, options: raceWords},
		Word{Names: names("challenge"), Args: "[SIZE]", Help: "set a score for friends to beat within 7 days", run: challenge, options: rules.LadderSizeNames},
		Word{Names: names("join"), Args: "CODE", Help: "enter a match, wait for it, or see its results", run: join},
		Word{Names: names("matches"), Help: "yours, your class's, and public lobbies", run: listMatches, harmless: true},
		Word{Names: names("start"), Help: "begin the countdown, in a lobby of your own", run: startMatch},
		Word{Names: names("standings"), Help: "everybody's score in your match", run: standings, harmless: true},
		Word{Names: names("leave"), Help: "leave a lobby or a match", run: leaveMatch},
		Word{Names: names("rematch"), Help: "race the same people again", run: rematch},
	),
	topic("Ask the solver",
		Word{Names: names("hint"), Help: "show the best move; the game will not rank", run: hint},
		Word{Names: names("review"), Args: "[ID]", Help: "see where a finished game lost squares", run: review, harmless: true},
		Word{Names: names("better"), Args: "[MOVE] [ID]", Help: "play out the best line from a reviewed move", run: better, harmless: true},
		Word{Names: names("try"), Args: "[MOVE] [ID]", Help: "practise from a reviewed move, to reach its par", run: tryFromHere},
	),
	topic("Look around",
		Word{Names: names("top"), Args: "[SIZE]", Help: "leaderboards; add form, total, today, week or daily", run: top, options: topWords, harmless: true},
		Word{Names: names("share"), Args: "[ID]", Help: "your last result, and the command to play it", run: share, harmless: true},
		Word{Names: names("games"), Help: "your games, bests and averages", run: games, harmless: true},
		Word{Names: names("replay"), Args: "[ID]", Help: "a game; or list: by PLAYER, a size, state or date", run: replay, options: filterWords, harmless: true},
		Word{Names: names("more"), Help: "in line mode, the next page of a list of games", run: more, harmless: true},
		Word{Names: names("watch"), Args: "[PLAYER]", Help: "follow a game live, or list those being played", run: watch, harmless: true},
	),
	topic("You",
		Word{Names: names("whoami"), Help: "who is playing, and how they signed in", run: whoami, harmless: true},
		Word{Names: names("name"), Args: "NEW", Help: "change your name", run: rename, harmless: true, verbatim: true},
		Word{Names: names("code"), Help: "get a new sign-in code, in place of the old", run: newCode},
		Word{Names: names("password"), Help: "set a password", run: changePassword, harmless: true},
		Word{Names: names("login"), Args: "CODE|NAME", Help: "sign in, on any machine", run: login, harmless: true},
		Word{Names: names("logout"), Help: "become a new guest", run: logout},
		Word{Names: names("link"), Help: "let this SSH key sign in as you", run: linkKey},
		Word{Names: names("unlink"), Help: "stop this SSH key signing in as you", run: unlinkKey},
		Word{Names: names("settings"), Args: "[NAME VALUE]", Help: "theme, characters, animation, mouse and ladder", run: settings, options: settingNames, harmless: true},
	),
)

func topic(title string, words ...Word) []Word {
	for i := range words {
		words[i].Topic = title
	}
	return words
}

func names(spaced string) []string { return strings.Fields(spaced) }

func replying(r Reply) func(context.Context, *Visit, string) Reply {
	return func(context.Context, *Visit, string) Reply { return r }
}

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
