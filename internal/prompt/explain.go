package prompt

import (
	"fmt"
	"maps"
	"slices"

	"example.org/gridmatch/internal/rules"
)

// meanings explain the game's terms, and the words that need more than a line.
var meanings = map[string][]string{
	"best possible": {
		"The most squares that can be cleared on a board, as the solver has proved.",
		"Where it has no proof, screens say best found.",
	},
	"stars": {"Up to three, for how near a game came to the best possible. Three is the best possible itself."},
	"form": {
		fmt.Sprintf("How near to the best possible you came, over your last %d ladder games at a size.", rules.FormPlaces),
		"It measures skill, and not the luck of the deal. A game that you abandon counts as it stands.",
		fmt.Sprintf("Each undo after a game's first %d costs a square, unless you redo it.", rules.FreeUndos),
	},
	"rank": {"Your place on a leaderboard, by your best finished ladder game at a size. A game with a hint does not rank."},
	"rating": {
		fmt.Sprintf("Your strength at puzzles. It starts at %d, and moves with each one that you solve or fail.", rules.FirstRating),
		"Puzzles are chosen so that you solve about two in three.",
	},
	"streak": {"For how many days in a row you have finished a daily."},
	"group":  {"Three or more like squares that touch side to side. Corners do not count."},
	"guest":  {"A player with no SSH key. Your sign-in code makes you the same player again, on any machine."},
	"ladder": {"The main game. Each board that you finish leads to a larger one, from 6x8 to 14x16."},
	"daily":  {"It can always be cleared fully. Your first game on it is the one that counts."},
	"puzzle": {"There is no undo, and the first move that cannot lead to a clear fails it. r gives up."},
	"duel":   {"The computer goes up a level when you win, and down when you lose."},
}

// Explain returns what a word or a term means, a sentence at a time, or nil for anything else.
func Explain(topic string) []string {
	word, known := lookUp(topic)
	if !known {
		return meanings[topic]
	}
	return append([]string{word.Usage() + ": " + word.Help + "."}, meanings[topic]...)
}

// terms returns the topics of help that are not words.
func terms() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(meanings)), func(term string) bool {
		_, isWord := lookUp(term)
		return isWord
	})
}
