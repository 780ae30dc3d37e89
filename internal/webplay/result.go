package webplay

import (
	"fmt"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// result is the card about the game that has just ended. It shrinks to a line once the next is under way.
func (t *table) result(visit *play.Visit, status play.Status) *card {
	last, paused := status.Last, visit.Asking().For == event.NextPuzzle
	switch {
	case t.verdict != nil:
		return puzzleResult(*t.verdict, status.Game.ID)
	case last == nil || !paused && status.Game.Mode != gamelog.Ladder:
		return nil
	}
	c := &card{Kind: "result past", Eyebrow: "Last game", Title: wording.Score(*last)}
	if paused {
		c.Buttons = []button{key("Next puzzle", "puzzle", "").main()}
	}
	if last.Reviewable {
		c.Buttons = append(c.Buttons, key("Review", "review", last.Game.ID.String()))
	}
	c.Buttons = append(c.Buttons, key("Share", "share", last.Game.ID.String()))
	if !paused && (last.Game.Rules().InMatch || status.Game.Played.After(last.Game.Played) && status.Position.Events > 0) {
		return c
	}
	c.Kind, c.Eyebrow = "result", "Game is finished"
	if last.Par.Solved {
		c.Stars = &stars{last.Stars(), rules.MostStars}
	}
	if news := strings.TrimSpace(wording.CheerAndRank(*last) + " " + strings.Join(wording.Changes(*last), " ")); news != "" {
		c.Lines = []string{news}
	}
	if last.Daily != nil {
		c.addDaily(*last.Daily)
	}
	return c
}

func (c *card) addDaily(d query.DailyResult) {
	bars, most := d.Scores.Histogram(d.Squares()), 1
	for _, bar := range bars {
		most = max(most, bar.Players)
	}
	for _, bar := range bars {
		c.Rows = append(c.Rows, row{Label: wording.BarLabel(bar), Value: bar.Players, Of: most, Own: d.Entered && bar.Has(d.Own)})
	}
	if d.Yesterday {
		c.Buttons = append(c.Buttons, key("Yesterday’s solution", "solution", d.Size.String()))
	}
	d.Yesterday = false // which has its button
	c.Lines, c.After = append(c.Lines, wording.DailyHeading(d)), []string{strings.Join(wording.DailyOutlook(d), " ")}
}

func puzzleResult(r puzzle.Result, game gamelog.ID) *card {
	c := &card{Kind: "verdict solved", Title: wording.PuzzleVerdict(r), Lines: wording.PuzzleChanges(r)}
	c.Buttons = []button{key("Next puzzle", "puzzle", "").main()}
	if !r.Solved() {
		c.Kind, c.Lines = "verdict", append(wording.WhatWentWrong(*r.Failure), c.Lines...)
		c.Buttons = append(c.Buttons, key("Practise this one", "retry", game.String()))
	}
	return c
}

var backToGame = key("Back to the game", "close", "")

func share(lines []string) *screen {
	return &screen{Cards: []card{{Kind: "share", Title: "Share your result", Pass: strings.Join(lines, "\n"), Buttons: []button{backToGame}}}}
}

// slides has the board before each move of a line, and the board that it ends on.
func slides(title string, start engine.Board, line []engine.Square) []stage {
	shown, game := make([]stage, len(line)+1), engine.NewGame(start)
	for i := range shown {
		shown[i] = stage{Title: title, Picture: marked(game.Board(), nil, nil, nil), Cleared: game.Cleared(), Squares: game.Squares()}
		shown[i].Buttons = []button{
			button{Label: "Back", Send: request{Do: "step", Number: -1}}.onlyIf(i > 0),
			button{Label: "Next", Send: request{Do: "step", Number: 1}}.onlyIf(i < len(line)),
		}
		if i < len(line) {
			shown[i].Picture = marked(game.Board(), &line[i], nil, nil)
			shown[i].Caption = fmt.Sprintf("Move %d of %d: %s.", i+1, len(line), line[i])
			game, _ = game.Play(line[i]) // the line is from a valid log
		}
	}
	return shown
}

func slidesOfLog(title string, log gamelog.Log) []stage {
	last, _ := log.Last() // the log is valid
	shown := slides(title, log.Board, last.Line())
	shown[len(shown)-1].Caption = wording.FinishLine(last)
	return shown
}

// review opens at the costliest move.
func review(r query.Record) *screen {
	id, shown := r.Game.ID.String(), slidesOfLog("Review", r.Log)
	for i, v := range r.Review[:min(len(r.Review), len(shown)-1)] {
		s := &shown[i]
		board, _ := engine.ParseBoard(s.Picture.Board) // it was a board
		s.Picture, s.Caption = marked(board, &v.At, v.Better, v.Stranded), strings.TrimSpace(wording.Verdict(r.Review, i)+" "+wording.Why(v))
		s.Buttons = append(s.Buttons, button{Label: "Try from here", Send: request{Do: "try", Text: id, Number: i + 1}})
	}
	summary := card{Kind: "summary", Lines: []string{wording.ReviewSummary(r.Review)}, Buttons: []button{backToGame}}
	if r.Review.Worst() >= 0 {
		summary.Buttons = []button{key("Try it", "try", id).main(), key("Best line", "better", id), key("Done", "close", "")}
	}
	return &screen{Cards: []card{summary}, Slides: shown, First: max(r.Review.Worst(), 0)}
}

func betterLine(e event.BetterScreen) *screen {
	back := key("Back to the review", "review", e.Lesson.Game.ID.String())
	summary := card{Kind: "summary", Lines: []string{wording.BetterLine(e.Lesson, e.Line)}, Buttons: []button{back, key("Done", "close", "")}}
	return &screen{Cards: []card{summary}, Slides: slidesOfLog("The best line", e.Line), First: e.Lesson.Move - 1}
}

func solution(s query.Solution) *screen {
	summary := card{Kind: "summary", Lines: []string{wording.Solution(s)}, Buttons: []button{backToGame}}
	return &screen{Cards: []card{summary}, Slides: slidesOfLog("Yesterday’s solution", s.Log)}
}
