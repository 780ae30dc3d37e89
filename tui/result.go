package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

// resultPause is how long the end of a game stays, unless the player types.
const resultPause = 5 * time.Second

// An ending is the screen for a finished game. The next board is ready behind
// it, and takes whatever is typed.
type ending struct {
	result *query.Result // kept whole, because its par may come later
	held   bool          // the player has typed, so it stays until they go on
	next   []string      // what to say when it gives way to the board
}

// endingKey reports whether the key was an ending's own.
func (g *gameScreen) endingKey(name string) (r request, used bool) {
	if g.ending == nil {
		return nil, false
	}
	g.ending.held = true
	_, arrow := arrows[name]
	switch {
	case g.visit.Asking().IsQuestion():
	case name == "esc", g.idle() && (name == "enter" || name == "space" || name == "tab" || arrow):
		return g.goOn(), true
	case name == "ctrl+z" || name == "ctrl+y": // which would act on a board that is not in view
		return errors.New("a finished game cannot be undone: type retry to play its board again"), true
	}
	return nil, false
}

// goOn shows the next board, and what was to be said about it.
func (g *gameScreen) goOn() request {
	if g.ending == nil {
		return nil
	}
	next := g.ending.next
	g.ending, g.input, g.motion = nil, editor{}, nil
	if g.paused() {
		return action.Puzzle{}
	}
	return say(next)
}

func (g *gameScreen) drawEnding(d display) page {
	l, r := d.look, *g.ending.result
	y := d.layOut(r.Game.Size, 5)
	pic := picture{squares: squaresOf(r.Position.Board())}
	if len(g.motion) > 0 {
		pic = g.motion[0]
	}
	p := d.boardPage(y, "Game is finished", &pic, func(rows int) []string { return l.resultCard(r, y.panel, rows) })
	p.tab, p.title = tabOf(r.Game.Mode), l.bold.on(r.Game.Size.String())
	headline, rest := l.headline(r, d.width-2)
	p.setHeading(y, headline)

	if y.panel == 0 {
		rest = append(append(rest, wording.CheerAndRank(r)), wording.Changes(r)...)
	}
	if r.Daily != nil {
		rest = append(rest, strings.Join(wording.DailyOutlook(*r.Daily), " "))
	}
	if r.Link != "" {
		rest = append(rest, r.Link)
	}
	p.message = l.sentences(rest, d.width-2, max(d.height-3-len(p.body), 1))
	p.keys = []keyHelp{{"Enter", "next board"}, {"share", "it"}, {"?", "help"}}
	if r.Reviewable {
		p.keys = slices.Insert(p.keys, 1, keyHelp{"review", "your moves"}, keyHelp{"retry", "this board"})
	}
	if r.Daily != nil && r.Daily.Yesterday {
		p.keys = slices.Insert(p.keys, len(p.keys)-1, keyHelp{solutionWord(r.Daily.Size), "to yesterday's"})
	}
	p.targets = []target{{0, d.height, 0, d.width, func(int, int) request { return g.goOn() }}}
	if g.ending.held {
		g.drawPrompt(&p, "Next board on Enter --> ")
	} else {
		g.drawPrompt(&p, "Next board in 5 seconds --> ")
	}
	return p
}

func solutionWord(size engine.Size) string {
	if size == rules.DailySize() {
		return "solution"
	}
	return "solution " + size.String()
}

// headline returns the line above the board, and the part of it that does not fit there.
func (l *look) headline(r query.Result, width int) (line string, rest []string) {
	line = l.brand.on(" Game is finished ")
	if r.Par.Solved {
		earned, empty := "*", "."
		if l.unicode {
			earned, empty = "★", "☆"
		}
		line += "  " + l.starPaint().on(strings.Repeat(earned, r.Stars())) + l.dim.on(strings.Repeat(empty, rules.MostStars-r.Stars()))
	}
	score := wording.Score(r)
	if ansi.StringWidth(line)+2+len(score) > width {
		return line, []string{score}
	}
	return line + "  " + l.bold.on(score), nil
}

// resultCard is what stands beside the final board. If the rows are few, the
// words are kept and the large stars go.
func (l *look) resultCard(r query.Result, width, rows int) []string {
	var card []string
	if cheer := wording.Cheer(r); cheer != "" {
		card = append(card, l.brand.on(" "+cheer+" "))
	}
	for _, sentence := range append([]string{wording.Rank(r)}, wording.Changes(r)...) {
		if sentence != "" {
			card = append(card, l.wrap("", sentence, width)...)
		}
	}
	if r.Daily != nil {
		card = slices.Concat(l.wrap(l.bold, wording.DailyHeading(*r.Daily), width), l.histogram(*r.Daily, width), []string{""}, card)
	}
	if !r.Par.Solved && !r.ParPending {
		return card
	}
	stars := 0
	if r.Par.Solved {
		stars = r.Stars()
	}
	art := slices.Concat([]string{""}, l.largeStars(stars), []string{""})
	if len(art)+len(card) > rows {
		return card
	}
	return append(art, card...)
}

func (l *look) histogram(d query.DailyResult, width int) (lines []string) {
	bars, most := d.Scores.Histogram(d.Squares()), 1
	for _, b := range bars {
		most = max(most, b.Players)
	}
	labels := len(wording.BarLabel(bars[1]))
	room := max(width-labels-len(fmt.Sprint("  ", most, " you")), 1)
	for _, b := range bars {
		style, count := l.dim, ""
		if b.Players > 0 {
			count = fmt.Sprint(" ", b.Players)
		}
		if d.Entered && b.Has(d.Own) {
			style, count = l.accent, count+" you"
		}
		bar := strings.Repeat(l.either("■", "#"), (b.Players*room+most-1)/most)
		lines = append(lines, fmt.Sprintf("%*s ", labels, wording.BarLabel(b))+style.on(bar+count))
	}
	return lines
}
