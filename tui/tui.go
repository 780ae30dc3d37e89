// Package tui is the full screen: keys in, frames out. It draws what a visit
// says, and knows neither SSH nor SQL.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.org/gridmatch/internal/action"
	"example.org/gridmatch/internal/event"
	"example.org/gridmatch/internal/play"
	"example.org/gridmatch/internal/prompt"
	"example.org/gridmatch/internal/term"
	"example.org/gridmatch/internal/wording"
)

// Run shows a visit until the player leaves. It returns nil for that, and
// otherwise what ended it. first is as in Visit.Start.
func Run(console *term.Console, visit *play.Visit, first action.Action) error {
	return run(console, visit, func() []event.Event { return visit.Start(first) })
}

// Show is Run for a visit that starts with a screen, and has no game unless that leads to one.
func Show(console *term.Console, visit *play.Visit, screen event.Screen) error {
	return run(console, visit, func() []event.Event { return []event.Event{screen} })
}

func run(console *term.Console, visit *play.Visit, start func() []event.Event) error {
	work, stop := context.WithCancel(visit.Context())
	defer stop()
	m := newModel(work, console, visit, start())
	defer m.close()
	_, err := console.Run(visit.Context(), m)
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
	announcement  string
	announcedAt   time.Time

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

func newModel(ctx context.Context, console *term.Console, visit *play.Visit, first []event.Event) *model {
	m := &model{ctx: ctx, console: console, visit: visit}
	m.resize(tea.WindowSizeMsg{Width: 80, Height: 24})
	m.look = m.currentLook()
	m.opening = m.apply(first)
	if status := visit.Status(); status.Game.ID != 0 && !status.Working {
		m.note.text = slices.Insert(m.note.text, 0, wording.Greeting(status.Player.Name, status.Method))
	}
	return m
}

func (m *model) close() {
	m.popAll()
	m.game.panel.close()
}

// Init draws nothing, since the window's size is the first message.
func (m *model) Init() tea.Cmd { return m.opening }

// News makes the model a term.NewsModel.
func (m *model) News() <-chan struct{} { return m.visit.Wake() }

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
	case term.NewsMsg:
		cmd = m.hear()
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

// hear shows the visit's news, which may end a wait.
func (m *model) hear() tea.Cmd {
	events := m.visit.News()
	if m.note.working && !m.visit.Status().Working {
		m.note = note{}
	}
	if m.wait != nil && m.wait.work == nil && !m.visit.Blocked() {
		return m.endWait(doneMsg{m.wait, func(m *model) tea.Cmd { return m.apply(events) }})
	}
	// A slow answer must not cover a sign-in code, or take the keys of a password.
	if m.leaving() || m.visit.Asking().IsQuestion() || m.wait != nil {
		events = slices.DeleteFunc(events, func(e event.Event) bool { _, opens := e.(event.Screen); return opens })
	}
	return m.show(events)
}

func (m *model) do(a action.Action) tea.Cmd { return m.apply(m.visit.Do(a)) }

func (m *model) parse(line string) action.Action {
	return prompt.Parse(line, m.visit.Asking(), m.visit.Hub().Clock)
}

// apply shows the answer to an action, and that the rest of it is on its way if so.
func (m *model) apply(events []event.Event) tea.Cmd {
	cmd := m.show(events)
	switch {
	case m.visit.Blocked():
		m.wait = &wait{}
	case m.visit.Status().Working && m.note.empty():
		m.note.working = true
	}
	return cmd
}

func (m *model) show(events []event.Event) tea.Cmd {
	m.takeNote(events)
	m.game.follow(m, events)
	status := m.visit.Status()
	cmd := m.game.panel.loadForm(m, &status)
	for _, e := range events {
		switch e := e.(type) {
		case event.Left:
			if e.Err != nil || status.Code == "" {
				m.ended = e.Err
				return m.quit()
			}
			m.stack = append(m.stack, codeScreen{})
		case event.ToBoard:
			m.popAll()
		case event.Announced:
			m.announcement, m.announcedAt = wording.Say(e).Sentences[0], time.Now()
		case event.Lobby, event.Entered, event.Standings, event.ProjectorScreen:
			m.openMatch(e)
		case event.Screen:
			cmd = tea.Batch(cmd, m.open(e))
		}
	}
	return cmd
}
