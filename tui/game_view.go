package tui

import (
	"fmt"
	"slices"
	"strings"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/wording"
)

func (g *gameScreen) draw(d display) page {
	if g.ending != nil {
		return g.drawEnding(d)
	}
	status := g.visit.Status()
	// The other rows are the title, the game's line, a message, the prompt and help.
	y := d.layOut(status.Game.Size, 5)
	var p page
	if contest, competing := g.visit.Contest(); competing {
		p = g.boardPage(d, y, &status, func(rows int) []string { return d.rivalsPanel(contest, y.panel, rows) })
		p.dressForMatch(contest, y, g.panel.source.Address)
	} else if status.Puzzle != nil {
		p = g.puzzlePage(d, y, &status)
	} else {
		p = g.soloPage(d, y, &status)
	}
	g.drawPrompt(&p, prompt.Text(g.visit.Asking()))
	p.targets = append(p.targets, target{p.boardRow, y.height(), 0, y.margin + y.width(), func(x, row int) request {
		at, ok := y.squareAt(x, row)
		if ok {
			return g.click(at)
		}
		return nil
	}})
	return p
}

func (g *gameScreen) boardPage(d display, y layout, status *play.Status, panel func(rows int) []string) page {
	pic, message := g.picture(d, status)
	p := d.boardPage(y, wording.GameLine(status.Game.ID, status.Game.Mode, status.Position), &pic, panel)
	p.message = message
	return p
}

func (g *gameScreen) soloPage(d display, y layout, status *play.Status) page {
	var howTo []string // which have no panel to go in
	if status.Newcomer && y.panel == 0 {
		howTo = d.wrap("", strings.Join(howToPlay(status), " "), d.width-2)
		y.below = len(howTo) + 2
	}
	p := g.boardPage(d, y, status, func(rows int) []string { return g.panel.draw(d.look, status, y.panel, rows) })
	p.tab, p.title = tabOf(status.Game.Mode), d.bold.on(status.Game.Size.String())
	if room := d.height - 4 - len(p.body); len(howTo) > 0 && room > 1 {
		p.add("")
		p.add(howTo[:min(len(howTo), room-1)]...)
	}
	p.keys = []keyHelp{{"arrows", "pick"}, {"Tab", "next group"}, {"Enter", "clear it"}, {"u", "undo"}, {"?", "help"}}
	if status.Newcomer {
		return p
	}
	if status.Game.Rules().Ranks == rules.OnLadder {
		p.ladder(y, status)
		p.keys = slices.Insert(p.keys, 4, keyHelp{"r", "new board"})
	}
	if showsLast(status) && status.Last.Reviewable {
		p.keys = slices.Insert(p.keys, 3, keyHelp{"review", "last game"})
	}
	return p
}

// howToPlay has an example that can be played on this board.
func howToPlay(status *play.Status) []string {
	example := "cf"
	if moves := status.Position.Board().Moves(); len(moves) > 0 {
		example = moves[0].String()
	}
	return wording.HowToPlay(example)
}

// showsLast reports whether the last game is still news, as it is until the next move.
func showsLast(status *play.Status) bool {
	return status.Last != nil && status.Game.Rules().Ranks == rules.OnLadder && (status.Position.Events == 0 || status.Game.Played.Before(status.Last.Game.Played))
}

// picture returns the board with its marks, and what to say about them.
func (g *gameScreen) picture(d display, status *play.Status) (picture, []string) {
	if len(g.motion) > 0 {
		return g.motion[0], nil
	}
	l, board := d.look, status.Position.Board()
	pic := picture{squares: squaresOf(board)}
	if g.verdict != nil && !g.verdict.Solved() {
		pic = failurePicture(g.verdict.Failure)
	}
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
		if showsLast(status) {
			return pic, []string{l.fit(lastGame(status.Last), d.width-2)}
		}
		return pic, nil
	}
	pic.lit = board.Group(at)
	return pic, l.preview(status, at, d.width-2)
}

func lastGame(r *query.Result) string {
	if r.Reviewable {
		return wording.LastGame(*r) + ". Type review to see it move by move."
	}
	return wording.LastGame(*r) + "."
}

func (l *look) preview(status *play.Status, at engine.Square, width int) []string {
	next, err := status.Position.Play(at)
	if err != nil {
		return l.wrap(l.dim, err.Error(), width)
	}
	text := fmt.Sprintf("%s is a group of %d.", at, next.Cleared()-status.Position.Cleared())
	if next.Finished() && !status.Game.Rules().OneTry { // where seeing that is the player's job
		return l.wrap(l.bad, fmt.Sprintf("%s It would end the game, at %d of %d.", text, next.Cleared(), next.Squares()), width)
	}
	return l.wrap("", text, width)
}

// ladder ends the line above the board with the five sizes: the one in play, those reached, and those to come.
func (p *page) ladder(y layout, status *play.Status) {
	const width = len("[6x8] 8x10 10x12 12x14 14x16")
	line := p.body[p.headingRow]
	from := max(y.margin+y.width()+y.gap, widthOf(line)+1)
	if from = min(from, p.width-1-width); from <= widthOf(line) {
		return
	}
	for _, size := range engine.Ladder() {
		label, style := size.String(), p.dim
		if size == status.Game.Size {
			label, style = "["+label+"]", p.accent
		} else if size.Rows <= status.Player.Reached.Rows {
			style = p.bold
		}
		line = pad(line, from) + style.on(label)
		p.targets = append(p.targets, target{p.headingRow, 1, from, from + len(label), func(int, int) request { return action.Size{Size: size} }})
		from += len(label) + 1
	}
	p.body[p.headingRow] = line
}
