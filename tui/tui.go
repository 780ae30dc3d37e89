// Package tui is the full screen: keys in, frames out. It draws what a visit
// says, and knows neither SSH nor SQL.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/term"
)

// Run shows a visit until the player leaves, starting with first, or with their
// game if that is nil. It returns nil for that, and otherwise what ended it.
//
// It is exported for this module's commands, and takes their internal types.
func Run(ctx context.Context, console *term.Console, visit *play.Visit, first play.Screen) error {
	work, stop := context.WithCancel(ctx)
	defer stop()
	m := &model{ctx: work, console: console, visit: visit}
	m.resize(tea.WindowSizeMsg{Width: 80, Height: 24})
	visit.Attend()
	if first != nil {
		m.opening = m.apply(play.Reply{Show: first})
	} else {
		m.opening = m.apply(m.game.start(m))
	}
	_, err := console.Run(ctx, m)
	if err == nil || errors.Is(err, io.EOF) {
		return m.ended
	}
	return err
}

// A model is one session. Everything that changes it runs in Update, so a move
// is on disk before the frame that shows it is drawn.
type model struct {
	ctx     context.Context
	console *term.Console
	visit   *play.Visit

	window        tea.WindowSizeMsg
	width, height int // to draw for, which are never less than a page needs
	look          *look
	game          gameScreen
	stack         []screen // on top of the game, latest last
	note          note
	idleWarning   string

	opening tea.Cmd
	frame   frame
	canvas  canvas
	ticks   int // the latest timer, so that earlier ones can be ignored
	ended   error
}

// A screen is one view and its keys.
type screen interface {
	key(m *model, key tea.KeyPressMsg) tea.Cmd
	draw(m *model) page
}

// These are what a screen may also want to hear of.
type (
	ticker interface{ tick(m *model) tea.Cmd }
	closer interface{ close(m *model) }
	typist interface{ typed() *editor } // nil while it takes single keys
)

type (
	wakeMsg  struct{}
	tickMsg  int
	laterMsg func() play.Reply
)

func (m *model) Init() tea.Cmd {
	m.render()
	return tea.Batch(m.opening, m.awaitWake)
}

func (m *model) awaitWake() tea.Msg {
	select {
	case <-m.visit.Wake():
		return wakeMsg{}
	case <-m.ctx.Done():
		return nil
	}
}

// after sends the top screen one tick, in place of any that is on its way.
// Nothing else ticks, so a still screen costs nothing.
func (m *model) after(d time.Duration) tea.Cmd {
	m.ticks++
	id := tickMsg(m.ticks)
	return tea.Tick(d, func(time.Time) tea.Msg { return id })
}

func (m *model) top() screen {
	if len(m.stack) == 0 {
		return &m.game
	}
	return m.stack[len(m.stack)-1]
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(msg)
	case tea.KeyPressMsg:
		m.idleWarning = ""
		// Other screens learn from drawing how many rows they have.
		if cmd = m.key(msg); m.console.Typing() && len(m.stack) == 0 && msg.Code != tea.KeyEnter {
			return m, cmd
		}
	case tea.MouseClickMsg:
		m.idleWarning = ""
		cmd = m.click(msg)
	case tea.MouseWheelMsg:
		m.idleWarning = ""
		cmd = m.wheel(msg)
	case term.IdleWarningMsg:
		m.idleWarning = fmt.Sprintf("Are you still there? Press a key, or this ends in %s, with your game saved.", msg.Left.Round(time.Second))
	case wakeMsg:
		cmd = tea.Batch(m.apply(m.visit.Refresh(m.ctx)), m.awaitWake)
	case laterMsg:
		if m.note.working {
			m.note = note{}
		}
		cmd = m.applyLate(msg())
	case tickMsg:
		s, ok := m.top().(ticker)
		if !ok || int(msg) != m.ticks {
			return m, nil
		}
		cmd = s.tick(m)
	default:
		return m, nil
	}
	m.render()
	return m, cmd
}

func (m *model) View() tea.View {
	view := tea.NewView(m.frame.text)
	view.AltScreen = true
	if !m.visit.Preferences().NoMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *model) leaving() bool {
	_, leaving := m.top().(codeScreen)
	return leaving
}

func (m *model) key(key tea.KeyPressMsg) tea.Cmd {
	var input *editor
	if s, ok := m.top().(typist); ok {
		input = s.typed()
	}
	if len(m.stack) > 0 {
		m.note = note{}
	}
	switch name := key.String(); {
	case name == "ctrl+c", name == "ctrl+d" && (input == nil || len(input.text) == 0):
		return tea.Quit
	case input == nil && (name == "?" || name == "f1") && m.explain():
		return nil
	}
	return m.top().key(m, key)
}

var wheelKeys = map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}

func (m *model) wheel(msg tea.MouseWheelMsg) tea.Cmd {
	if code, ok := wheelKeys[msg.Button]; ok && len(m.stack) > 0 && !m.leaving() {
		return m.key(tea.KeyPressMsg{Code: code})
	}
	return nil
}

// applyLate keeps a slow answer from covering a sign-in code, or from taking the
// keys of a password.
func (m *model) applyLate(reply play.Reply) tea.Cmd {
	if m.leaving() || m.visit.Question() != nil {
		reply.Show = nil
	}
	return m.apply(reply)
}

// apply shows what the visit has replied.
func (m *model) apply(reply play.Reply) tea.Cmd {
	if reply.Err != nil || len(reply.Text) > 0 || reply.Ended != nil {
		m.note = note{err: reply.Err, text: reply.Text, result: reply.Ended}
	}
	switch {
	case reply.Exit && reply.Err == nil && m.visit.Status().Code != "":
		m.stack = append(m.stack, codeScreen{})
	case reply.Exit:
		m.ended = reply.Err
		return tea.Quit
	case reply.Later != nil:
		m.note = note{working: true}
		ctx := m.ctx
		return func() tea.Msg { return laterMsg(reply.Later(ctx)) }
	case reply.Show != nil:
		m.open(reply.Show)
	default:
		return m.game.follow(m, reply)
	}
	return nil
}
