package tui

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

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
	next := g.ending.next
	g.ending, g.input, g.motion = nil, editor{}, nil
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
	p.title = l.bold.on(r.Game.Size.String()) + " " + string(r.Game.Mode) + l.dim.on(l.gap+"game "+r.Game.ID.String())
	p.public = true
	headline, rest := l.headline(r, d.width-2)
	row := slices.IndexFunc(p.body, func(line string) bool { return line != "" })
	p.body[row] = spaces(clamp(d.width-1-ansi.StringWidth(headline), 1, y.margin+1)) + headline

	if y.panel == 0 {
		rest = append(append(rest, wording.CheerAndRank(r)), wording.Changes(r)...)
	}
	if r.Link != "" {
		rest = append(rest, r.Link)
	}
	p.message = l.sentences(rest, d.width-2, max(d.height-3-len(p.body), 1))
	p.keys = []keyHelp{{"Enter", "next board"}, {"share", "it"}, {"race", "a friend"}, {"top", "scores"}, {"?", "help"}}
	if r.Reviewable {
		p.keys = slices.Insert(p.keys, 1, keyHelp{"review", "moves"}, keyHelp{"retry", "it"})
	}
	p.targets = []target{{0, d.height, 0, d.width, func(int, int) request { return g.goOn() }}}
	if g.ending.held {
		g.drawPrompt(&p, "Next board on Enter --> ")
	} else {
		g.drawPrompt(&p, "Next board in 5 seconds --> ")
	}
	return p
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
	whole, of := r.Game.Squares, "of the board"
	if r.Par.Solved {
		whole, of = r.Best(), "of par"
	}
	percent := int(math.Round(100 * float64(r.Game.Cleared) / float64(max(whole, 1))))
	if r.Game.Cleared < whole {
		percent = min(percent, 99)
	}
	figure := l.large(strconv.Itoa(percent) + "%")
	for i := range figure {
		figure[i] = l.accent.on(figure[i])
	}
	figure[len(figure)-1] += " " + l.dim.on(of)
	if ansi.StringWidth(figure[len(figure)-1]) > width {
		figure = []string{l.accent.on(strconv.Itoa(percent)+"%") + " " + of}
	}
	card := slices.Concat(figure, []string{l.meter(r.Game.Cleared, whole, width), ""})
	cheer := wording.Cheer(r)
	if cheer != "" {
		card = append(card, l.brand.on(" "+cheer+" "))
	}
	for _, sentence := range append([]string{wording.Rank(r)}, wording.Changes(r)...) {
		card = append(card, l.wrap("", sentence, width)...)
	}
	if !r.Par.Solved && !r.ParPending {
		return card
	}
	stars := 0
	if r.Par.Solved {
		stars = r.Stars()
	}
	art := append(l.largeStars(stars), "")
	if len(art)+len(card) > rows {
		return card
	}
	if len(art)+len(card) < rows {
		art = slices.Insert(art, 0, "")
	}
	return append(art, card...)
}
