package tui

import (
	"fmt"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func (g *gameScreen) draw(d display) page {
	if g.ending != nil {
		return g.drawEnding(d)
	}
	l, status := d.look, g.visit.Status()
	// The other rows are the title, the game's line, a message, the prompt and help.
	y := d.layOut(status.Game.Size, 5)
	var howTo []string // which have no panel to go in
	if status.Newcomer && y.panel == 0 {
		howTo = l.wrap("", strings.Join(wording.Rules(), " "), d.width-2)
		y.below = len(howTo) + 2
	}
	pic, message := g.picture(d, &status)
	contest, competing := g.visit.Contest()
	p := d.boardPage(y, wording.GameLine(status.Game.ID, status.Game.Mode, status.Position), &pic,
		func(rows int) []string {
			if competing {
				return l.rivalsPanel(contest, y.panel, rows)
			}
			return g.panel.draw(l, &status, y.panel, rows)
		})
	p.title, p.message = l.ladder(&status), message
	room := d.height - 4 - len(p.body)
	if len(howTo) > 0 && room > 1 {
		p.add("")
		p.add(howTo[:min(len(howTo), room-1)]...)
	}
	p.keys = []keyHelp{{"arrows", "pick"}, {"Enter", "play"}, {"Tab", "next group"}, {"top", "scores"}, {"daily", "board"}, {"race", "a friend"}, {"?", "help"}}
	if competing {
		p.dressForMatch(contest, y, g.panel.source.HowToJoin(contest.Results.Match)[0])
	}
	g.drawPrompt(&p, prompt.Text(g.visit.Asking()))
	p.targets = []target{{p.boardRow, y.height(), 0, y.margin + y.width(), func(x, row int) request {
		at, ok := y.squareAt(x, row)
		if ok {
			return g.click(at)
		}
		return nil
	}}}
	return p
}

// picture returns the board with its marks, and what to say about them.
func (g *gameScreen) picture(d display, status *play.Status) (picture, []string) {
	if len(g.motion) > 0 {
		return g.motion[0], nil
	}
	l, board := d.look, status.Position.Board()
	pic := picture{squares: squaresOf(board)}
	at := g.cursor
	switch {
	case g.selected:
		pic.cursor = &g.cursor
	case g.names():
		at, _ = prompt.ParseMove(g.input.String())
	default:
		if g.hint != nil {
			pic.lit = board.Group(*g.hint)
		}
		options := prompt.Completions(g.input.String())
		if len(options) > 0 && !g.visit.Asking().IsQuestion() {
			return pic, []string{l.fit(l.dim.on("Tab: "+strings.Join(options, ", ")), d.width-2)}
		}
		return pic, nil
	}
	pic.lit = board.Group(at)
	return pic, l.preview(status.Position, at, d.width-2)
}

func (l *look) preview(p gamelog.Position, at engine.Square, width int) []string {
	next, err := p.Play(at)
	if err != nil {
		return l.wrap(l.dim, err.Error(), width)
	}
	text := fmt.Sprintf("%s is a group of %d.", at, next.Cleared()-p.Cleared())
	if next.Finished() {
		return l.wrap(l.bad, fmt.Sprintf("%s It would end the game, at %d of %d.", text, next.Cleared(), next.Squares()), width)
	}
	return l.wrap("", text, width)
}

// ladder shows the five sizes: the one in play, those reached, and those to come.
func (l *look) ladder(status *play.Status) string {
	var steps []string
	for _, size := range engine.Ladder() {
		switch {
		case size == status.Game.Size && status.Game.Rules().Ranks == rules.OnLadder:
			steps = append(steps, l.accent.on("["+size.String()+"]"))
		case size.Rows <= status.Player.Reached.Rows:
			steps = append(steps, l.bold.on(size.String()))
		default:
			steps = append(steps, l.dim.on(size.String()))
		}
	}
	return strings.Join(steps, l.dim.on(l.next))
}
