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
	m := newModel(work, console, visit, first)
	defer m.close()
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

	wait *wait
	held []tea.Msg // input that came during the wait

	opening  tea.Cmd
	frame    frame
	canvas   canvas
	alarm    time.Time // when the top screen gets its next tick
	quitting bool      // during the Update that ends the session
	ended    error
}

// A screen is one view and its keys. draw does no I/O.
type screen interface {
	key(m *model, key tea.KeyPressMsg) tea.Cmd
	draw(m *model) page
}

// These are what a screen may also want to hear of.
type (
	ticker interface{ tick(m *model) }
	closer interface{ close(m *model) }
	typist interface{ typed() *editor } // nil while it takes single keys
)

type (
	wakeMsg  struct{}
	laterMsg func() play.Reply
)

func newModel(ctx context.Context, console *term.Console, visit *play.Visit, first play.Screen) *model {
	m := &model{ctx: ctx, console: console, visit: visit}
	visit.AskBeforeAbandoning()
	m.resize(tea.WindowSizeMsg{Width: 80, Height: 24})
	m.look = m.currentLook()
	if first != nil {
		m.opening = m.apply(play.Reply{Show: first})
	} else {
		m.opening = m.apply(m.game.start(m))
	}
	return m
}

func (m *model) close() {
	for len(m.stack) > 0 {
		m.pop()
	}
	m.game.panel.close()
}

// Init draws nothing, since the window's size is the first message.
func (m *model) Init() tea.Cmd { return tea.Batch(m.opening, m.awaitWake) }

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
func (m *model) after(d time.Duration) { m.alarm = time.Now().Add(d) }

// Alarm makes the model a term.AlarmModel.
func (m *model) Alarm() time.Time { return m.alarm }

func (m *model) top() screen {
	if len(m.stack) == 0 {
		return &m.game
	}
	return m.stack[len(m.stack)-1]
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	onlyMarks := m.movesOnlyMarks(msg)
	m.frame.current = false
	cmd, changed := m.handle(msg)
	if m.quitting {
		m.quitting = false
		return m, tea.Quit
	}
	if !changed {
		return m, cmd
	}
	if onlyMarks && m.renderMarks() {
		return m, cmd
	}
	cmd = tea.Batch(cmd, m.startWait())
	if m.wait == nil || m.wait.slow { // a quick read is not worth a frame of its own
		m.render()
	}
	return m, cmd
}

// handle reports whether the screen may need drawing again.
func (m *model) handle(msg tea.Msg) (cmd tea.Cmd, changed bool) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(msg)
	case tea.KeyPressMsg:
		// A paste need not be drawn a letter at a time.
		pasting := m.console.Typing() && len(m.stack) == 0 && msg.Code != tea.KeyEnter
		cmd = m.input(msg)
		return cmd, !pasting || len(m.stack) > 0
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		cmd = m.input(msg)
	case term.IdleWarningMsg:
		m.idleWarning = fmt.Sprintf("Are you still there? Press a key, or this ends in %s, with your game saved.", msg.Left.Round(time.Second))
	case wakeMsg:
		cmd = tea.Batch(m.apply(m.visit.Refresh(m.ctx)), m.awaitWake)
	case laterMsg:
		if m.note.working {
			m.note = note{}
		}
		cmd = m.applyLate(msg())
	case formMsg:
		if msg.of == m.game.panel.formOf {
			m.game.panel.form = msg.form
		}
	case doneMsg:
		cmd = m.endWait(msg)
	case slowMsg:
		msg.wait.slow = true
		return nil, msg.wait == m.wait
	case term.AlarmMsg:
		s, ticks := m.top().(ticker)
		if !ticks {
			return nil, false
		}
		s.tick(m)
	default:
		return nil, false
	}
	return cmd, true
}

// quit ends the session before any other input is acted on.
func (m *model) quit() tea.Cmd {
	m.quitting = true
	return nil
}

func (m *model) leaving() bool {
	_, leaving := m.top().(codeScreen)
	return leaving
}

// applyLate keeps a slow answer from covering a sign-in code, or from taking the
// keys of a password.
func (m *model) applyLate(reply play.Reply) tea.Cmd {
	if m.leaving() || m.visit.Question() != nil || m.wait != nil {
		reply.Show = nil
	}
	return m.apply(reply)
}

// apply shows what the visit has replied.
func (m *model) apply(reply play.Reply) tea.Cmd {
	m.takeNote(reply)
	for reply.ToGame && len(m.stack) > 0 {
		m.pop()
	}
	status := m.visit.Status()
	m.game.follow(m, reply)
	cmd := m.game.panel.loadForm(m, &status)
	switch {
	case reply.Exit && reply.Err == nil && m.visit.Status().Code != "":
		m.stack = append(m.stack, codeScreen{})
	case reply.Exit:
		m.ended = reply.Err
		return m.quit()
	case reply.Later != nil && reply.Later.Blocks:
		m.wait = &wait{work: func(ctx context.Context) func(*model) tea.Cmd {
			rest := reply.Later.Run(ctx)
			return func(m *model) tea.Cmd { return m.apply(rest()) }
		}}
	case reply.Later != nil:
		m.note = note{working: true}
		ctx := m.ctx
		return tea.Batch(cmd, func() tea.Msg { return laterMsg(reply.Later.Run(ctx)) })
	case reply.Show != nil:
		return tea.Batch(cmd, m.open(reply.Show))
	}
	return cmd
}
