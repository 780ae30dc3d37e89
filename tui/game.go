package tui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/puzzle"
	"example.org/gridmatch/internal/wording"
)

// A gameScreen is the board and the prompt. The cursor is not part of the game,
// and keeps its place when the board changes.
type gameScreen struct {
	promptLine
	panel    sidePanel
	cursor   engine.Square
	selected bool
	offered  bool // the selection is the game's, and no key has been pressed
	hint     *engine.Square
	ending   *ending        // in place of the board, or nil
	verdict  *puzzle.Result // of the puzzle on the board, or nil
	motion   []picture      // the frames still to show
	due      time.Time      // of the next frame, or of the end of the ending
}

func newGameScreen(visit visitState, from source) *gameScreen {
	return &gameScreen{promptLine: promptLine{visit: visit, clock: from.Clock}, panel: sidePanel{source: from}}
}

// follow keeps the screen in step with the visit. It may return a read for the panel, which no key waits for.
func (g *gameScreen) follow(events []event.Event, inView bool) tea.Cmd {
	status := g.visit.Status()
	if hint, given := event.Find[event.Hinted](events); given {
		g.hint = &hint.At
	}
	if event.Has[event.Board](events) || event.Has[event.PuzzleEnded](events) {
		g.newPosition(events, status.Game.Size, inView && !status.Player.Preferences.NoAnimation)
	}
	return g.panel.follow(&status)
}

func (g *gameScreen) newPosition(events []event.Event, size engine.Size, animate bool) {
	g.cursor = engine.Square{Row: min(g.cursor.Row, size.Rows-1), Col: min(g.cursor.Col, size.Cols-1)}
	g.selected, g.hint, g.motion, g.ending = false, nil, nil, nil
	if !g.paused() {
		g.verdict = nil
	}
	for _, e := range events {
		switch e := e.(type) {
		case event.Cleared:
			if animate {
				g.motion = motion(e)
			}
		case event.Finished:
			g.ending = &ending{result: e.Result, held: g.paused() || e.Result.Daily != nil}
		case event.PuzzleEnded:
			g.verdict = &e.Result
		case event.CodeMade:
		default:
			if g.ending != nil {
				g.ending.next = append(g.ending.next, wording.Say(e).Lines()...)
			}
		}
	}
	g.schedule()
}

// paused reports whether a puzzle has ended, and the next has not been asked for.
func (g *gameScreen) paused() bool { return g.visit.Asking().For == event.NextPuzzle }

// selectFirst starts a newcomer off, and says what Enter will do.
func (g *gameScreen) selectFirst() string {
	position := g.visit.Status().Position
	moves := position.Board().Moves()
	if len(moves) == 0 {
		return ""
	}
	g.cursor, g.selected, g.offered = moves[0], true, true
	return fmt.Sprintf("Enter clears the %d marked squares. Tab or a click picks another group.", position.Board().Group(g.cursor).Len())
}

// withdrawOffer keeps a blank line at the start of a paste from playing a move.
func (g *gameScreen) withdrawOffer() { g.selected = g.selected && !g.offered }

// cover is for when another screen opens on top.
func (g *gameScreen) cover() {
	g.motion = nil
	if g.ending != nil {
		g.ending.held = true
	}
}

func (g *gameScreen) dropEnding() { g.ending = nil }

// schedule asks for the animation's next frame, and after the last for the end of an ending.
func (g *gameScreen) schedule() {
	switch {
	case len(g.motion) > 0:
		g.due = time.Now().Add(motionStep)
	case g.ending != nil:
		g.due = time.Now().Add(resultPause)
	}
}

func (g *gameScreen) alarm() time.Time { return g.due }

func (g *gameScreen) tick() request {
	g.due = time.Time{}
	switch {
	case len(g.motion) > 0:
		g.motion = g.motion[1:]
		g.schedule()
	case g.ending != nil && !g.ending.held:
		return g.goOn()
	}
	return nil
}

func (g *gameScreen) key(key tea.KeyPressMsg, _ display) request {
	name, idle := key.String(), g.idle()
	if g.offered && key.Text != "" && name != "space" { // they type, so the cursor was never theirs
		g.cursor = engine.Square{}
	}
	g.motion, g.offered = nil, false // a key never waits for the animation
	if r, used := g.endingKey(name); used {
		return r
	}
	if idle && !g.paused() && g.steer(name) {
		g.selected = true
		return nil
	}
	var r request
	switch asked, plays := g.visit.Asking().IsQuestion(), idle && (name == "enter" || name == "space"); {
	case name == "ctrl+z" && !asked:
		r = action.Undo{}
	case name == "ctrl+y" && !asked:
		r = action.Redo{}
	case plays && g.paused():
		r = action.Puzzle{}
	case plays && g.selected:
		r = action.Move{At: g.cursor}
	case plays && g.hint != nil:
		r = action.Move{At: *g.hint}
	case name == "esc" && idle:
		r = action.None{}
	case plays:
		r = say{"Pick a group first, with Tab, the arrows or a click."}
	default:
		r, _ = g.edit(key)
	}
	if _, isMove := r.(action.Move); isMove {
		g.ending = nil // a move that is refused shows its board too
	}
	g.selected = g.selected && r == nil && g.idle()
	return r
}

// names reports whether the input is a square on the board.
func (g *gameScreen) names() bool {
	at, isMove := prompt.ParseMove(g.input.String())
	return isMove && !g.paused() && !g.visit.Asking().IsQuestion() && g.visit.Status().Game.Size.Contains(at)
}

var arrows = map[string]engine.Square{"up": {Row: -1}, "down": {Row: 1}, "left": {Col: -1}, "right": {Col: 1}}

// steer moves the cursor, and reports whether the key was one that does.
func (g *gameScreen) steer(name string) bool {
	board := g.visit.Status().Position.Board()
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
func (g *gameScreen) click(at engine.Square) request {
	if g.visit.Asking().IsQuestion() || g.paused() {
		return nil
	}
	again := g.selected && g.visit.Status().Position.Board().Group(g.cursor).Has(at)
	g.cursor, g.motion, g.input, g.selected, g.offered = at, nil, editor{}, !again, false
	if again {
		return action.Move{At: at}
	}
	return nil
}
