package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/play"
)

func (g *gameScreen) draw(m *model) page {
	l, status := m.look, m.visit.Status()
	// The other rows are the title, the game's line, a message, the prompt and help.
	y := m.layOut(status.Game.Size, 5)
	var rules []string // which have no panel to go in
	if status.Newcomer && y.panel == 0 {
		rules = l.wrap("", strings.Join(play.Rules(), " "), m.width-2)
		y.below = len(rules) + 2
	}
	pic, message := g.picture(m, &status)
	p := m.boardPage(y, play.GameLine(status.Game.ID, status.Game.Mode, status.Position), &pic,
		func(rows int) []string { return m.gamePanel(&status, y.panel, rows) })
	p.title, p.message = l.ladder(&status), message
	if room := m.height - 4 - len(p.body); len(rules) > 0 && room > 1 {
		p.add(m, "")
		p.add(m, rules[:min(len(rules), room-1)]...)
	}
	question := m.visit.Question()
	p.input = g.input.draw(l, m.visit.Prompt(), question != nil && question.Secret, m.width)
	p.keys = []keyHelp{{"arrows", "select"}, {"Enter", "play"}, {"Tab", "next group"}, {"top", "scores"}, {"daily", "board"}, {"?", "help"}}
	if question != nil {
		p.keys = []keyHelp{{"Enter", "answer"}, {"Esc", "cancel"}}
	} else if r := m.note.result; r != nil && reviewable(r) {
		p.keys = []keyHelp{{"review", "what was possible"}, {"retry", "that board"}, {"top", "scores"}, {"?", "help"}}
	}
	p.targets = []target{{p.boardRow, y.height(), 0, y.margin + y.width(), func(x, row int) tea.Cmd {
		if at, ok := y.squareAt(x, row); ok {
			return g.click(m, at)
		}
		return nil
	}}}
	return p
}

// picture returns the board with its marks, and what to say about them.
func (g *gameScreen) picture(m *model, status *play.Status) (picture, []string) {
	if len(g.motion) > 0 {
		return g.motion[0], nil
	}
	l, board := m.look, status.Position.Board()
	pic := picture{squares: squaresOf(board)}
	at := g.cursor
	switch {
	case g.selected:
		pic.cursor = &g.cursor
	case g.names(m):
		at, _ = play.ParseMove(g.input.String())
	default:
		if g.hint != nil {
			pic.lit = board.Group(*g.hint)
		}
		if options := play.Completions(g.input.String()); len(options) > 0 && m.visit.Question() == nil {
			return pic, []string{l.fit(l.dim.on("Tab: "+strings.Join(options, ", ")), m.width-2)}
		}
		return pic, nil
	}
	pic.lit = board.Group(at)
	return pic, l.preview(status.Position, at, m.width-2)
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
		case size == status.Game.Size && status.Game.Mode == gamelog.Ladder:
			steps = append(steps, l.accent.on("["+size.String()+"]"))
		case size.Rows <= status.Reached.Rows:
			steps = append(steps, l.bold.on(size.String()))
		default:
			steps = append(steps, l.dim.on(size.String()))
		}
	}
	return strings.Join(steps, l.dim.on(l.next))
}

func (m *model) gamePanel(status *play.Status, width, rows int) []string {
	l, p := m.look, status.Position
	score := []string{l.apart(l.bold.on("Score"), fmt.Sprintf("%d of %d", p.Cleared(), p.Squares()), width), l.meter(p.Cleared(), p.Squares(), width)}
	if target := play.TargetText(status.Target); target != "" {
		score = append(score, l.wrap("", target, width)...)
	}
	leaders := m.leaders(width)
	var middle []string
	if room := rows - len(score) - 1 - min(len(leaders), 4) - 1; status.Newcomer && status.Game.Mode == gamelog.Ladder {
		score = nil // which makes room for the rules
		middle = append([]string{l.bold.on("How to play")}, l.bullets(play.Rules(), width)...)
	} else if status.Last != nil {
		middle = l.lastGame(status.Last, width, room)
	}
	var lines []string
	for _, section := range [][]string{score, middle, leaders} {
		if len(section) > 0 {
			lines = append(append(lines, section...), "")
		}
	}
	return lines[:len(lines)-1]
}

func (m *model) leaders(width int) []string {
	l := m.look
	chart, leaders := m.visit.Leaders(m.ctx)
	title := "Top " + chart.Size.String()
	if chart.Period == play.TheDaily {
		title = "Today's " + chart.Size.String() + " daily"
	}
	lines := []string{l.bold.on(title)}
	for i, leader := range leaders {
		rank, line := l.dim, l.apart(leader.Name, fmt.Sprint(leader.Cleared), width-2)
		if leader.Player == m.visit.Player() {
			rank, line = l.accent, l.accent.on(line)
		}
		lines = append(lines, rank.on(fmt.Sprint(i+1))+" "+line)
	}
	if len(leaders) == 0 {
		lines = append(lines, l.dim.on("Be the first."))
	}
	return lines
}

// lastGame keeps the end of a game in view while the next is played.
func (l *look) lastGame(r *play.Result, width, rows int) []string {
	standing := play.Outcome(r.Game)
	if r.Standing.Rank > 0 {
		standing = fmt.Sprint("rank ", r.Standing.Rank)
	}
	lines := []string{l.apart(l.bold.on("Last game"), standing, width)}
	if par := r.Par(); strings.HasPrefix(par, fmt.Sprint(r.Game.Cleared)) {
		lines = append(lines, l.wrap("", par, width)...)
	} else {
		lines = append(lines, fmt.Sprintf("%d of %d", r.Game.Cleared, r.Game.Squares))
	}
	remains := l.remains(r.Position.Board(), width)
	return slices.Concat(lines, remains[clamp(len(lines)+len(remains)-rows, 0, len(remains)):])
}
