package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/wording"
)

// A gameScreen is the board and the prompt. The cursor is not part of the game,
// and keeps its place when the board changes.
type gameScreen struct {
	input    editor
	unseen   editor // what is typed while the window is too small
	panel    sidePanel
	cursor   engine.Square
	selected bool
	hint     *engine.Square
	ending   *ending   // in place of the board, or nil
	next     []string  // what to say when the ending gives way to the board
	motion   []picture // the frames still to show
}

// follow keeps the screen in step with the visit.
func (g *gameScreen) follow(m *model, events []event.Event) {
	if hint, given := event.Find[event.Hinted](events); given {
		g.hint = &hint.At
	}
	if !event.Has[event.Board](events) {
		return
	}
	status := m.visit.Status()
	g.panel.follow(m, &status)
	size := status.Game.Size
	g.cursor = engine.Square{Row: min(g.cursor.Row, size.Rows-1), Col: min(g.cursor.Col, size.Cols-1)}
	g.selected, g.hint, g.motion = false, nil, nil
	g.ending, g.next = nil, nil
	for _, e := range events {
		switch e := e.(type) {
		case event.Cleared:
			if !status.Player.Preferences.NoAnimation && len(m.stack) == 0 {
				g.motion = motion(e)
			}
		case event.Finished:
			g.ending = &ending{result: e.Result}
		default:
			if g.ending != nil {
				g.next = append(g.next, wording.Say(e).Lines()...)
			}
		}
	}
	g.schedule(m)
}

// schedule asks for the animation's next frame, and after the last for the end of an ending.
func (g *gameScreen) schedule(m *model) {
	switch {
	case len(g.motion) > 0:
		m.after(motionStep)
	case g.ending != nil:
		m.after(resultPause)
	}
}

func (g *gameScreen) tick(m *model) {
	switch {
	case len(g.motion) > 0:
		g.motion = g.motion[1:]
		g.schedule(m)
	case g.ending != nil && !g.ending.held:
		g.goOn(m)
	}
}

func (g *gameScreen) typed() *editor { return &g.input }

func (g *gameScreen) key(m *model, key tea.KeyPressMsg) tea.Cmd {
	g.motion = nil // a key never waits for the animation
	if g.ending != nil && g.endingKey(m, key) {
		return nil
	}
	name, asked, empty := key.String(), m.visit.Asking().IsQuestion(), len(g.input.text) == 0
	switch {
	case name == "esc":
		m.visit.Do(action.None{})
		g.input, g.selected, m.note = editor{}, false, note{}
	case name == "enter" && (asked || !empty):
		return g.enter(m)
	case asked:
		g.input.key(key)
	case name == "ctrl+z":
		return g.do(m, action.Undo{})
	case name == "ctrl+y":
		return g.do(m, action.Redo{})
	case name == "f1", name == "?" && empty:
		return g.do(m, action.Show{What: event.HelpScreen{}})
	case name == "tab" && !empty:
		g.input.set(prompt.Complete(g.input.String()))
	case empty && (name == "enter" || name == "space"):
		if g.selected {
			return g.do(m, action.Move{At: g.cursor})
		} else if g.hint != nil {
			return g.do(m, action.Move{At: *g.hint})
		}
	case empty && g.steer(m, name):
		g.selected, m.note = true, note{}
	case g.input.key(key):
		g.selected, m.note = false, note{}
	}
	return nil
}

// names reports whether the input is a square on the board.
func (g *gameScreen) names(m *model) bool {
	at, isMove := prompt.ParseMove(g.input.String())
	return isMove && !m.visit.Asking().IsQuestion() && m.visit.Status().Game.Size.Contains(at)
}

func (g *gameScreen) enter(m *model) tea.Cmd {
	line, err := g.input.take()
	if err != nil {
		m.fail(err)
		return nil
	}
	a := m.parse(line)
	if _, isMove := a.(action.Move); isMove {
		g.ending = nil // a move that is refused shows its board too
	}
	return g.do(m, a)
}

func (g *gameScreen) do(m *model, a action.Action) tea.Cmd {
	g.selected, m.note = false, note{}
	return m.do(a)
}

var arrows = map[string]engine.Square{"up": {Row: -1}, "down": {Row: 1}, "left": {Col: -1}, "right": {Col: 1}}

// steer moves the cursor, and reports whether the key was one that does.
func (g *gameScreen) steer(m *model, name string) bool {
	board := m.visit.Status().Position.Board()
	by, ok := arrows[name]
	if ok {
		size := board.Size()
		g.cursor = engine.Square{Row: (g.cursor.Row + by.Row + size.Rows) % size.Rows, Col: (g.cursor.Col + by.Col + size.Cols) % size.Cols}
		return true
	}
	if name != "tab" && name != "shift+tab" {
		return false
	}
	moves := board.Moves()
	if name == "shift+tab" {
		slices.Reverse(moves)
	}
	own := slices.IndexFunc(moves, board.Group(g.cursor).Has)
	switch {
	case g.hint != nil && !g.selected:
		g.cursor = *g.hint
	case own >= 0 && g.selected:
		g.cursor = moves[(own+1)%len(moves)]
	case own < 0:
		ahead := func(at engine.Square) bool {
			return at.Row*engine.MaxCols+at.Col > g.cursor.Row*engine.MaxCols+g.cursor.Col == (name == "tab")
		}
		g.cursor = moves[max(slices.IndexFunc(moves, ahead), 0)]
	}
	return true
}

// click selects a group, or plays the one that is selected.
func (g *gameScreen) click(m *model, at engine.Square) tea.Cmd {
	if m.visit.Asking().IsQuestion() {
		return nil
	}
	again := g.selected && m.visit.Status().Position.Board().Group(g.cursor).Has(at)
	g.cursor, g.motion = at, nil
	if again {
		return g.do(m, action.Move{At: at})
	}
	g.input, g.selected, m.note = editor{}, true, note{}
	return nil
}

// A codeScreen shows a sign-in code once more, on the way out.
type codeScreen struct{}

func (codeScreen) key(m *model, _ tea.KeyPressMsg) tea.Cmd { return m.quit() }

func (codeScreen) draw(m *model) page {
	l, status := m.look, m.visit.Status()
	p := page{title: l.bold.on("Before you go"), body: make([]string, max(m.height/2-6, 0)), keys: []keyHelp{{"any key", "leave"}}}
	p.body = append(p.body, centred(l.brand.on(" "+wording.Code(status.Code)+" "), m.width), "")
	for _, sentence := range []string{
		"Write it down. It will not be left on this terminal.",
		"Type login and this code to be " + status.Player.Name + " again, on any machine.",
		"Press any key to leave.",
	} {
		for _, line := range l.wrap("", sentence, m.width-2) {
			p.body = append(p.body, centred(line, m.width))
		}
	}
	return p
}
