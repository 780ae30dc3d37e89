package tui

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/wording"
)

func (g *gameScreen) puzzlePage(d display, y layout, status *play.Status) page {
	dealt, verdict := *status.Puzzle, g.verdict
	if len(g.motion) > 0 { // the move is seen first
		verdict = nil
	}
	heading, sentences := d.bold.on(wording.PuzzleTitle(dealt)), wording.PuzzleAim(dealt)
	keys := []keyHelp{{"arrows", "pick"}, {"Tab", "next group"}, {"Enter", "clear it"}, {"r", "give up"}, {"?", "help"}}
	switch {
	case verdict != nil:
		heading = d.brand.on(" "+wording.PuzzleVerdict(*verdict)+" ") + "  " + heading
		sentences, keys = wording.PuzzleChanges(*verdict), []keyHelp{{"Enter", "next puzzle"}, {"?", "help"}}
		if !verdict.Solved() {
			sentences = append(wording.WhatWentWrong(*verdict.Failure), sentences...)
			keys = slices.Insert(keys, 1, keyHelp{"retry", "practise this one"})
		}
	case dealt.Lesson > 0:
		keys = []keyHelp{{"Tab", "pick"}, {"Enter", "clear it"}, {"r", "show me"}, {"puzzle rated", "skip"}, {"?", "help"}}
	}
	if y.panel == 0 {
		y.below = 2 * len(sentences)
	}
	p := g.boardPage(d, y, status, func(int) []string { return d.puzzlePanel(dealt, verdict, sentences, y.panel) })
	p.tab, p.title, p.keys = puzzlesTab, d.bold.on("Puzzles"), keys
	p.setHeading(y, heading)
	if y.panel == 0 {
		lines := d.sentences(sentences, d.width-2, 0)
		p.add(lines[:clamp(d.height-4-len(p.body), 0, len(lines))]...)
	}
	if verdict != nil && !verdict.Solved() && p.message == nil {
		pic := failurePicture(verdict.Failure)
		p.message = d.wrap(d.dim, legend(&pic, "works"), d.width-2)
	}
	return p
}

func (l *look) puzzlePanel(dealt puzzle.Dealt, verdict *puzzle.Result, sentences []string, width int) []string {
	var lines []string
	if dealt.Rated() && verdict == nil {
		lines = []string{l.apart(l.bold.on("Your rating"), strconv.Itoa(dealt.Rating.Points), width)}
		if dealt.Rating.Tried > 0 {
			lines = append(lines, l.apart("Solved", fmt.Sprintf("%d of %d", dealt.Rating.Solved, dealt.Rating.Tried), width))
		}
	}
	for _, sentence := range sentences {
		lines = append(append(lines, ""), l.wrap("", sentence, width)...)
	}
	return lines
}

// failurePicture is the last position that could be cleared.
func failurePicture(f *puzzle.Failure) picture {
	pic := picture{squares: squaresOf(f.Board), better: f.Board.Group(f.Works()), stranded: f.Stranded}
	if f.Played != nil {
		pic.lit = f.Board.Group(*f.Played)
	}
	return pic
}
